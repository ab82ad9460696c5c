"""`tokenprism show`."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.inputs import read_text
from tokenprism.cli.output import print_records
from tokenprism.cli.vocabularies import load_named
from tokenprism.text import printable

if TYPE_CHECKING:
    from tokenprism.tokenizers.tokenization import Tokenization


@click.command()
@options.file
@options.tokenizers
@click.option("--ids", is_flag=True, help="Print the IDs under the text.")
@options.special
@options.added
@options.as_json
def show(
    file: Path | None, names: Sequence[str], ids: bool, special: bool, added: bool, as_json: bool
) -> None:
    """Show a text's tokens, coloured by ID.

    \b
      echo "Red red" | tokenprism show -t cl100k_base -t gpt2 --ids

    Where colour is off (NO_COLOR, or not a terminal), │ parts the tokens.
    """
    tokenizers = load_named(names)
    text = read_text(file)
    if as_json:
        encoded = [(r, tokenizer.encode(text, special, added)) for r, tokenizer in tokenizers]
        print_records(
            [
                {"tokens": len(found), "tokenizer": r.name, "ids": found, "estimate": r.estimate}
                for r, found in encoded
            ],
            as_json,
        )
        return
    wanted = sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR"))
    coloured = wanted and not os.environ.get("NO_COLOR")
    for resolved, tokenizer in tokenizers:
        tokens = tokenizer.tokenize(text, special, added)
        label = f" (an estimate: {resolved.estimate})" if resolved.estimate else ""
        print(printable(f"{resolved.name}: {len(tokens):,} tokens{label}"))
        print(_drawn(tokens, coloured).removesuffix("\n"))
        if ids:
            print(*tokens.ids)


def _drawn(tokens: Tokenization, coloured: bool) -> str:
    from tokenprism.tokenizers.spans import spans

    parts: list[str] = []
    for span in spans(tokens):
        text = tokens.text[span.start : span.end] or tokens.tokenizer.spelling(span.ids[0])
        if len(span.ids) > 1:
            text += f"×{len(span.ids)}"
        if span.mark == "unknown":
            text += "[unknown]"
        if not coloured and parts and not span.carried and not parts[-1].endswith("\n"):
            parts.append("│")
        style = _style(span.ids[-1]) if coloured and span.ids else ""
        lines = map(printable, text.replace("\n", "↵\n").split("\n"))
        # Each line is coloured apart, or the colour would run on to the terminal's edge.
        parts.append("\n".join(f"{style}{x}\x1b[0m" if style and x else x for x in lines))
    return "".join(parts)


@cache
def _style(token_id: int) -> str:
    from tokenprism.colours import LIGHT_INK, colour

    ink, paper = (bytes.fromhex(c[1:]) for c in (LIGHT_INK, colour(token_id).light))
    return "\x1b[38;2;{};{};{};48;2;{};{};{}m".format(*ink, *paper)
