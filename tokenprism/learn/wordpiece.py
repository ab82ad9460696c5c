"""WordPiece: take the longest start of the word that is a token, then go on with the rest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Bite:
    """One search: the spellings that were not tokens, longest first, and the one that was."""

    misses: tuple[str, ...]
    token: int | None  # None when not even one character fits: the whole word is then unknown


def bites(word: str, find_token: Callable[[str], int | None], mark: str = "##") -> Iterator[Bite]:
    """Yield the searches that cut a word. `mark` starts the tokens that continue a word.

    >>> list(bites("cats", {"cat": 7, "##s": 8}.get))
    [Bite(misses=('cats',), token=7), Bite(misses=(), token=8)]
    """
    start = 0
    while start < len(word):
        misses: list[str] = []
        for end in range(len(word), start, -1):
            spelling = (mark if start else "") + word[start:end]
            token = find_token(spelling)
            if token is not None:
                break
            misses.append(spelling)
        yield Bite(tuple(misses), token)
        if token is None:
            return
        start = end
