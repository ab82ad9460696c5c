"""The adapter for gigatoken: counts in bulk, where its IDs are the reference library's."""

import re
import tempfile
import threading
import unicodedata
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import Any

import gigatoken
import numpy as np

from tokenprism.tokenizers import patterns

# Not Llama 3's, which has tokens that no merge makes.
_SCHEMES = {
    patterns.R50K: "gpt2",
    patterns.CL100K: "gpt4",
    patterns.O200K: "o200k",
    patterns.TEKKEN: "nemotron",
}
# It remembers every word that it has seen, so it is loaded afresh after this many tokens.
_TOKENS_A_LOAD = 30_000_000
# It holds the GIL, which a long stretch with no cut would keep from other threads.
_LONGEST_TEXT = 200_000


class BulkCounter:
    def __init__(
        self,
        load: Callable[[], Any],
        misread: dict[bool, Collection[str]],
        normalizes: bool = False,
    ) -> None:
        """`misread` has the control tokens that it gets wrong, for each setting of `special`."""
        self._load, self._backend = load, load()
        self._misread = {special: _any_of(tokens) for special, tokens in misread.items()}
        self._normalizes = normalizes
        self._tokens_seen = 0
        self._lock = threading.Lock()

    def encode(self, text: str) -> list[int]:
        ids: list[int] = self._backend.encode(text).tolist()
        return ids

    def count(
        self, texts: list[str], special: bool, reference: Callable[[list[str]], list[int]]
    ) -> list[int]:
        """Each text's count. Those that gigatoken may get wrong go to `reference`."""
        doubtful = self.doubtful(texts, special)
        trusted = texts.copy()
        for index in doubtful:
            trusted[index] = ""
        with self._lock:
            if self._tokens_seen > _TOKENS_A_LOAD:
                self._backend, self._tokens_seen = None, 0  # never two in memory
                self._backend = self._load()
            # A loop in Python, so that other threads get the GIL between texts.
            encode = self._backend.encode
            counts = [len(encode(text)) for text in trusted]
            self._tokens_seen += sum(counts)
        for index, count in zip(doubtful, reference([texts[i] for i in doubtful]), strict=True):
            counts[index] = count
        return counts

    def doubtful(self, texts: list[str], special: bool) -> list[int]:
        """Which texts are long, or hold a control token or a character that is new in Unicode."""
        wide = "".join([text for text in texts if not text.isascii()])
        seen = np.zeros(0x110000, bool)
        seen[np.frombuffer(wide.encode("utf-32-le", "surrogatepass"), np.uint32)] = True
        new = [c for c in map(chr, np.flatnonzero(seen).tolist()) if _is_new(c, self._normalizes)]
        found = {i for i, length in enumerate(map(len, texts)) if length > _LONGEST_TEXT}
        for pattern in filter(None, [_any_of(new), self._misread[special]]):
            found.update(i for i, match in enumerate(map(pattern.search, texts)) if match)
        return sorted(found)


def from_ranks(rank_file: bytes, pattern: str, controls: Collection[str]) -> BulkCounter | None:
    def load() -> Any:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "ranks")
            path.write_bytes(rank_file)
            return gigatoken.Tokenizer.from_tiktoken(path, _SCHEMES[pattern], {}).backend

    if pattern not in _SCHEMES:
        return None
    return _if_it_loads(load, {False: (), True: controls}, normalizes=False)


def from_json(
    to_json: Callable[[], str], controls: Collection[str], normalizes: bool
) -> BulkCounter | None:
    def load() -> Any:
        return gigatoken.Tokenizer.from_json(to_json()).backend

    return _if_it_loads(load, {False: controls, True: controls}, normalizes)


def _if_it_loads(
    load: Callable[[], Any], misread: dict[bool, Collection[str]], normalizes: bool
) -> BulkCounter | None:
    try:
        return BulkCounter(load, misread, normalizes)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # it refuses some vocabularies, such as p50k_base's, and may panic
        return None


def _any_of(strings: Collection[str]) -> re.Pattern[str] | None:
    return re.compile("|".join(map(re.escape, sorted(strings)))) if strings else None


@cache
def _is_new(character: str, normalizes: bool) -> bool:
    """The libraries all know Unicode 16, but for the reference's NFC, whose marks are older."""
    category = unicodedata.category(character)
    if unicodedata.ucd_3_2_0.category(character) not in ("Cn", "Cs"):
        return False
    is_unchecked = int(unicodedata.unidata_version.split(".")[0]) > 16
    return is_unchecked or category in ("Cn", "Cs") or (normalizes and category[0] == "M")
