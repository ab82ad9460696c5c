"""Unigram: every piece has a score, and the cut whose scores add up highest wins.

A score is the logarithm of the piece's probability, so it is negative, and each extra piece costs.
"""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Cut:
    """One way to cut a word."""

    pieces: tuple[str, ...] = ()
    scores: tuple[float, ...] = ()
    total: float = 0.0


def best_cuts(word: str, find_score: Callable[[str], float | None], keep: int) -> list[Cut]:
    """The `keep` best cuts of a word, best first (the Viterbi algorithm).

    >>> scores = {"c": -5.0, "at": -3.0, "cat": -6.0}
    >>> [(cut.pieces, cut.total) for cut in best_cuts("cat", scores.get, keep=2)]
    [(('cat',), -6.0), (('c', 'at'), -8.0)]
    """
    # A best cut of word[:end] is a best cut of some shorter start, plus one last piece.
    best = [[Cut()]]
    for end in range(1, len(word) + 1):
        cuts = [
            Cut((*cut.pieces, word[start:end]), (*cut.scores, score), cut.total + score)
            for start in range(end)
            if (score := find_score(word[start:end])) is not None
            for cut in best[start]
        ]
        best.append(sorted(cuts, key=lambda cut: -cut.total)[:keep])
    return best[-1]
