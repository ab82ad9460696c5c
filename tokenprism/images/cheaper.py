"""Tokens against size, for one shape of picture, and the sizes or frame rates that save some."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from tokenprism.images.catalog import find_model
from tokenprism.images.counting import count_image
from tokenprism.images.counts import RefusedError, Size
from tokenprism.images.quotes import Quote, Settings, quote

LONGEST_SIDE_TRIED = 16_384
_FEW_FALLS = 20
SAMPLINGS: dict[str, float | None] = {
    "Maker's default": None,
    "Every frame": 1000.0,
    **{f"{rate} a second": rate for rate in (10, 5, 2, 1)},
    **{f"1 in {seconds} seconds": 1 / seconds for seconds in (2, 5, 10, 30, 60)},
}


@dataclass(frozen=True, slots=True)
class Step:
    """A run of sizes with one count: longer sides from `start` up to that of `size`."""

    start: int
    size: Size
    tokens: int | None  # None where the model refuses
    estimate: str | None


@dataclass(frozen=True)
class Staircase:
    steps: tuple[Step, ...]  # from one pixel up to the picture's own size

    @property
    def tokens(self) -> int | None:
        """The count at the picture's own size."""
        return self.steps[-1].tokens

    @property
    def zigzags(self) -> bool:
        """Whether the count often falls as the size grows, through the rounding of a side."""
        counts = [step.tokens for step in self.steps if step.tokens]
        return sum(after < before for before, after in pairwise(counts)) > _FEW_FALLS

    def cheaper(self) -> list[Step]:
        """The largest size at each lower count, dearest first. No larger size costs as little."""
        found = []
        lowest = self.tokens
        for step in reversed(self.steps):
            if step.tokens is not None and (lowest is None or step.tokens < lowest):
                found.append(step)
                lowest = step.tokens
        return found

    def largest_within(self, budget: int) -> Step | None:
        fitting = (step for step in reversed(self.steps) if step.tokens and step.tokens <= budget)
        return next(fitting, None)

    def saving(self, step: Step) -> float | None:
        """The share of the picture's tokens that `step` saves."""
        return 1 - step.tokens / self.tokens if step.tokens and self.tokens else None


def by_sampling(video: Quote, settings: Settings) -> dict[str, Quote]:
    """The same video and model at each way of taking frames."""
    return {
        label: quote(video.media, video.model.name, replace(settings, fps=fps))
        for label, fps in SAMPLINGS.items()
    }


@lru_cache(maxsize=16)
def staircase(size: Size, model: str, settings: Settings) -> Staircase:
    """Try every longer side: rounding makes counts rise and fall, so a search would miss some."""
    row = find_model(model)
    steps: list[Step] = []
    for long in [*range(1, min(max(size), LONGEST_SIDE_TRIED + 1)), max(size)]:
        candidate = size.with_long_side(long)
        try:
            count = count_image(candidate, row, settings.detail, settings.max_pixels)
            tokens, estimate = count.tokens, count.estimate
        except RefusedError:
            tokens, estimate = None, None
        start = steps.pop().start if steps and steps[-1].tokens == tokens else long
        steps.append(Step(start, candidate, tokens, estimate))
    return Staircase(tuple(steps))
