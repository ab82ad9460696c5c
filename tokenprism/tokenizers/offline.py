"""Preparing a machine for work with no network."""

import contextlib

from tokenprism.downloads import Progress
from tokenprism.errors import MissingFileError, TokenprismError
from tokenprism.tokenizers.loading import load
from tokenprism.tokenizers.names import resolve
from tokenprism.tokenizers.openai import is_cached, vocabulary_folder

_CHAT_TEMPLATE_FILES = ("tokenizer_config.json", "chat_template.jinja")


def prepare(name: str, progress: Progress | None = None) -> None:
    """Put all that the tokenizer needs in the lasting caches, or say why that failed."""
    load(name, progress)
    entry = resolve(name, files=True).entry
    if entry.source == "OpenAI" and not is_cached(entry.name):
        raise TokenprismError(
            f"{name} was downloaded, but {vocabulary_folder()} is read-only or full."
        )
    if entry.source == "Hugging Face":
        from tokenprism.tokenizers.hub import hub_file

        for filename in _CHAT_TEMPLATE_FILES:
            with contextlib.suppress(MissingFileError):
                hub_file(entry.location, filename, progress)
