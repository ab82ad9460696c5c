"""Match the tools, messages or sections of one version of a prompt with those of another."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

Item = TypeVar("Item")


def paired(
    old: Sequence[Item], new: Sequence[Item], *likenesses: Callable[[Item], Hashable]
) -> Iterator[tuple[Item | None, Item | None]]:
    """Pairs in order, with None for what was added or removed. The strictest likeness comes first.

    >>> list(paired(["tide", "ferry"], ["fare"], str, lambda word: word[0]))
    [('tide', None), ('ferry', 'fare')]
    """
    if not (old and new and likenesses):
        yield from ((item, None) for item in old)
        yield from ((None, item) for item in new)
        return
    like, *looser = likenesses
    # The matcher is quadratic among equal items, and most edits touch only a few.
    head, tail, most = 0, 0, min(len(old), len(new))
    while head < most and like(old[head]) == like(new[head]):
        head += 1
    while head + tail < most and like(old[-1 - tail]) == like(new[-1 - tail]):
        tail += 1
    yield from zip(old[:head], new[:head], strict=True)
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = SequenceMatcher(None, [*map(like, before)], [*map(like, after)])
    for tag, a, b, c, d in matcher.get_opcodes():
        if tag == "equal":
            yield from zip(before[a:b], after[c:d], strict=True)
        else:
            yield from paired(before[a:b], after[c:d], *looser)
    yield from zip(old[len(old) - tail :], new[len(new) - tail :], strict=True)
