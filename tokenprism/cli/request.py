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
    from tokenprism.figure import Figure
    from tokenprism.requests import Part, RequestCount
    from tokenprism.requests.providers import ProviderCount


@click.command()
@options.file
@click.option("--system", type=options.PATH, metavar="FILE", help="A system prompt, as text.")
@click.option(
    "--tools",
    type=options.PATH,
    metavar="FILE",
    help="A list of tools, or an MCP tools/list reply.",
)
@click.option(
    "-m", "--model", "name", metavar="MODEL", help="Count for this model, not the body's."
)
@options.limit
@options.allow_uncounted
@click.option("--training", is_flag=True, help="Count a training example: no prompt for a reply.")
@click.option("--parts", is_flag=True, help="With --json, one record a part instead of the total.")
@click.option(
    "--ask-provider",
    is_flag=True,
    help="Send the request off this machine, for OpenAI or Anthropic to count it."
    " Uses OPENAI_API_KEY or ANTHROPIC_API_KEY.",
)
@options.encoding
@options.as_json
def request(
    file: Path | None,
    system: Path | None,
    tools: Path | None,
    name: str | None,
    limit: int | None,
    allow_uncounted: bool,
    training: bool,
    parts: bool,
    ask_provider: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Count an API request: where its tokens go, whether it fits, and what it costs.

    \b
      tokenprism request body.json
      tokenprism request body.json -m claude-sonnet-5-6 --max 4000
      tokenprism request --system prompt.md --tools tools.json -m gpt-5.6

    With --system or --tools and no FILE there is no body; "-" reads one from standard input.
    """
    from dataclasses import replace

    from tokenprism.models import find_model
    from tokenprism.requests import RequestCounter, merge_body, read_request
    from tokenprism.requests.reading import named_model
    from tokenprism.requests.request import GoogleHost

    body = _read_json(file, encoding) if file or not (system or tools) else None
    if body is None and not name:
        raise TokenprismError("With no body to name one, choose a model with -m MODEL.")
    # Only a name on the command line may be a path.
    model = find_model(name or named_model(body), files=bool(name))
    name = name or named_model(body)
    if system or tools:
        text = read_text(system, encoding) if system else None
        listed = _read_json(tools, encoding) if tools else None
        body = merge_body(body, text, listed, model=model)
    counted = replace(read_request(body, model), model=name)
    counter = RequestCounter(model)
    count = counter.count(counted, training=training)
    answer = _ask(count) if ask_provider else None
    if not as_json:
        _print_report(count, answer)
    elif parts:
        fields = (
            {"part": p.label, "kind": str(p.kind), "tokens": p.tokens} for p in _listed(count)
        )
        print_records([{"model": count.model, **each} for each in fields], as_json)
    else:
        print_records([_record(count, answer)], as_json)
    if limit is not None:
        if count.at_least and allow_uncounted and not counted.host:
            # A lower bound takes the cheaper of Google's hosts, which would let too much pass.
            count = counter.count(replace(counted, host=GoogleHost.GEMINI_API), training=training)
        missing = answer.left_out if answer else tuple(map(str, count.uncounted))
        _guard((answer or count).figure, missing, limit, allow_uncounted)


def _read_json(path: Path | None, encoding: str | None) -> Any:
    from tokenprism.requests.json_fields import RequestError, parse_json

    source = read_text(None if path == Path("-") else path, encoding)
    try:
        value = parse_json(source)
    except RequestError as error:
        if source.strip() and not source.lstrip().startswith(("{", "[", "`")):
            note("For a plain prompt, use --system FILE, or: tokenprism count FILE -t MODEL")
        elif "more follows" in str(error):
            note("For a Batch file or other JSON Lines, use: tokenprism dataset FILE -t MODEL")
        raise RequestError(f"{path}: {error}" if path else str(error)) from None
    if value is None:
        raise RequestError(f"{path or 'The input'} holds only null.")
    return value


def _guard(figure: Figure, missing: tuple[str, ...], limit: int, allow_uncounted: bool) -> None:
    within = figure.within(limit)
    if within is False:
        note(f"{figure} tokens, over --max {limit:,}.")
        raise SystemExit(1)
    # CI reads only the status, so a total that may be over the budget must not pass unasked.
    if within is None and not allow_uncounted:
        why = f"Not counted: {'; '.join(missing)}." if missing else " ".join(figure.reasons)
        note(
            f"{figure} tokens, so it may be over --max {limit:,}. {why}"
            " Add --allow-uncounted to guard what was counted, or --ask-provider."
        )
        raise SystemExit(1)


def _ask(count: RequestCount) -> ProviderCount:
    from tokenprism.requests.providers import ask_provider, provider_for

    provider = provider_for(count.request)
    if not (key := os.environ.get(provider.key_variable)):
        raise TokenprismError(f"--ask-provider needs {provider.key_variable} to be set.")
    note(provider.warning)
    return ask_provider(count.request, key)


def _record(count: RequestCount, answer: ProviderCount | None) -> dict[str, Any]:
    total = answer or count
    record = {
        "model": count.model,
        "tokenizer": count.tokenizer.name,
        "api": str(count.request.api),
        "tokens": total.tokens,
        "exact": total.exact,
        "at_least": total.figure.at_least,
        "reason": total.reason,
        "uncounted": "; ".join(map(str, answer.left_out if answer else count.uncounted)),
    }
    return record | ({"provider": answer.provider, "local_tokens": count.tokens} if answer else {})


def _listed(count: RequestCount) -> list[Part]:
    """Tools are there to be compared, so the largest lead. The rest stay in order."""
    return sorted(count.parts, key=lambda part: (1, 0) if part.tool is None else (0, -part.tokens))


def _print_report(count: RequestCount, answer: ProviderCount | None) -> None:
    from tokenprism.models.prices import price_source
    from tokenprism.prompts.cost import price
    from tokenprism.prompts.fit import check_fit

    rows = [{"tokens": p.tokens, "kind": p.kind, "part": p.label} for p in _listed(count)]
    print_records(rows, as_json=False)
    fit, bill = check_fit(count), price(count)
    window = f" of {fit.window:,}" if fit.window else ""
    unit = "token" if count.tokens == 1 else "tokens"
    is_set = count.request.max_output is not None or not fit.reply.tokens
    source = fit.parameter if is_set else f"assumed, as {fit.parameter} is not set"
    lines = [
        "",
        f"Total: {count.figure} {unit} for {count.model}. {count.reason}",
        "Of which: " + ", ".join(f"{kind} {n:,}" for kind, n in count.tokens_by_kind().items()),
        *(f"Not counted: {each}." for each in count.uncounted),
        *count.notes,
        f"{fit.verdict}: {fit.used:,}{window} tokens, with {fit.reply.tokens:,} for the reply"
        f" ({source}).",
        *fit.problems,
        f"Cost of a call with that reply: {bill} ({price_source()}).",
        *bill.notes,
    ]
    if answer:
        lines.append(f"{answer.provider} counts {answer.figure}. {answer.reason}")
    print("\n".join(map(printable, lines)))
