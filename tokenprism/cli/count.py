"""`tokenprism count`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.inputs import input_name, text_chunks
from tokenprism.cli.output import note, print_records
from tokenprism.cli.vocabularies import load_named
from tokenprism.errors import TokenprismError

if TYPE_CHECKING:
    pass


@click.command()
@options.files
@options.tokenizers
@options.limit
@options.special
@options.added
@options.encoding
@options.as_json
def count(
    files: Sequence[Path],
    names: Sequence[str],
    limit: int | None,
    special: bool,
    added: bool,
    encoding: str | None,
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

    tokenizers = load_named(names)
    records: list[dict[str, object]] = []
    for path in files or [Path("-")]:
        with others_still_count():
            chunks, name = list(text_chunks(path, encoding)), input_name(path)
            for resolved, tokenizer in tokenizers:
                tokens = sum(tokenizer.count_chunks(chunks, special, added))
                records.append(
                    {"tokens": tokens, "tokenizer": resolved.name, "file": name}
                    | {"estimate": resolved.estimate}
                )
                if limit is not None and tokens > limit:
                    note(f"{name}: {tokens:,} in {resolved.name}, over --max {limit:,}.")
                    status = status or 1
    print_records(records, as_json)
    raise SystemExit(status)
