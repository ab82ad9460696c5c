"""Tokens against size, for one shape of picture, and the sizes or frame rates that save some."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tokenprism.images.catalog import rules_of
from tokenprism.images.counting import count_image
from tokenprism.images.quotes import Quote, Settings, quote
from tokenprism.images.rules.base import RefusedError, Size
from tokenprism.models import Model, find_model

LONGEST_SIDE_TRIED = 16_384
_FEW_FALLS = 20


class Sampling(NamedTuple):
    label: str
    fps: float | None


SAMPLINGS = {
    "makers_default": Sampling("Maker's default", None),
    "every_frame": Sampling("Every frame", 1000.0),
    **{f"{n}_a_second": Sampling(f"{n} a second", n) for n in (10, 5, 2, 1)},
    **{f"1_in_{n}_seconds": Sampling(f"1 in {n} seconds", 1 / n) for n in (2, 5, 10, 30, 60)},
}


@dataclass(frozen=True, slots=True)
class Stair:
    """A run of sizes with one count: longer sides from `start` up to that of `size`."""

    start: int
    size: Size
    tokens: int | None  # None where the model refuses


@dataclass(frozen=True)
class Staircase:
    steps: tuple[Stair, ...]  # from one pixel up to the picture's own size

    @property
    def tokens(self) -> int | None:
        """The count at the picture's own size."""
        return self.steps[-1].tokens

    @property
    def zigzags(self) -> bool:
        """Whether the count often falls as the size grows, through the rounding of a side."""
        counts = [step.tokens for step in self.steps if step.tokens]
        return sum(after < before for before, after in pairwise(counts)) > _FEW_FALLS

    def cheaper(self) -> list[Stair]:
        """The largest size at each lower count, dearest first. No larger size costs as little."""
        found = []
        lowest = self.tokens
        for step in reversed(self.steps):
            if step.tokens is not None and (lowest is None or step.tokens < lowest):
                found.append(step)
                lowest = step.tokens
        return found

    def largest_within(self, budget: int) -> Stair | None:
        fitting = (step for step in reversed(self.steps) if step.tokens and step.tokens <= budget)
        return next(fitting, None)

    def saving(self, step: Stair) -> float | None:
        """The share of the picture's tokens that `step` saves."""
        return 1 - step.tokens / self.tokens if step.tokens and self.tokens else None


def by_sampling(video: Quote, settings: Settings) -> dict[str, Quote]:
    """The same video and model at each way of taking frames."""
    return {
        label: quote(video.media, video.model, replace(settings, fps=fps))
        for label, fps in SAMPLINGS.values()
    }


def by_detail(picture: Quote, settings: Settings) -> dict[str, Quote]:
    """The same picture at each of the model's detail levels. Empty if it has no such setting."""
    levels = rules_of(picture.model).images
    return {
        level: quote(picture.media, picture.model, replace(settings, detail=level))
        for level in levels
        if len(levels) > 1
    }


@lru_cache(maxsize=16)
def staircase(size: Size, model: str | Model, settings: Settings) -> Staircase:
    """Try every longer side: rounding makes counts rise and fall, so a search would miss some."""
    row = find_model(model)
    steps: list[Stair] = []
    for long in [*range(1, min(max(size), LONGEST_SIDE_TRIED + 1)), max(size)]:
        candidate = size.with_long_side(long)
        try:
            tokens = count_image(candidate, row, settings.detail, settings.max_pixels).tokens
        except RefusedError:
            tokens = None
        start = steps.pop().start if steps and steps[-1].tokens == tokens else long
        steps.append(Stair(start, candidate, tokens))
    return Staircase(tuple(steps))
