"""Byte-pair encoding, one merge at a time.

A BPE tokenizer is a ranked list of merges, each of which says "these two tokens, side by side,
become that one". Training found the most frequent pair first, so a low rank means a common pair.
To encode a word, start with its smallest tokens and replay the list: merge the pair of neighbours
with the lowest rank, and repeat until no pair is on the list.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tokenprism.tokenizers.stages import FindMerge, Merge


@dataclass(frozen=True)
class WordState:
    """A word on its way. Pair `i` is `tokens[i]` with `tokens[i + 1]`."""

    tokens: tuple[int, ...]
    merges: tuple[Merge | None, ...]  # what the list offers for each pair
    best: int | None  # the pair that merges next; None when the word is finished


def merge_steps(smallest_tokens: Sequence[int], find_merge: FindMerge) -> Iterator[WordState]:
    """Yield every state of a word, from its smallest tokens to its final ones.

    >>> merges = {(2, 3): Merge(rank=0, token=4), (1, 2): Merge(rank=1, token=5)}
    >>> [step.tokens for step in merge_steps([1, 2, 3], lambda *pair: merges.get(pair))]
    [(1, 2, 3), (1, 4)]
    """
    tokens = tuple(smallest_tokens)
    while True:
        merges = tuple(find_merge(left, right) for left, right in pairwise(tokens))
        offers = [(merge.rank, pair, merge.token) for pair, merge in enumerate(merges) if merge]
        if not offers:
            yield WordState(tokens, merges, best=None)
            return
        _, best, merged = min(offers)  # the lowest rank; of equals, the leftmost
        yield WordState(tokens, merges, best)
        tokens = (*tokens[:best], merged, *tokens[best + 2 :])
