"""Count an edited text by tokenizing again only the blocks that the edits touch."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate, pairwise

from tokenprism.prompts.changes import Edit, apply_edits
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.cuts import REACH, find_cuts

_BLOCK_CHARACTERS = 200


class CountedText:
    """A text with the number of tokens before each of its safe cuts."""

    def __init__(self, tokenizer: Tokenizer, text: str) -> None:
        self._tokenizer, self._text = tokenizer, text
        self._cuts = find_cuts(tokenizer.cut_rule(special=False), text, _BLOCK_CHARACTERS)
        sizes = (self._count(text[start:end], start) for start, end in pairwise(self._cuts))
        self._before = list(accumulate(sizes, initial=0))
        self.tokens = self._before[-1]

    def tokens_after(self, edits: Iterable[Edit]) -> int:
        tokens = self.tokens
        for first, last, group in self._touched(edits):
            start, end = self._cuts[first], self._cuts[last]
            moved = ((at - start, to - start, new) for at, to, new in group)
            tokens += self._count(apply_edits(self._text[start:end], moved), start)
            tokens -= self._before[last] - self._before[first]
        return tokens

    def _touched(self, edits: Iterable[Edit]) -> list[tuple[int, int, list[Edit]]]:
        """The edits in groups, each between two cuts that no edit is near enough to undo."""
        cuts = self._cuts
        groups: list[tuple[int, int, list[Edit]]] = []
        for edit in edits:
            if groups and edit.end + REACH <= cuts[groups[-1][1]]:
                groups[-1][2].append(edit)
                continue
            first = max(bisect_right(cuts, edit.start - REACH) - 1, 0)
            last = min(bisect_left(cuts, edit.end + REACH), len(cuts) - 1)
            group: list[Edit] = []
            if groups and first < groups[-1][1]:
                first, _, group = groups.pop()
            group.append(edit)
            groups.append((first, last, group))
        return groups

    def _count(self, block: str, start: int) -> int:
        return self._tokenizer.count_block(block, special=False, continued=start > 0)
