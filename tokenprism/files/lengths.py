"""How long a data set's rows are, in memory that does not grow with their number."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate


@dataclass(frozen=True)
class Lengths:
    """
    >>> lengths = Lengths(Counter([3, 5, 5, 40]))
    >>> lengths.percentile(50), lengths.over(4), lengths.cut(4)
    (5, 3, 38)
    """

    rows_of: Counter[int] = field(default_factory=Counter)
    """How many rows have each length."""

    @property
    def rows(self) -> int:
        return self.rows_of.total()

    @property
    def longest(self) -> int:
        return max(self.rows_of, default=0)

    def percentile(self, percent: int) -> int:
        """The shortest length that this share of the rows is within."""
        lengths = sorted(self.rows_of)
        within = list(accumulate(100 * self.rows_of[length] for length in lengths))
        return lengths[bisect_left(within, percent * self.rows)] if lengths else 0

    def over(self, limit: int) -> int:
        return sum(rows for length, rows in self.rows_of.items() if length > limit)

    def cut(self, limit: int) -> int:
        """The tokens lost if every row were cut to the limit."""
        return sum(max(length - limit, 0) * rows for length, rows in self.rows_of.items())
