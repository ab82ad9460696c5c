"""One tokenizer's view of a text that is being edited.

The text is held as blocks between safe cuts. Each block has its count, so an edit costs the
blocks that it touches; only the blocks in the window have their tokens.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from tokenprism.live.edited_text import Unchanged
from tokenprism.live.stoppable import Stoppable
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.cuts import REACH, find_cuts
from tokenprism.tokenizers.tokenization import Integers, Tokenization, join

_FINE = 400


@dataclass(slots=True)
class CountedBlock:
    length: int
    tokens: int
    unknown: int
    detail: Tokenization | None
    starts: Integers | None = None
    """Where its tokens start, once `tokens_before` has needed that."""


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
    blocks: list[CountedBlock] = field(default_factory=list)
    cut_at: int | None = None
    block_size: int = 16_000
    """Characters in a block outside the window."""
    work: Stoppable = field(default_factory=Stoppable)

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

    def characters_to_do(
        self, text: str, unchanged: Unchanged | None, start: int, stop: int
    ) -> int:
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
        column = column._detailed(start, stop)._pruned(start, stop)
        return column if self.context is None else column._with_cut(self.context)

    def window(self, start: int, stop: int, added: bool) -> Window:
        low, high = self._in_window(start, stop)
        parts = [block.detail for block in self.blocks[low:high] if block.detail is not None]
        tokens = join(
            parts, added_before=added and low == 0, added_after=added and high == len(self.blocks)
        )
        return Window(tokens, self._edges[low])

    def peek(self, text: str, start: int, stop: int, added: bool) -> Window:
        """The window of any text, at the cost of that part alone if it has cuts near by."""
        first, last = max(start - 3 * _FINE // 2, 0), min(stop + 2 * _FINE, len(text))
        cuts = find_cuts(self.tokenizer.cut_rule(self.special), text, _FINE // 2, first, last)[1:-1]
        begin = max((cut for cut in cuts if cut <= start), default=0)
        end = min((cut for cut in cuts if cut >= stop), default=len(text))
        tokens = self.tokenizer.tokenize_block(text[begin:end], self.special, begin > 0)
        before, after = added and begin == 0, added and end == len(text)
        return Window(join([tokens], added_before=before, added_after=after), begin)

    def tokens_before(self, offsets: Iterable[int]) -> list[int]:
        """For each offset, how many tokens start before it."""
        found = []
        for offset in offsets:
            index = bisect_right(self._edges, offset) - 1
            inside = offset - self._edges[index]
            more = inside and index < len(self.blocks) and self._starts(index).searchsorted(inside)
            found.append(self._before[index] + int(more))
        return found

    def _starts(self, index: int) -> Integers:
        block = self.blocks[index]
        if block.starts is None:
            text = self.text[self._edges[index] : self._edges[index + 1]]
            tokens = block.detail or self.work.tokenize(
                self.tokenizer, text, self.special, index > 0
            )
            block.starts = tokens.starts
        return block.starts

    @cached_property
    def _before(self) -> list[int]:
        return list(accumulate([block.tokens for block in self.blocks], initial=0))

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

    def _measure(
        self, text: str, begin: int, end: int, start: int, stop: int
    ) -> list[CountedBlock]:
        """Blocks for text[begin:end]: small ones with their tokens in the window, large outside."""
        rule = self.tokenizer.cut_rule(self.special)
        blocks = []
        for left, right in pairwise(find_cuts(rule, text, self.block_size, begin, end)):
            edges = [left, right]
            if left <= stop and right >= start:
                fine = self._fine_cuts(text, left, right, start, stop)
                near = fine[max(bisect_right(fine, start) - 1, 0) : bisect_left(fine, stop) + 1]
                edges = sorted({left, *near, right}) if right > left else edges
            for a, b in pairwise(edges):
                blocks.append(self._block(text[a:b], a > 0, (a < stop and b > start) or not text))
        return blocks

    def _fine_cuts(self, text: str, left: int, right: int, start: int, stop: int) -> list[int]:
        # A block with no cut can be the whole text, and searching all of it would take long.
        first, last = max(left, start - self.block_size), min(right, stop + self.block_size)
        cuts = find_cuts(self.tokenizer.cut_rule(self.special), text, _FINE, first, last)
        return [left, *cuts[1:-1], right]

    def _block(self, text: str, continued: bool, in_window: bool) -> CountedBlock:
        tokenizer = self.tokenizer
        self.work.check()
        if in_window or self.work.is_long(text):
            tokens = self.work.tokenize(tokenizer, text, self.special, continued)
            lost = (tokens.id_array == tokenizer.unknown_id).sum() if self._has_unknown else 0
            return CountedBlock(len(text), len(tokens), int(lost), tokens)
        if tokenizer.unknown_id is None:
            return CountedBlock(
                len(text), tokenizer.count_block(text, self.special, continued), 0, None
            )
        ids = tokenizer.encode_block(text, self.special, continued)
        return CountedBlock(len(text), len(ids), ids.count(tokenizer.unknown_id), None)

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
        # What the model adds to every text takes up some of its context.
        context -= self.tokenizer.added_count(True)
        if self.count <= context:
            return replace(self, cut_at=None)
        index = bisect_right(self._before, context) - 1
        inside = self._starts(index)[context - self._before[index]]
        return replace(self, cut_at=self._edges[index] + int(inside))

    def _pruned(self, start: int, stop: int) -> "Column":
        kept = range(*self._in_window(start, stop))
        stale = [i for i, b in enumerate(self.blocks) if b.detail is not None and i not in kept]
        if not stale:
            return self
        blocks = self.blocks.copy()
        for index in stale:
            blocks[index] = replace(blocks[index], detail=None)
        return replace(self, blocks=blocks)
