"""`tokenprism tokenizers` and `tokenprism download`, and loading for the other commands."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.output import note, print_records, progress_bar
from tokenprism.errors import TokenprismError

if TYPE_CHECKING:
    from tokenprism.tokenizers.base import Tokenizer
    from tokenprism.tokenizers.names import Resolved


def load_named(names: Sequence[str]) -> list[tuple[Resolved, Tokenizer]]:
    """The tokenizers for -t. The caller must show each `estimate` beside its count."""
    from tokenprism.tokenizers.loading import load_entry
    from tokenprism.tokenizers.names import resolve

    loaded = []
    for resolved in [resolve(name, files=True) for name in names or [options.DEFAULT_TOKENIZER]]:
        with progress_bar(f"Downloading {resolved.entry.name}") as report:
            loaded.append((resolved, load_entry(resolved.entry, report)))
    return loaded


@click.command()
@options.as_json
def tokenizers(as_json: bool) -> None:
    """List the tokenizers that have a short name.

    Model names such as gpt-5, any owner/repo on the Hugging Face hub and the path of a
    tokenizer.json work too.
    """
    from tokenprism.tokenizers.catalog import CATALOG

    records = [
        {"tokenizer": e.name, "used_by": e.used_by, "source": e.source, "location": e.location}
        for e in CATALOG.values()
    ]
    print_records(records, as_json)


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
def download(names: Sequence[str]) -> None:
    """Fetch vocabularies now, for use with no network.

    \b
      tokenprism download
      tokenprism download voyage-4-large Qwen/Qwen3-8B flores

    With no NAME: OpenAI's encodings and the catalog's hub tokenizers, except Voyage's.
    The name flores fetches the FLORES-200 sentences for the Languages page.
    """
    from tokenprism.tokenizers.catalog import CATALOG
    from tokenprism.tokenizers.offline import prepare

    usual = [e.name for e in CATALOG.values() if e.source != "embedded" and e.context is None]
    failed = []
    for name in names or usual:
        try:
            with progress_bar(f"Downloading {name}") as report:
                prepare(name, report)
            print(f"{name} is ready.")
        except TokenprismError as error:
            note(str(error))
            failed.append(name)
    if failed:
        raise TokenprismError(f"Not ready: {', '.join(failed)}.")
