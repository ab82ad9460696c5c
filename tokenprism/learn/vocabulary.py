"""Browse a vocabulary: search it, find its longest tokens, and count its scripts."""

import re
from collections import Counter
from dataclasses import dataclass
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from tokenprism.learn.scripts import KINDS, SPECIAL, kind_of
from tokenprism.learn.wording import marked_bytes
from tokenprism.text import repair_surrogates
from tokenprism.tokenizers.base import Tokenizer

SHOWN = 60
_SIGNS = str.maketrans("▁Ġ·␣Ċ↵→", "    \n\n\t")
_BYTE = re.compile("(?:‹|<0x)([0-9A-F]{2})(?:›|>)".encode(), re.IGNORECASE)
_ID = re.compile(r"#?([0-9]{1,10}|[0-9]{1,3}(?:[, ][0-9]{3}){1,2})")


@dataclass(frozen=True)
class Found:
    """The first `SHOWN` of `total` tokens."""

    ids: tuple[int, ...]
    total: int


@dataclass(frozen=True)
class Share:
    kind: str
    tokens: int
    fraction: float


class Vocabulary:
    """A tokenizer's tokens, shortest first, in a form that is quick to search."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokens = tokenizer.vocabulary()
        texts = {
            token: marked_bytes(data, tokenizer.spelling(token)).decode(errors="surrogateescape")
            for token, data in tokens.items()
        }
        ids = sorted(texts, key=lambda token: (len(texts[token]), token))
        kinds = [SPECIAL if t in tokenizer.special_ids else kind_of(tokens[t]) for t in ids]
        self.size = len(ids)
        self.shares = tuple(Share(k, n, n / len(ids)) for k, n in Counter(kinds).most_common())
        self._ids = np.array(ids, np.int64)
        self._kinds = np.array([KINDS.index(kind) for kind in kinds], np.uint8)
        # One long array of code points, with the place in `ids` that each belongs to.
        folded = [texts[token].casefold() for token in ids]
        self._letters = _code_points("".join(folded))
        self._owners = np.arange(len(ids), dtype=np.int32).repeat([len(text) for text in folded])

    def search(self, query: str, kind: str | None = None, longest_first: bool = False) -> Found:
        """The tokens that hold `query` in any letter case, as typed or as tokens are drawn."""
        query = repair_surrogates(query)
        wanted = self._holding(query.casefold())
        if (meant := _undrawn(query)) != query:
            wanted |= self._holding(meant.casefold())
        if kind is not None:
            wanted &= self._kinds == KINDS.index(kind)
        ids = self._ids[wanted][:: -1 if longest_first else 1]
        return Found(tuple(ids[:SHOWN].tolist()), len(ids))

    def _holding(self, query: str) -> np.typing.NDArray[np.bool_]:
        if not query:
            return np.ones(self.size, np.bool_)
        letters, wanted = self._letters, _code_points(query)
        starts = np.flatnonzero(letters[: max(0, len(letters) - len(wanted) + 1)] == wanted[0])
        for offset in range(1, len(wanted)):
            if not len(starts):
                break
            starts = starts[letters[starts + offset] == wanted[offset]]
        owners = self._owners[starts]
        holding = np.zeros(self.size, np.bool_)
        holding[owners[owners == self._owners[starts + len(wanted) - 1]]] = True
        return holding


@cached(WeakKeyDictionary(), key=lambda tokenizer: tokenizer, lock=Lock())
def vocabulary_of(tokenizer: Tokenizer) -> Vocabulary:
    """
    >>> vocabulary_of(load("llama3")).search(" strawberry").ids
    (73700, 89077)
    """
    return Vocabulary(tokenizer)


def id_in(query: str) -> int | None:
    """The ID that a search may stand for: "2579", "#2579" or "2,579"."""
    found = _ID.fullmatch(query.strip())
    return int(re.sub("[, ]", "", found[1])) if found else None


def _undrawn(query: str) -> str:
    """The text behind the signs for spaces, line ends, tabs and single bytes."""
    data = _BYTE.sub(lambda byte: bytes.fromhex(byte[1].decode()), query.translate(_SIGNS).encode())
    return data.decode(errors="surrogateescape")


def _code_points(text: str) -> np.typing.NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
