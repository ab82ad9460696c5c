"""Anthropic's rules: 28 px patches, and the older rule by area."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

from tokenprism.images.rules.base import Count, Placement, RefusedError, Size

PATCH = 28
MAX_SIDE = 8000
PIXELS_PER_TOKEN = 750


@dataclass(frozen=True)
class ClaudePatches:
    edge: int
    max_tokens: int

    def count(self, size: Size) -> Count:
        picture, step = _fit(size, self.edge, self.max_tokens, lambda s: s.cells(PATCH).area)
        grid = picture.cells(PATCH)
        cover = f"Cover it with {PATCH} px patches, a token each: {grid} = {grid.area:,} tokens."
        return Count(grid.area, Placement(picture, PATCH, grid), (step, cover))


@dataclass(frozen=True)
class Area:
    edge: int
    max_tokens: int

    def count(self, size: Size) -> Count:
        picture, step = _fit(size, self.edge, self.max_tokens, _area_tokens)
        tokens = _area_tokens(picture)
        divide = f"{picture.area:,} pixels ÷ {PIXELS_PER_TOKEN}, rounded up = {tokens:,} tokens."
        return Count(tokens, Placement(picture), (step, divide))


def _area_tokens(size: Size) -> int:
    return -(-size.area // PIXELS_PER_TOKEN)


def _fit(size: Size, edge: int, max_tokens: int, tokens: Callable[[Size], int]) -> tuple[Size, str]:
    """The largest size within both limits, and the step that tells of it."""
    if max(size) > MAX_SIDE:
        raise RefusedError(f"Claude refuses a side above {MAX_SIDE} px, and this is {size}.")
    limits = f"the limits of {edge} px and {max_tokens:,} tokens"
    if max(size) <= edge and tokens(size) <= max_tokens:
        return size, f"{size} is within {limits}, so it stays as it is."
    aspect = max(size) / min(size)

    def at(long: int) -> Size:
        # Not Size.with_long_side: dividing by the aspect, as the guide does, can break a tie the
        # other way.
        short = max(1, round(long / aspect))
        return Size(long, short) if size.width >= size.height else Size(short, long)

    sides = range(1, min(edge, max(size)) + 1)
    picture = at(bisect_right(sides, max_tokens, key=lambda long: tokens(at(long))))
    return picture, f"Shrink to the largest size within {limits}: {picture}."
