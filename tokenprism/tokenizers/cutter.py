"""Where one chunk of a text should end: within a budget, at a natural break."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import regex

from tokenprism.errors import TokenprismError
from tokenprism.tokenizers.tokenization import Tokenization, join

if TYPE_CHECKING:
    from tokenprism.tokenizers.base import Tokenizer

# Best first. Each is searched backwards, and the cut goes at the end of the match.
_BREAKS = [
    regex.compile(f"(?r){pattern}")
    for pattern in (
        r"\n\r?\n",
        r"[.!?…؟।۔።][\"'”’»)]?(?:\r?\n|(?= ))|[。！？][」』”）]?",
        r"\n",
        r"\S(?=[ \t])",
    )
]
_WORD_START = regex.compile(r"(?<=\n)|(?<=\S)(?=[ \t])")
_CLUSTER = regex.compile(r"\X")
_LONGEST_CLUSTER = 64
_FLAG_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F200)))


class BudgetError(TokenprismError):
    """The text cannot be cut to this budget."""


@dataclass(frozen=True)
class Chunk:
    """A piece of a text, where it starts and ends in that text, and its own count."""

    text: str
    start: int
    end: int
    tokens: int

    def record(self, number: int) -> dict[str, object]:
        place = {"start": self.start, "end": self.end}
        return {"chunk": number, "tokens": self.tokens, **place, "text": self.text}


class Cutter:
    """A stretch of a text, and where its tokens start."""

    def __init__(self, tokenizer: Tokenizer, continued: bool) -> None:
        self.tokenizer = tokenizer
        self.continued = continued
        """Whether its pieces are counted as the end of a longer text, not each on its own."""
        self.text = ""
        self.starts = np.zeros(0, np.int64)
        self.forgotten = 0

    @property
    def size(self) -> int:
        return len(self.starts)

    def read(self, blocks: Iterator[Tokenization], place: int, tokens: int) -> None:
        """Take blocks until it holds this many tokens after `place`, or there are no more."""
        wanted, taken = tokens - (self.size - self._token_at(place)), []
        while wanted > 0 and (block := next(blocks, None)) is not None:
            taken.append(block)
            wanted -= len(block)
        if taken:
            self.extend(taken)

    def extend(self, blocks: list[Tokenization]) -> None:
        more = join(blocks)
        self.starts = np.concatenate([self.starts, more.starts + len(self.text)])
        self.text += more.text

    def forget(self, characters: int) -> None:
        self.starts = self.starts[self._token_at(characters) :] - characters
        self.text = self.text[characters:]
        self.forgotten += characters

    def take(
        self, start: int, done: int, budget: int, prefer_breaks_after: int | None
    ) -> Chunk | None:
        """The chunk from `start` that fits and reaches past `done`, if there is one."""
        first = self._token_at(start)
        stop = first + budget
        while stop >= first:
            end = self._place_of(stop)
            if prefer_breaks_after is not None and done < end < len(self.text):
                new = max(done, self._place_of(first + prefer_breaks_after))
                end = self._best_break(new + (end - new) // 3, end)
            end = self._cluster_start(start, end)
            if end <= done:
                break
            chunk = self._chunk(start, end)
            if chunk.tokens <= budget:
                return chunk
            stop = min(stop, self._token_at(end)) - 1
        return None

    def take_one_character(self, start: int, budget: int) -> Chunk:
        """The last resort: one cluster, or one code point of a cluster that is too large."""
        cluster = _CLUSTER.match(self.text, start, start + _LONGEST_CLUSTER)
        for end in range(cluster.end() if cluster else start + 1, start, -1):
            if (chunk := self._chunk(start, end)).tokens <= budget:
                return chunk
        raise BudgetError(
            f"Character {self.forgotten + start + 1:,} ({chunk.text!r}, U+{ord(chunk.text):04X})"
            f" needs {chunk.tokens} tokens in {self.tokenizer.name}, more than the chunk size"
            f" of {budget}."
        )

    def overlap_start(self, chunk: Chunk, overlap: int) -> int:
        """Where the next chunk starts: at a word if there is one, within `overlap` tokens."""
        if not overlap:
            return chunk.end
        stop = self._token_at(chunk.end)
        for token in range(max(stop - overlap, self._token_at(chunk.start) + 1), stop):
            start = self._place_of(token)
            word = _WORD_START.search(self.text, start, (start + chunk.end) // 2 + 1)
            start = self._cluster_start(chunk.start, word.start() if word else start)
            if start > chunk.start and self._chunk(start, chunk.end).tokens <= overlap:
                return start
        return chunk.end

    def _chunk(self, start: int, end: int) -> Chunk:
        piece = self.text[start:end]
        return Chunk(piece, start, end, self._count(piece))

    def _count(self, piece: str) -> int:
        if self.continued:
            return self.tokenizer.count_block(piece, False, continued=True)
        return self.tokenizer.count(piece)

    def _token_at(self, place: int) -> int:
        return int(self.starts.searchsorted(place))

    def _place_of(self, token: int) -> int:
        return int(self.starts[token]) if token < self.size else len(self.text)

    def _best_break(self, earliest: int, latest: int) -> int:
        for pattern in _BREAKS:
            # One character more, for the patterns that look ahead.
            for match in pattern.finditer(self.text, earliest, latest + 1):
                if match.end() <= latest:
                    return match.end()
        return latest

    def _cluster_start(self, start: int, place: int) -> int:
        """Move a cut back out of an emoji sequence, a flag, a CRLF or an accented letter."""
        text = self.text
        if not start < place < len(text):
            return place
        if text[place] in _FLAG_LETTERS:
            before = text[start:place]
            return place - (len(before) - len(before.rstrip(_FLAG_LETTERS))) % 2
        if text[place].isascii() and text[place - 1] != "\r":
            return place
        window = text[max(start, place - _LONGEST_CLUSTER) : place + 1]
        cluster: str = _CLUSTER.findall(window)[-1]
        return place + 1 - len(cluster) if len(cluster) <= _LONGEST_CLUSTER else place
