"""The one rule for which tokenizers need the fewest tokens for a text."""

from collections.abc import Sequence
from typing import NamedTuple

from tokenprism.figure import Certainty, Figure

MOST_UNKNOWN = 0.001
"""A tokenizer that turns more of a text than this into [UNK] only looks cheap."""


class Contender(NamedTuple):
    figure: Figure
    unknown_share: float = 0.0
    borrowed: bool = False
    """Whether it was counted with another model's tokenizer, as the gpt-6 line is."""

    @property
    def can_win(self) -> bool:
        is_close = self.figure.certainty <= Certainty.ESTIMATE and not self.borrowed
        return is_close and self.figure.tokens > 0 and self.unknown_share <= MOST_UNKNOWN


def fewest(contenders: Sequence[Contender]) -> list[int]:
    """The places in the list of those that need the fewest tokens; none if none can win.

    >>> fewest([Contender(Figure(9)), Contender(Figure(2), 0.5), Contender(Figure(9))])
    [0, 2]
    """
    counts = {at: one.figure.tokens for at, one in enumerate(contenders) if one.can_win}
    least = min(counts.values(), default=0)
    return [at for at, tokens in counts.items() if tokens == least]
