"""Tokenizers by name, each held once a process."""

import threading
from pathlib import Path
from weakref import WeakValueDictionary

from tokenprism.downloads import Progress
from tokenprism.errors import TokenprismError
from tokenprism.limits import MAX_FILE_BYTES
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.catalog import CATALOG, Entry
from tokenprism.tokenizers.names import resolve

_OTHER_REPOS_KEPT = 4
_catalog: dict[Entry, Tokenizer] = {}
_other_repos: dict[Entry, Tokenizer] = {}
_locks: WeakValueDictionary[Entry, threading.Lock] = WeakValueDictionary()
_bookkeeping = threading.Lock()


def load(name: str | Path, progress: Progress | None = None) -> Tokenizer:
    """The tokenizer of an encoding, a model, a hub repo or a tokenizer.json.

    >>> load("GPT-4o")
    <Tokenizer 'o200k_base'>
    """
    resolved = resolve(str(name), files=True)
    if resolved.estimate:
        # A bare number cannot say that it is an estimate, so the caller must choose one.
        raise TokenprismError(
            f"The tokenizer of {resolved.name} is not published. For an estimate,"
            f" load {resolved.entry.name} by its own name."
        )
    return load_entry(resolved.entry, progress)


def load_entry(entry: Entry, progress: Progress | None = None) -> Tokenizer:
    if entry.source == "file":
        return _read_file(entry)  # never kept, as the file may change
    kept = _catalog if CATALOG.get(entry.name) == entry else _other_repos
    with _bookkeeping:
        lock = _locks.setdefault(entry, threading.Lock())
    with lock:
        tokenizer = kept.get(entry) or _build(entry, progress)
        with _bookkeeping:
            kept[entry] = tokenizer
            if len(_other_repos) > _OTHER_REPOS_KEPT:
                del _other_repos[next(iter(_other_repos))]
        return tokenizer


def _build(entry: Entry, progress: Progress | None) -> Tokenizer:
    # Each source imports its own libraries, and only when it is asked for.
    if entry.source == "OpenAI":
        from tokenprism.tokenizers.openai import load_encoding

        return load_encoding(entry.name, progress)
    if entry.source == "embedded":
        from tokenprism.tokenizers.embedded import LOADERS

        return LOADERS[entry.name](entry.name)
    from tokenprism.tokenizers.hub import load_repo

    return load_repo(entry.name, entry.location, progress)


def _read_file(entry: Entry) -> Tokenizer:
    from tokenprism.tokenizers.huggingface import HuggingFaceTokenizer

    try:
        with Path(entry.location).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise TokenprismError(f"{entry.name} cannot be read: {error.strerror}.") from None
    return HuggingFaceTokenizer.from_json(entry.name, data)
