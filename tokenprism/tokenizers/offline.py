"""Preparing a machine for work with no network."""

import contextlib
from pathlib import Path

from tokenprism.downloads import Progress, kept
from tokenprism.errors import MissingFileError, TokenprismError
from tokenprism.tokenizers.loading import load
from tokenprism.tokenizers.names import resolve
from tokenprism.tokenizers.openai import is_cached, vocabulary_folder

_CHAT_TEMPLATE_FILES = ("tokenizer_config.json", "chat_template.jinja")


def prepare(name: str, progress: Progress | None = None) -> None:
    """Put all that the tokenizer needs in the lasting caches, or say why that failed."""
    if name.lower() in ("flores", "flores-200", "flores200"):
        _prepare_flores(progress)
        return
    load(name, progress)
    entry = resolve(name, files=True).entry
    if entry.source == "OpenAI" and not is_cached(entry.name):
        raise _not_kept(name, vocabulary_folder())
    if entry.source == "Hugging Face":
        from tokenprism.tokenizers.hub import hub_file

        for filename in _CHAT_TEMPLATE_FILES:
            with contextlib.suppress(MissingFileError):
                hub_file(entry.location, filename, progress)


def _prepare_flores(progress: Progress | None) -> None:
    from tokenprism.languages import flores

    flores.download_flores(progress)
    if kept(flores.download_path(), flores.SHA256) is None:
        raise _not_kept("FLORES-200", flores.download_path().parent)


def _not_kept(name: str, folder: Path) -> TokenprismError:
    return TokenprismError(f"{name} was downloaded, but {folder} is read-only or full.")
