"""Tokenizers for the web app: loaded in the background, and never from a server path.

The engine's cache holds the named ones. Only loads under way, failures and uploads are here.
"""

import asyncio
import contextlib
import secrets
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace

from cachetools import LRUCache

from components.server.access import other_repos_allowed
from tokenprism.errors import TokenprismError
from tokenprism.models import MODELS, Model, find_model
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.catalog import DEFAULTS, OFFLINE_DEFAULTS, Entry
from tokenprism.tokenizers.loading import load_model, loaded
from tokenprism.tokenizers.own_files import read_tokenizer

# Counted in the files' bytes; a loaded tokenizer takes about ten times as much.
_UPLOAD_BUDGET = 100_000_000
_SMALLEST_UPLOAD = 200_000
_PATIENCE_SECONDS = 5
_LISTED = {model.tokenizer for model in MODELS.values()}


@dataclass
class _Download:
    received: int = 0
    total: int | None = None

    def report(self, received: int, total: int | None) -> None:
        self.received, self.total = received, total


@dataclass(frozen=True)
class Loading:
    """A tokenizer that is here or on its way, or the reason why it cannot be had."""

    future: Future[Tokenizer] = field(default_factory=Future)
    model: Model | None = None
    """None for the user's own tokenizer, and for a name that is unknown or not allowed."""
    download: _Download = field(default_factory=_Download)

    @property
    def tokenizer(self) -> Tokenizer | None:
        return self.future.result() if self.future.done() and not self.error else None

    @property
    def error(self) -> str | None:
        error = self.future.exception() if self.future.done() else None
        return str(error) if error else None

    @property
    def status(self) -> str:
        if not self.download.received:
            return "Loading the vocabulary…"
        total = f" of {self.download.total / 1e6:.1f}" if self.download.total else ""
        return f"Downloading: {self.download.received / 1e6:.1f}{total} MB"


_lock = threading.Lock()
_route_loop: asyncio.AbstractEventLoop | None = None
_unfinished: LRUCache[Entry, Loading] = LRUCache(256)
_uploads: LRUCache[str, tuple[Tokenizer, int]] = LRUCache(_UPLOAD_BUDGET, lambda kept: kept[1])


def find(name: str, handle: str | None = None, *, retry: bool = False) -> Loading:
    """The tokenizer of a name, or of an upload's handle. Starts loading it if need be."""
    try:
        return _find_upload(name, handle) if handle else _find_named(name, retry)
    except TokenprismError as error:
        failed = Loading()
        failed.future.set_exception(error)
        return failed


def add_upload(label: str, data: bytes) -> str:
    """Read a tokenizer's file, and return the unguessable handle that it goes by."""
    tokenizer = read_tokenizer(label, data)
    with contextlib.suppress(TokenprismError):  # its column will say what it cannot do
        _warm(tokenizer)
    handle = secrets.token_urlsafe(18)
    with _lock:
        _uploads[handle] = (tokenizer, max(len(data), _SMALLEST_UPLOAD))
    return handle


def preload(route_loop: asyncio.AbstractEventLoop) -> None:
    """Load the default columns while the browser is still fetching the page."""
    global _route_loop
    _route_loop = route_loop
    for name in DEFAULTS:
        find(name)
    threading.Thread(target=_preload_stand_ins, daemon=True).start()


def _preload_stand_ins() -> None:
    """Have them ready by the time that a stalled download gives up."""
    wait([find(name).future for name in OFFLINE_DEFAULTS], timeout=_PATIENCE_SECONDS)
    for name, stand_in in OFFLINE_DEFAULTS.items():
        loading = find(name)
        if not (loading.tokenizer or loading.download.received):
            find(stand_in)


def _find_upload(name: str, handle: str) -> Loading:
    with _lock:
        kept = _uploads.get(handle)
    if kept is None:
        raise TokenprismError(f"The server no longer holds {name}. Upload or train it again.")
    return _finished(kept[0])


def _find_named(name: str, retry: bool) -> Loading:
    if name.lower().endswith((".json", ".model")):
        raise TokenprismError(f"{name} is a file: use Upload on the Compare page.")
    model = find_model(name)
    if model.tokenizer not in _LISTED and not other_repos_allowed():
        raise TokenprismError(
            f"This server offers only its listed tokenizers, not {name}."
            " You can upload the repo's tokenizer.json instead."
        )
    with _lock:
        loading = _unfinished.get(model.tokenizer)
        if loading is None and (tokenizer := loaded(model)):
            return _finished(tokenizer, model)
        if loading is None or (retry and loading.error):
            loading = _unfinished[model.tokenizer] = Loading()
            threading.Thread(target=_load, args=(loading, model), daemon=True).start()
    return replace(loading, model=model)


def _finished(tokenizer: Tokenizer, model: Model | None = None) -> Loading:
    loading = Loading(model=model)
    loading.future.set_result(tokenizer)
    return loading


def _warm(tokenizer: Tokenizer) -> None:
    tokenizer.tokenize("Builds its tables now, not at the first key.")
    tokenizer.cut_rule(False)


async def _use(tokenizer: Tokenizer) -> None:
    tokenizer.count("First!")


def _load(loading: Loading, model: Model) -> None:
    try:
        tokenizer = load_model(model, loading.download.report)
        if _route_loop and tokenizer.has_ids:
            tokenizer.vocabulary()  # built here, so that the event loop does not wait for it
            # tiktoken's pattern stays 1.4 times as fast on the first thread to use it.
            asyncio.run_coroutine_threadsafe(_use(tokenizer), _route_loop).result()
        _warm(tokenizer)
    except TokenprismError as error:
        loading.future.set_exception(error)
    except Exception as error:  # a column must never wait for ever
        loading.future.set_exception(TokenprismError(f"{model.name} failed to load: {error}"))
    else:
        with _lock:
            _unfinished.pop(model.tokenizer, None)
        loading.future.set_result(tokenizer)
