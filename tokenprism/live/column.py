"""One tokenizer's view of a text that is being edited.

The text is held as blocks between safe cuts. Each block has its count, so an edit costs the
blocks that it touches; only the blocks in the window have their tokens.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from tokenprism.live.document import Unchanged
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.cuts import REACH, find_cuts
from tokenprism.tokenizers.tokenization import Tokenization, join

_COARSE = 16_000
_FINE = 400


class Block(NamedTuple):
    length: int
    tokens: int
    unknown: int
    detail: Tokenization | None


class Window(NamedTuple):
    tokens: Tokenization
    offset: int
    """Where `tokens.text` starts in the whole text."""


@dataclass(frozen=True)
class Column:
    tokenizer: Tokenizer
    special: bool = False
    context: int | None = None
    """If given, the column also finds where this many tokens end."""
    text: str = ""
    blocks: list[Block] = field(default_factory=list)
    cut_at: int | None = None

    @cached_property
    def count(self) -> int:
        return sum(block.tokens for block in self.blocks)

    @cached_property
    def unknown(self) -> int:
        return sum(block.unknown for block in self.blocks) if self._has_unknown else 0

    @property
    def weight(self) -> int:
        """Roughly the bytes held, the text aside."""
        return sum(
            200 + (24 * b.tokens + 4 * b.length) * (b.detail is not None) for b in self.blocks
        )

    def work(self, text: str, unchanged: Unchanged | None, start: int, stop: int) -> int:
        """At most how many characters `updated` would tokenize."""
        low, high = self._in_window(start, stop)
        unseen = sum(block.length for block in self.blocks[low:high] if block.detail is None)
        if unchanged is None:
            return unseen
        low, high = self._touched(unchanged)
        return unseen + self._edges[high] - self._edges[low] + len(text) - len(self.text)

    def updated(self, text: str, unchanged: Unchanged | None, start: int, stop: int) -> "Column":
        """The column for `text`, with tokens for text[start:stop]."""
        column = self
        if unchanged is not None:
            low, high = self._touched(unchanged)
            end = self._edges[high] + len(text) - len(self.text)
            fresh = self._measure(text, self._edges[low], end, start, stop)
            column = replace(self, text=text, blocks=self.blocks[:low] + fresh + self.blocks[high:])
        windows = [(start, stop)]
        column = column._detailed(start, stop)
        if self.context is not None:
            column = column._with_cut(self.context)
            windows += [(column.cut_at, column.cut_at + 1)] if column.cut_at is not None else []
        return column._pruned(windows)

    def window(self, start: int, stop: int, added: bool) -> Window:
        low, high = self._in_window(start, stop)
        parts = [block.detail for block in self.blocks[low:high] if block.detail is not None]
        tokens = join(
            parts, added_before=added and low == 0, added_after=added and high == len(self.blocks)
        )
        return Window(tokens, self._edges[low])

    @cached_property
    def _edges(self) -> list[int]:
        return list(accumulate([block.length for block in self.blocks], initial=0))

    @property
    def _has_unknown(self) -> bool:
        return self.tokenizer.unknown_id is not None

    def _touched(self, unchanged: Unchanged) -> tuple[int, int]:
        """The blocks between the nearest cuts that the edits cannot have undone."""
        low = max(bisect_left(self._edges, unchanged.head) - 1, 0)
        high = bisect_left(self._edges, len(self.text) - unchanged.tail + REACH)
        return low, min(high, len(self.blocks))

    def _in_window(self, start: int, stop: int) -> tuple[int, int]:
        low = max(min(bisect_right(self._edges, start), len(self.blocks)) - 1, 0)
        return low, min(max(bisect_left(self._edges, stop), low + 1), len(self.blocks))

    def _measure(self, text: str, begin: int, end: int, start: int, stop: int) -> list[Block]:
        """Blocks for text[begin:end]: small ones with their tokens in the window, large outside."""
        rule = self.tokenizer.cut_rule(self.special)
        blocks = []
        for left, right in pairwise(find_cuts(rule, text, _COARSE, begin, end)):
            edges = [left, right]
            if left <= stop and right >= start:
                fine = find_cuts(rule, text, _FINE, left, right)
                near = fine[max(bisect_right(fine, start) - 1, 0) : bisect_left(fine, stop) + 1]
                edges = sorted({left, *near, right}) if right > left else edges
            for a, b in pairwise(edges):
                blocks.append(self._block(text[a:b], a > 0, (a < stop and b > start) or not text))
        return blocks

    def _block(self, text: str, continued: bool, in_window: bool) -> Block:
        tokenizer = self.tokenizer
        if in_window:
            tokens = tokenizer.tokenize_block(text, self.special, continued)
            unknown = tokens.ids.count(tokenizer.unknown_id or 0) if self._has_unknown else 0
            return Block(len(text), len(tokens), unknown, tokens)
        if tokenizer.unknown_id is None:
            return Block(len(text), tokenizer.count_block(text, self.special, continued), 0, None)
        ids = tokenizer.encode_block(text, self.special, continued)
        return Block(len(text), len(ids), ids.count(tokenizer.unknown_id), None)

    def _detailed(self, start: int, stop: int) -> "Column":
        low, high = self._in_window(start, stop)
        if all(block.detail is not None for block in self.blocks[low:high]):
            return self
        blocks = self.blocks[:low]
        for index, block in enumerate(self.blocks[low:high], low):
            begin, end = self._edges[index : index + 2]
            done = block.detail is not None
            blocks += [block] if done else self._measure(self.text, begin, end, start, stop)
        return replace(self, blocks=blocks + self.blocks[high:])

    def _with_cut(self, context: int) -> "Column":
        if self.count <= context:
            return replace(self, cut_at=None)
        before = list(accumulate([block.tokens for block in self.blocks], initial=0))
        index = bisect_right(before, context) - 1
        begin, end = self._edges[index : index + 2]
        tokens = self.blocks[index].detail
        if tokens is None:
            return self._detailed(begin, end)._with_cut(context)
        return replace(self, cut_at=begin + int(tokens.starts[context - before[index]]))

    def _pruned(self, windows: list[tuple[int, int]]) -> "Column":
        kept = {index for window in windows for index in range(*self._in_window(*window))}
        stale = [i for i, b in enumerate(self.blocks) if b.detail is not None and i not in kept]
        if not stale:
            return self
        blocks = self.blocks.copy()
        for index in stale:
            blocks[index] = blocks[index]._replace(detail=None)
        return replace(self, blocks=blocks)
