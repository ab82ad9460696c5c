"""Preparing a machine for work with no network."""

import contextlib
from pathlib import Path

from tokenprism.downloads import Progress
from tokenprism.errors import MissingFileError, TokenprismError
from tokenprism.models import find_model
from tokenprism.tokenizers.loading import load_model
from tokenprism.tokenizers.openai import is_cached, vocabulary_folder

_CHAT_TEMPLATE_FILES = ("tokenizer_config.json", "chat_template.jinja")


def prepare(name: str, progress: Progress | None = None) -> None:
    """Put all that the tokenizer needs in the lasting caches, or say why that failed."""
    model = find_model(name, files=True)
    load_model(model, progress)
    entry = model.tokenizer
    if entry.source == "OpenAI" and not is_cached(entry.name):
        raise not_kept(name, vocabulary_folder())
    if entry.source == "Hugging Face":
        from tokenprism.tokenizers.hub import hub_file

        for filename in _CHAT_TEMPLATE_FILES:
            with contextlib.suppress(MissingFileError):
                hub_file(entry.location, filename, progress)


def not_kept(name: str, folder: Path) -> TokenprismError:
    return TokenprismError(f"{name} was downloaded, but {folder} is read-only or full.")
