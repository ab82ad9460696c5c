"""`tokenprism trim` and `tokenprism split`."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.chunk_folder import ChunkFolder
from tokenprism.cli.inputs import load_as_typed, text_chunks
from tokenprism.cli.output import explain_estimates, figure_fields, misses_budget, print_records
from tokenprism.text import printable

if TYPE_CHECKING:
    from tokenprism.models import Model
    from tokenprism.tokenizers.base import Tokenizer
    from tokenprism.tokenizers.budget import Chunk

_budget = click.option(
    "--max",
    "budget",
    type=int,
    required=True,
    metavar="N",
    help="The most tokens to keep together.",
)


@click.command()
@options.file
@options.tokenizer
@_budget
@options.added
@options.allow_uncounted
@options.encoding
@options.as_json
def trim(
    file: Path | None,
    name: str,
    budget: int,
    added: bool,
    allow_uncounted: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Print as much of the start of a text as fits in N tokens.

    \b
      tokenprism trim notes.md -t gpt-5 --max 2000 > short.md
    """
    from tokenprism.tokenizers.budget import trim_stream
    from tokenprism.tokenizers.loading import figure_of

    model, tokenizer = _load(name)
    with closing(text_chunks(file, encoding, progress=not sys.stdout.isatty())) as chunks:
        pieces = trim_stream(tokenizer, chunks, budget, added)
        if as_json:
            text = "".join(pieces)
            figure = figure_of(model, tokenizer.count(text, added=added))
            print_records([figure_fields(figure, tokenizer=model.name, text=text)], as_json)
        else:
            _write(pieces)
    _exit_unless_sure(model, budget, allow_uncounted)


@click.command()
@options.file
@options.tokenizer
@_budget
@click.option("--overlap", default=0, metavar="N", help="Repeat up to N tokens of the last chunk.")
@click.option("--out", "folder", type=options.PATH, help="Save one file a chunk in this folder.")
@options.added
@options.allow_uncounted
@options.encoding
@options.as_json
def split(
    file: Path | None,
    name: str,
    budget: int,
    overlap: int,
    folder: Path | None,
    added: bool,
    allow_uncounted: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Split a text into chunks of at most N tokens, at paragraph and sentence ends.

    \b
      tokenprism split book.txt -t text-embedding-3-small --max 512 --overlap 64 --json
      tokenprism split book.txt -t bert-base-uncased --max 512 --added --out chunks
    """
    from tokenprism.tokenizers.budget import split_stream
    from tokenprism.tokenizers.loading import figure_of

    model, tokenizer = _load(name)
    fills_the_screen = sys.stdout.isatty() and (as_json or not folder)
    with closing(text_chunks(file, encoding, progress=not fills_the_screen)) as text:
        chunks: Iterable[Chunk] = split_stream(tokenizer, text, budget, overlap, added)
        with ChunkFolder(folder) if folder else nullcontext() as saved:
            numbered = enumerate(map(saved.add, chunks) if saved else chunks, 1)
            if as_json:
                records = (
                    chunk.record(at)
                    | figure_fields(figure_of(model, chunk.tokens), tokenizer=model.name)
                    for at, chunk in numbered
                )
                print_records(records, as_json)
            else:
                for at, chunk in numbered:
                    if not folder:
                        figure = figure_of(model, chunk.tokens)
                        _write([f"--- chunk {at}: {figure} tokens ---\n{chunk.text}\n"])
            sys.stdout.flush()
    _exit_unless_sure(model, budget, allow_uncounted)


def _load(name: str) -> tuple[Model, Tokenizer]:
    from tokenprism.tokenizers.loading import figure_of

    [(model, tokenizer)] = load_as_typed([name])
    explain_estimates([(model.name, figure_of(model, 0))])
    return model, tokenizer


def _exit_unless_sure(model: Model, budget: int, allow_uncounted: bool) -> None:
    from tokenprism.tokenizers.loading import figure_of

    figure = figure_of(model, budget)
    if misses_budget("The result", figure, model.name, "--max", budget, allow_uncounted):
        raise SystemExit(1)


def _write(pieces: Iterable[str]) -> None:
    """A pipe gets the exact bytes; a terminal gets nothing that it would obey."""
    if sys.stdout.isatty():
        for line in "".join(pieces).removesuffix("\n").split("\n"):
            print("\t".join(map(printable, line.removesuffix("\r").split("\t"))))
    else:
        for piece in pieces:
            sys.stdout.buffer.write(piece.encode())
