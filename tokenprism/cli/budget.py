"""`tokenprism trim` and `tokenprism split`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.inputs import read_text
from tokenprism.cli.output import note, print_records
from tokenprism.cli.vocabularies import load_named
from tokenprism.errors import TokenprismError
from tokenprism.text import printable

if TYPE_CHECKING:
    from tokenprism.tokenizers.base import Tokenizer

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
@options.encoding
@options.as_json
def trim(file: Path | None, name: str, budget: int, encoding: str | None, as_json: bool) -> None:
    """Print as much of the start of a text as fits in N tokens.

    \b
      tokenprism trim notes.md -t gpt-5 --max 2000 > short.md
    """
    tokenizer, about = _load(name)
    text = tokenizer.trim(read_text(file, encoding), budget)
    if as_json:
        print_records([{"tokens": tokenizer.count(text), **about, "text": text}], as_json)
    else:
        _write(text)


@click.command()
@options.file
@options.tokenizer
@_budget
@click.option("--overlap", default=0, metavar="N", help="Repeat up to N tokens of the last chunk.")
@click.option("--out", "folder", type=options.PATH, help="Save one file a chunk in this folder.")
@options.encoding
@options.as_json
def split(
    file: Path | None,
    name: str,
    budget: int,
    overlap: int,
    folder: Path | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Split a text into chunks of at most N tokens, at paragraph and sentence ends.

    \b
      tokenprism split book.txt -t text-embedding-3-small --max 512 --overlap 64 --json
      tokenprism split book.txt --max 8000 --out chunks
    """
    from tokenprism.tokenizers.budget import chunks

    tokenizer, about = _load(name)
    found = chunks(tokenizer, read_text(file, encoding), budget, overlap)
    if folder:
        _save([chunk.text for chunk in found], folder)
    if as_json:
        print_records([chunk.record(at) | about for at, chunk in enumerate(found, 1)], as_json)
    elif not folder:
        for at, chunk in enumerate(found, 1):
            _write(f"--- chunk {at} of {len(found)}: {chunk.tokens:,} tokens ---\n{chunk.text}\n")


def _load(name: str) -> tuple["Tokenizer", dict[str, object]]:
    [(resolved, tokenizer)] = load_named([name])
    if resolved.estimate:
        note(f"The budget is an estimate. {resolved.estimate}")
    return tokenizer, {"tokenizer": resolved.name, "estimate": resolved.estimate}


def _write(text: str) -> None:
    """A pipe gets the exact bytes; a terminal gets nothing that it would obey."""
    if sys.stdout.isatty():
        for line in text.removesuffix("\n").split("\n"):
            print("\t".join(map(printable, line.removesuffix("\r").split("\t"))))
    else:
        sys.stdout.buffer.write(text.encode())


def _save(texts: list[str], folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.glob("chunk-*.txt")):
            raise TokenprismError(f"{folder} already holds chunks. Choose another folder.")
        for at, text in enumerate(texts, 1):
            (folder / f"chunk-{at:0{len(str(len(texts)))}}.txt").write_bytes(text.encode())
    except OSError as error:
        raise TokenprismError(f"{folder} cannot be written: {error.strerror}.") from None
    note(f"Saved {len(texts):,} chunks in {folder}.")
