"""Tokenizers by name, each held once a process."""

import threading
from collections import OrderedDict
from pathlib import Path
from weakref import WeakValueDictionary

from tokenprism.downloads import Progress
from tokenprism.errors import TokenprismError, UnavailableError
from tokenprism.figure import Certainty, Figure
from tokenprism.limits import MAX_COLUMNS
from tokenprism.models import Model, find_model
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.catalog import CATALOG, Entry
from tokenprism.tokenizers.claude import claude_adapter

_CacheKey = tuple[Entry, str]
"""With the fingerprint of a file, which may change."""

_OTHERS_KEPT = MAX_COLUMNS
_catalog: dict[_CacheKey, Tokenizer] = {}
_others: OrderedDict[_CacheKey, Tokenizer] = OrderedDict()
_locks: WeakValueDictionary[_CacheKey, threading.Lock] = WeakValueDictionary()
_bookkeeping = threading.Lock()


def load(name: str | Path, progress: Progress | None = None) -> Tokenizer:
    """The tokenizer of an encoding, a model, a hub repo, a file or a model's folder.

    >>> load("Llama-3.3-70B")
    <Tokenizer 'llama3'>
    """
    model = find_model(str(name), files=True)
    if model.estimate:
        # The related tokenizer would pass its counts and IDs off as this model's.
        raise TokenprismError(
            f"The tokenizer of {model.name} cannot be had. For an estimate,"
            f" load {model.tokenizer.name} by its own name."
        )
    return load_model(model, progress)


def load_model(model: Model, progress: Progress | None = None) -> Tokenizer:
    """The tokenizer that counts for a model. Show its counts through `figure_of`."""
    return _load(model.tokenizer, progress)


def loaded(model: Model) -> Tokenizer | None:
    """The model's tokenizer, if it is in memory."""
    return _find((model.tokenizer, ""))


def figure_of(model: Model, tokens: int) -> Figure:
    """A count by the model's tokenizer, with how far it can be trusted.

    >>> print(figure_of(find_model("gpt-5"), 1200), figure_of(find_model("claude-opus-4-5"), 1300))
    1,200 ≈ 1,300
    """
    adapter = claude_adapter() if model.tokenizer.source == "Claude" else Tokenizer
    reasons = tuple(filter(None, [model.estimate, adapter.estimate]))
    least = Certainty.ESTIMATE if reasons else Certainty.EXACT
    return Figure(tokens, max(least, adapter.certainty), reasons)


def _load(entry: Entry, progress: Progress | None = None) -> Tokenizer:
    key = (entry, _fingerprint(entry))
    with _bookkeeping:
        lock = _locks.setdefault(key, threading.Lock())
    with lock:
        if tokenizer := _find(key):
            return tokenizer
        try:
            tokenizer = _build(entry, progress)
        except UnavailableError as error:
            at_hand = (e.name for e in CATALOG.values() if e.source in ("embedded", "Claude"))
            raise type(error)(f"{error} These need no download: {', '.join(at_hand)}.") from None
        tokenizer.reload = (_unpickle, key)
        with _bookkeeping:
            (_catalog if CATALOG.get(entry.name) == entry else _others)[key] = tokenizer
            if len(_others) > _OTHERS_KEPT:
                _others.popitem(last=False)
        return tokenizer


def _find(key: _CacheKey) -> Tokenizer | None:
    with _bookkeeping:
        if key in _others:
            _others.move_to_end(key)
        return _catalog.get(key) or _others.get(key)


def _unpickle(entry: Entry, fingerprint: str) -> Tokenizer:
    if tokenizer := _find((entry, fingerprint)):
        return tokenizer
    if _fingerprint(entry) != fingerprint:
        raise TokenprismError(f"{entry.location} is not the tokenizer that was pickled.")
    return _load(entry)


def _fingerprint(entry: Entry) -> str:
    if entry.source != "file":
        return ""
    from tokenprism.tokenizers.own_files import fingerprint

    return fingerprint(entry.name, Path(entry.location))


def _build(entry: Entry, progress: Progress | None) -> Tokenizer:
    # Each source imports its own libraries, and only when it is asked for.
    match entry.source:
        case "OpenAI":
            from tokenprism.tokenizers.openai import load_encoding

            return load_encoding(entry.name, progress)
        case "embedded":
            from tokenprism.tokenizers.embedded import LOADERS

            return LOADERS[entry.name](entry.name)
        case "Claude":
            return claude_adapter()(entry.name, entry.location)
        case "Hugging Face":
            from tokenprism.tokenizers.hub import load_repo

            return load_repo(entry.name, entry.location, progress)
        case "file":
            from tokenprism.tokenizers.own_files import read_path

            return read_path(entry.name, Path(entry.location))
