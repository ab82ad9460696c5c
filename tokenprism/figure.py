"""A number of tokens with how far it can be trusted, and the one way to write it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum


class Certainty(IntEnum):
    """Ordered, so that a sum is as certain as the least certain of its parts."""

    EXACT = 0
    ESTIMATE = 1
    ROUGH = 2
    """An estimate that may be far out, so it never shows that a limit is met."""
    AT_LEAST = 3

    def mark(self, written: str) -> str:
        """Put the sign before a number, a ratio or a price.

        >>> Certainty.AT_LEAST.mark("$0.02")
        '≥ $0.02'
        """
        return ("", "≈ ", "≈ ", "≥ ")[self] + written


@dataclass(frozen=True)
class Figure:
    """
    >>> print(Figure(4712), Figure(4712, Certainty.ESTIMATE, ("The framing is unpublished.",)))
    4,712 ≈ 4,712
    """

    tokens: int
    certainty: Certainty = Certainty.EXACT
    reasons: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.certainty.mark(f"{self.tokens:,}")

    def __add__(self, other: Figure) -> Figure:
        return Figure(
            self.tokens + other.tokens,
            max(self.certainty, other.certainty),
            tuple(dict.fromkeys(self.reasons + other.reasons)),
        )

    @property
    def exact(self) -> bool:
        return self.certainty is Certainty.EXACT

    @property
    def at_least(self) -> bool:
        return self.certainty is Certainty.AT_LEAST

    def within(self, limit: int | None) -> bool | None:
        """Whether it is within the limit; None where that is not known."""
        if limit is None:
            return None
        if self.tokens > limit:
            return False
        return True if self.certainty <= Certainty.ESTIMATE else None
