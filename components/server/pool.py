"""Tokenizers for the web app: loaded in the background, and never from a server path."""

import asyncio
import contextlib
import secrets
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass, field

from cachetools import LRUCache

from components.server.access import other_repos_allowed
from tokenprism.errors import TokenprismError
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.catalog import CATALOG, DEFAULTS, OFFLINE_DEFAULTS, Entry
from tokenprism.tokenizers.loading import load_entry
from tokenprism.tokenizers.names import Resolved, resolve

# Counted in the files' bytes; a loaded tokenizer takes about ten times as much.
_UPLOAD_BUDGET = 100_000_000
_SMALLEST_UPLOAD = 200_000
_PATIENCE_SECONDS = 5


@dataclass
class Slot:
    """A tokenizer on its way, or the reason why it cannot be had."""

    future: Future[Tokenizer] = field(default_factory=Future)
    resolved: Resolved | None = None
    received: int = 0
    total: int | None = None

    @property
    def tokenizer(self) -> Tokenizer | None:
        return self.future.result() if self.future.done() and not self.error else None

    @property
    def error(self) -> str | None:
        error = self.future.exception() if self.future.done() else None
        return str(error) if error else None

    @property
    def status(self) -> str:
        if not self.received:
            return "Loading the vocabulary…"
        total = f" of {self.total / 1e6:.1f}" if self.total else ""
        return f"Downloading: {self.received / 1e6:.1f}{total} MB"


_lock = threading.Lock()
_route_loop: asyncio.AbstractEventLoop | None = None
_catalog: dict[Entry, Slot] = {}
_other_repos: LRUCache[Entry, Slot] = LRUCache(12)
_uploads: LRUCache[str, tuple[Tokenizer, int]] = LRUCache(_UPLOAD_BUDGET, lambda kept: kept[1])


def find(name: str, handle: str | None = None, *, retry: bool = False) -> Slot:
    """The slot for a name, or for an upload's handle. Starts loading if need be."""
    try:
        return _find_upload(name, handle) if handle else _find_named(name, retry)
    except TokenprismError as error:
        failed = Slot()
        failed.future.set_exception(error)
        return failed


def add_upload(label: str, data: bytes) -> str:
    """Read a tokenizer.json, and return the unguessable handle that it goes by."""
    from tokenprism.tokenizers.huggingface import HuggingFaceTokenizer

    tokenizer = HuggingFaceTokenizer.from_json(label, data)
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
        slot = find(name)
        if not (slot.tokenizer or slot.received):
            find(stand_in)


def _find_upload(name: str, handle: str) -> Slot:
    with _lock:
        kept = _uploads.get(handle)
    if kept is None:
        raise TokenprismError(f"The server no longer holds {name}. Upload or train it again.")
    slot = Slot()
    slot.future.set_result(kept[0])
    return slot


def _find_named(name: str, retry: bool) -> Slot:
    if name.lower().endswith(".json"):
        raise TokenprismError(f"{name} is a file: use Upload on the Compare page.")
    resolved = resolve(name)
    entry = resolved.entry
    listed = CATALOG.get(entry.name) == entry
    if not listed and not other_repos_allowed():
        raise TokenprismError(
            f"This server offers only its listed tokenizers, not {name}."
            " You can upload the repo's tokenizer.json instead."
        )
    slots = _catalog if listed else _other_repos
    with _lock:
        slot = slots.get(entry)
        if slot is None or (retry and slot.error):
            slot = slots[entry] = Slot()
            threading.Thread(target=_fill, args=(slot, entry), daemon=True).start()
    return Slot(slot.future, resolved, slot.received, slot.total)


def _warm(tokenizer: Tokenizer) -> None:
    tokenizer.tokenize("Builds its tables now, not at the first key.")


async def _use(tokenizer: Tokenizer) -> None:
    tokenizer.encode("First!")


def _fill(slot: Slot, entry: Entry) -> None:
    def report(received: int, total: int | None) -> None:
        slot.received, slot.total = received, total

    try:
        tokenizer = load_entry(entry, report)
        if _route_loop:
            # tiktoken's pattern stays 1.4 times as fast on the first thread to use it.
            asyncio.run_coroutine_threadsafe(_use(tokenizer), _route_loop).result()
        _warm(tokenizer)
        slot.future.set_result(tokenizer)
    except TokenprismError as error:
        slot.future.set_exception(error)
    except Exception as error:  # a column must never wait for ever
        slot.future.set_exception(TokenprismError(f"{entry.name} failed to load: {error}"))
