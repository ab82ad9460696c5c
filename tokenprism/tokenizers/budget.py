"""Trim a text to a number of tokens, or split it into chunks of that size.

The tokens of the whole text only suggest where to cut. A piece can tokenize differently
on its own, so every piece is counted again before it is returned.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import regex

from tokenprism.errors import TokenprismError
from tokenprism.text import repair_surrogates

if TYPE_CHECKING:
    from tokenprism.tokenizers.base import Tokenizer

# Overlap repeats text: 999 of 1,000 tokens would return it a thousand times over.
MAX_REPEATED_CHARACTERS = 100_000_000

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


def trim(tokenizer: Tokenizer, text: str, max_tokens: int) -> str:
    """Return the start of `text`, up to the last whole character within `max_tokens`."""
    if max_tokens < 0:
        raise BudgetError(f"Cannot trim to {max_tokens} tokens: the budget must be 0 or more.")
    text = repair_surrogates(text)
    # Read only as far as needed, with a margin so that the tokens at the cut are settled.
    reach = 8 * max_tokens + 1000
    while (cutter := _Cutter(tokenizer, text[:reach])).size <= max_tokens + 100:
        if reach >= len(text):
            break
        reach *= 4
    chunk = cutter.take(0, 0, max_tokens, prefer_breaks_after=None)
    return chunk.text if chunk else ""


def split(tokenizer: Tokenizer, text: str, max_tokens: int, overlap: int = 0) -> list[str]:
    """Return chunks of at most `max_tokens`, each repeating at most `overlap` of the last."""
    return [chunk.text for chunk in chunks(tokenizer, text, max_tokens, overlap)]


def chunks(tokenizer: Tokenizer, text: str, max_tokens: int, overlap: int = 0) -> list[Chunk]:
    """Like `split`, with each chunk's place and count."""
    _check_sizes(max_tokens, overlap)
    cutter = _Cutter(tokenizer, repair_surrogates(text))
    repeats = overlap / (max_tokens - overlap)
    if cutter.size > max_tokens and repeats > 1 and repeats * len(text) > MAX_REPEATED_CHARACTERS:
        raise BudgetError(
            f"An overlap of {overlap:,} in chunks of {max_tokens:,} would repeat this text "
            f"about {repeats:,.0f} times. Choose a smaller overlap."
        )
    found: list[Chunk] = []
    start = done = 0
    while done < len(cutter.text):
        chunk = (
            cutter.take(start, done, max_tokens, prefer_breaks_after=overlap)
            or cutter.take(done, done, max_tokens, prefer_breaks_after=0)
            or cutter.take_one_character(done, max_tokens)
        )
        found.append(chunk)
        done = chunk.end
        start = cutter.overlap_start(chunk, overlap)
    return found


def _check_sizes(max_tokens: int, overlap: int) -> None:
    if max_tokens < 1:
        raise BudgetError(f"Cannot split into chunks of {max_tokens} tokens: the least is 1.")
    if not 0 <= overlap < max_tokens:
        raise BudgetError(
            f"The overlap ({overlap:,}) must be 0 or more, and less than the chunk size "
            f"({max_tokens:,})."
        )


class _Cutter:
    """One text, and where its tokens start."""

    def __init__(self, tokenizer: Tokenizer, text: str) -> None:
        self.tokenizer = tokenizer
        self.text = text
        self.starts = tokenizer.tokenize(text).starts
        self.size = len(self.starts)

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
            f"Character {start + 1:,} ({chunk.text!r}, U+{ord(chunk.text):04X}) needs "
            f"{chunk.tokens} tokens in {self.tokenizer.name}, more than the chunk size of {budget}."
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
        return Chunk(piece, start, end, self.tokenizer.count(piece))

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
