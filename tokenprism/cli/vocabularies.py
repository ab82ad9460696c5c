"""`tokenprism tokenizers` and `tokenprism download`, and loading for the other commands."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.output import note, print_records, progress_bar
from tokenprism.errors import TokenprismError

if TYPE_CHECKING:
    from tokenprism.downloads import Progress
    from tokenprism.models import Model
    from tokenprism.tokenizers.base import Tokenizer


def load_named(names: Sequence[str]) -> list[tuple[Model, Tokenizer]]:
    """The tokenizers for -t. The caller must show each count through `figure_of`."""
    from tokenprism.models import find_model
    from tokenprism.tokenizers.loading import load_model

    loaded = []
    for model in [find_model(name, files=True) for name in names or [options.DEFAULT_TOKENIZER]]:
        with progress_bar(f"Downloading {model.tokenizer.name}") as report:
            loaded.append((model, load_model(model, report)))
    return loaded


@click.command()
@options.as_json
def tokenizers(as_json: bool) -> None:
    """List the tokenizers that have a short name.

    Model names such as gpt-5 work too, as do any owner/repo on the Hugging Face hub and the
    path of a tokenizer.json, a SentencePiece model or a model's folder.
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

    usual = [
        entry.name
        for entry in CATALOG.values()
        if entry.source in ("OpenAI", "Hugging Face") and not entry.location.startswith("voyageai/")
    ]
    failed = []
    for name in names or usual:
        try:
            with progress_bar(f"Downloading {name}") as report:
                if name.lower() in ("flores", "flores-200", "flores200"):
                    _prepare_flores(report)
                else:
                    prepare(name, report)
            print(f"{name} is ready.")
        except TokenprismError as error:
            note(str(error))
            failed.append(name)
    if failed:
        raise TokenprismError(f"Not ready: {', '.join(failed)}.")


def _prepare_flores(progress: Progress) -> None:
    from tokenprism.downloads import kept
    from tokenprism.languages import flores
    from tokenprism.tokenizers.offline import not_kept

    flores.download_flores(progress)
    if kept(flores.download_path(), flores.SHA256) is None:
        raise not_kept("FLORES-200", flores.download_path().parent)
