"""`tokenprism count`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.inputs import TextFile
from tokenprism.cli.output import note, print_records, progress_bar
from tokenprism.cli.vocabularies import load_named
from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import CHUNK_BYTES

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
    status = 0

    @contextmanager
    def others_still_count() -> Iterator[None]:
        nonlocal status
        try:
            yield
        except TokenprismError as error:
            note(f"tokenprism: {error}")
            status = 2

    # Files first: finding an encoding takes twice the file's size, which is then free again.
    sources = []
    for path in files or [Path("-")]:
        with others_still_count():
            sources.append(TextFile(path))
    tokenizers = load_named(names)

    records: list[dict[str, object]] = []
    for source in sources:
        with others_still_count():
            for resolved, tokenizer in tokenizers:
                tokens = _count(tokenizer, source, special, added)
                records.append(
                    {"tokens": tokens, "tokenizer": resolved.name, "file": source.name}
                    | {"estimate": resolved.estimate}
                )
                if limit is not None and tokens > limit:
                    note(f"{source.name}: {tokens:,} in {resolved.name}, over --max {limit:,}.")
                    status = status or 1
    print_records(records, as_json)
    raise SystemExit(status)


def _count(tokenizer: Tokenizer, source: TextFile, special: bool, added: bool) -> int:
    if source.size <= CHUNK_BYTES:
        return tokenizer.count("".join(source.chunks()), special, added)
    with progress_bar(f"Counting {source.name}") as report:

        def reported() -> Iterator[str]:
            for index, chunk in enumerate(source.chunks()):
                report(index * CHUNK_BYTES, source.size)
                yield chunk

        return sum(tokenizer.count_chunks(reported(), special, added))
