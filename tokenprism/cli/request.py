"""`tokenprism request`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tokenprism.cli import options
from tokenprism.cli.inputs import read_text
from tokenprism.cli.output import note, print_records
from tokenprism.errors import TokenprismError
from tokenprism.text import printable

if TYPE_CHECKING:
    from tokenprism.requests.parts import RequestCount


@click.command()
@options.file
@click.option("-m", "--model", help="Count for this model, not the body's.")
@options.limit
@click.option(
    "--allow-uncounted",
    is_flag=True,
    help='Let an "at least" total pass --max, though the real total may be over it.',
)
@click.option("--parts", is_flag=True, help="With --json, one record a part instead of the total.")
@click.option(
    "--ask-provider",
    is_flag=True,
    help="Send the request off this machine, for OpenAI or Anthropic to count it."
    " Uses OPENAI_API_KEY or ANTHROPIC_API_KEY.",
)
@options.as_json
def request(
    file: Path | None,
    model: str | None,
    limit: int | None,
    allow_uncounted: bool,
    parts: bool,
    ask_provider: bool,
    as_json: bool,
) -> None:
    """Count an API request: where its tokens go, whether it fits, and what it costs.

    \b
      tokenprism request body.json
      tokenprism request body.json -m claude-sonnet-5-6 --max 4000
    """
    from tokenprism.prompts.draft import Draft
    from tokenprism.requests import request_tokens
    from tokenprism.requests.json_fields import parse_json

    source = read_text(file)
    if source.strip() and not Draft(source, is_json=True).starts_like_json:
        note("For a plain prompt, use: tokenprism count FILE -t MODEL --max N")
    count = request_tokens(parse_json(source), model)
    record = count.record()
    if ask_provider:
        record |= _provider_record(count)
    if as_json:
        print_records(count.part_records() if parts else [record], as_json)
    else:
        _print_report(count, record)
    if limit is not None and (fault := _budget_fault(record, limit, allow_uncounted)):
        note(fault)
        raise SystemExit(1)


def _budget_fault(record: dict[str, Any], limit: int, allow_uncounted: bool) -> str | None:
    if record["tokens"] > limit:
        return f"{record['tokens']:,} tokens, over --max {limit:,}."
    # CI reads only the status, so a total that may be over the budget must not pass unasked.
    if record["at_least"] and not allow_uncounted:
        return (
            f"At least {record['tokens']:,} tokens, so it may be over --max {limit:,}. Not counted:"
            f" {record['uncounted']}. Add --allow-uncounted to guard the rest, or --ask-provider."
        )
    return None


def _provider_record(count: RequestCount) -> dict[str, Any]:
    from tokenprism.requests.providers import ask_provider, provider_for

    provider = provider_for(count.request)
    if not (key := os.environ.get(provider.key_variable)):
        raise TokenprismError(f"--ask-provider needs {provider.key_variable} to be set.")
    note(provider.warning)
    answer = ask_provider(count.request, key)
    whole = {"at_least": False, "uncounted": "", "local_tokens": count.tokens}
    return vars(answer) | whole


def _print_report(count: RequestCount, record: dict[str, Any]) -> None:
    from tokenprism.models.prices import price_source
    from tokenprism.prompts.cost import money, price
    from tokenprism.prompts.fit import check_fit

    rows = [{"tokens": part.tokens, "kind": part.kind, "part": part.label} for part in count.parts]
    print_records(rows, as_json=False)
    fit = check_fit(count)
    cost = money(price(count).per_call, count.at_least)
    window = f" of {fit.window:,}" if fit.window else ""
    lines = [
        "",
        f"Total: {count.total} tokens for {count.model} ({count.accuracy}). {count.reason}",
        "Of which: " + ", ".join(f"{kind} {n:,}" for kind, n in count.tokens_by_kind().items()),
        *(f"Not counted: {each}." for each in count.uncounted),
        *count.notes,
        f"{fit.verdict}: {fit.used:,}{window} tokens, with {fit.reply.tokens:,} for the reply"
        f" ({fit.parameter}).",
        *fit.problems,
        f"Cost with that reply: {cost} a call ({price_source()}).",
    ]
    if "provider" in record:
        accuracy = "exact" if record["exact"] else "estimate"
        lines.append(
            f"{record['provider']} counts {record['tokens']:,} ({accuracy}). {record['reason']}"
        )
    print("\n".join(map(printable, lines)))
