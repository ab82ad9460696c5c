"""`tokenprism show`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.inputs import load_as_typed, read_text
from tokenprism.cli.output import figure_fields, print_records
from tokenprism.figure import Certainty
from tokenprism.text import printable

if TYPE_CHECKING:
    from tokenprism.tokenizers.tokenization import Tokenization

_ROWS_AT_ONCE = 100


@click.command()
@options.file
@options.tokenizers
@click.option("--ids", is_flag=True, help="Print the IDs under the text.")
@options.special
@options.added
@options.encoding
@options.as_json
def show(
    file: Path | None,
    names: Sequence[str],
    ids: bool,
    special: bool,
    added: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Show a text's tokens, coloured by ID.

    \b
      echo "Red red" | tokenprism show -t cl100k_base -t gpt2 --ids

    Where colour is off (NO_COLOR, or not a terminal), │ parts the tokens.
    """
    from tokenprism.tokenizers.loading import figure_of

    tokenizers = load_as_typed(names)
    text = read_text(file, encoding)
    wanted = sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR"))
    coloured = wanted and not os.environ.get("NO_COLOR")
    records = []
    for model, tokenizer in tokenizers:
        # A related tokenizer's IDs and boundaries are not the model's.
        has_ids = tokenizer.has_ids and not model.estimate
        found = tokenizer.encode(text, special, added) if has_ids and (as_json or ids) else None
        if as_json:
            total = tokenizer.count(text, special, added) if found is None else len(found)
            records.append(figure_fields(figure_of(model, total), tokenizer=model.name, ids=found))
            continue
        tokens = tokenizer.tokenize(text, special, added)
        figure = figure_of(model, len(tokens))
        print(printable(f"{model.name}: {figure} tokens"))
        for reason in figure.reasons:
            print(printable(reason))
        if model.estimate:
            print(printable(f"For the boundaries in {tokenizer.name}, name it with -t."))
        elif figure.certainty < Certainty.ROUGH:
            if not has_ids:
                print("These boundaries are likely ones, and it has no IDs to show.")
            sys.stdout.writelines(_lines(tokens, coloured))
        if found is not None:
            print(*found)
    if as_json:
        print_records(records, as_json)


def _lines(tokens: Tokenization, coloured: bool) -> Iterator[str]:
    """The drawing, a stretch at a time, so that a long text starts to appear at once."""
    from tokenprism.live.rows import row_edges
    from tokenprism.tokenizers.spans import spans

    text, at_line_start = tokens.text, True
    edges = row_edges(text, 0, len(text))
    for start, stop in pairwise([*edges[:-1:_ROWS_AT_ONCE], len(text)]):
        parts = []
        for span in spans(tokens, start, stop, stop == len(text)):
            written = text[span.start : span.end] or tokens.tokenizer.spelling(span.ids[0])
            if not (coloured or span.carried or at_line_start):
                parts.append("│")
            parts.append(_drawn(written, tuple(span.ids), span.mark == "unknown", coloured))
            at_line_start = written[-1] == "\n"
        yield "".join(parts)
    yield "" if at_line_start else "\n"


@lru_cache(maxsize=1 << 16)
def _drawn(text: str, ids: tuple[int, ...], unknown: bool, coloured: bool) -> str:
    text += (f"×{len(ids)}" if len(ids) > 1 else "") + ("[unknown]" if unknown else "")
    style = _style(ids[-1]) if coloured and ids else ""
    lines = map(printable, text.replace("\n", "↵\n").split("\n"))
    # Each line is coloured apart, or the colour would run on to the terminal's edge.
    return "\n".join(f"{style}{line}\x1b[0m" if style and line else line for line in lines)


def _style(token_id: int) -> str:
    from tokenprism.colours import LIGHT_INK, colour

    ink, paper = (bytes.fromhex(c[1:]) for c in (LIGHT_INK, colour(token_id).light))
    return "\x1b[38;2;{};{};{};48;2;{};{};{}m".format(*ink, *paper)
