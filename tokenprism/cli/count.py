"""`tokenprism count`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.inputs import input_name, note_encoding, read_bytes
from tokenprism.cli.output import note, print_records, progress_bar
from tokenprism.cli.vocabularies import load_named
from tokenprism.errors import TokenprismError
from tokenprism.text import CHUNK_BYTES, decode_chunks, detect_encoding, has_bom

if TYPE_CHECKING:
    from tokenprism.tokenizers.base import Tokenizer


@click.command()
@options.files
@options.tokenizers
@options.limit
@options.special
@options.added
@options.as_json
def count(
    files: Sequence[Path],
    names: Sequence[str],
    limit: int | None,
    special: bool,
    added: bool,
    as_json: bool,
) -> None:
    """Count the tokens of text files, or of standard input.

    \b
      tokenprism count prompt.md -t gpt-5 -t llama3
      tokenprism count prompts/*.md --max 4000
    """
    tokenizers = load_named(names)
    records: list[dict[str, object]] = []
    status = 0
    for path in files or [Path("-")]:
        name = input_name(path)
        try:
            data = read_bytes(path)
            encoding = detect_encoding(data)
            for resolved, tokenizer in tokenizers:
                tokens = _count(tokenizer, data, name, encoding, special, added)
                records.append(
                    {"tokens": tokens, "tokenizer": resolved.name, "file": name}
                    | {"estimate": resolved.estimate}
                )
                if limit is not None and tokens > limit:
                    note(f"{name}: {tokens:,} tokens in {resolved.name}, over --max {limit:,}.")
                    status = status or 1
            note_encoding(name, encoding, has_bom(data))
        except TokenprismError as error:
            note(f"tokenprism: {error}")
            status = 2
    print_records(records, as_json)
    raise SystemExit(status)


def _count(
    tokenizer: Tokenizer, data: bytes, name: str, encoding: str, special: bool, added: bool
) -> int:
    chunks = decode_chunks(data, name, encoding)
    if len(data) <= CHUNK_BYTES:
        return tokenizer.count("".join(chunks), special, added)
    with progress_bar(f"Counting {name}") as report:

        def reported() -> Iterator[str]:
            for index, chunk in enumerate(chunks):
                report(index * CHUNK_BYTES, len(data))
                yield chunk

        return sum(tokenizer.count_chunks(reported(), special, added))
