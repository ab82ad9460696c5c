"""OpenAI's two rules: 512 px tiles and 32 px patches."""

import math
from dataclasses import dataclass
from fractions import Fraction

from tokenprism.images.rules.base import Count, Placement, RefusedError, Size

TILE = 512
TILE_LONG_SIDE = 2048
TILE_SHORT_SIDE = 768
PATCH = 32
MAX_PATCHES = 30_000


@dataclass(frozen=True)
class Thumbnail:
    """Low detail on a tile model."""

    base: int

    def count(self, size: Size) -> Count:
        picture = size.within(TILE)
        steps = (
            f"At low detail the model gets one small copy, {picture}.",
            f"That is {self.base:,} tokens at any size.",
        )
        return Count(self.base, Placement(picture), steps)


@dataclass(frozen=True)
class Tiles:
    base: int
    per_tile: int

    def count(self, size: Size) -> Count:
        steps = []
        fitted = size.within(TILE_LONG_SIDE)
        if fitted != size:
            steps.append(f"Shrink the longer side to {TILE_LONG_SIDE} px: {fitted}.")
        picture = _shrink_short_side(fitted)
        if picture != fitted:
            steps.append(f"Shrink the shorter side to {TILE_SHORT_SIDE} px: {picture}.")
        grid = picture.cells(TILE)
        tokens = self.base + self.per_tile * grid.area
        steps += [
            f"Cover it with {TILE} px tiles: {grid} = {grid.area}.",
            f"{self.base:,} to start + {grid.area} × {self.per_tile:,} = {tokens:,} tokens.",
        ]
        estimate = None
        if fitted != size and _rounding_matters(size):
            estimate = "OpenAI does not say how it rounds, and here one pixel changes the tiles."
        layout = Placement(picture, TILE, grid, "tile", self.per_tile)
        return Count(tokens, layout, tuple(steps), estimate)


def _shrink_short_side(size: Size) -> Size:
    short = min(size)
    if short <= TILE_SHORT_SIDE:
        return size
    return Size(*(side * TILE_SHORT_SIDE // short for side in size))


def _rounding_matters(size: Size) -> bool:
    short = min(size) * TILE_LONG_SIDE / max(size)
    down, up = (Size(TILE_LONG_SIDE, side) for side in (max(1, int(short)), math.ceil(short)))
    return _shrink_short_side(down).cells(TILE) != _shrink_short_side(up).cells(TILE)


@dataclass(frozen=True)
class OpenAIPatches:
    percent: int  # tokens for 100 patches; whole, so that rounding up is exact
    edge: int
    budget: int | None

    def count(self, size: Size) -> Count:
        steps = []
        picture = size.within(self.edge)
        if picture != size:
            steps.append(f"Shrink the longer side to {self.edge} px: {picture}.")
        grid = picture.cells(PATCH)
        if self.budget and grid.area > self.budget:
            picture = _shrink_to_budget(picture, self.budget)
            steps.append(
                f"{grid.area:,} patches would pass the budget of {self.budget:,}, "
                f"so shrink to {picture}."
            )
            grid = picture.cells(PATCH)
        if grid.area > MAX_PATCHES:
            raise RefusedError(
                f"{size} makes {grid.area:,} patches, and OpenAI refuses more than "
                f"{MAX_PATCHES:,}. Shrink it, or choose high detail."
            )
        tokens = -(-grid.area * self.percent // 100)
        steps += [
            f"Cover it with {PATCH} px patches: {grid} = {grid.area:,}.",
            f"{grid.area:,} × {self.percent / 100:g}, rounded up = {tokens:,} tokens.",
        ]
        layout = Placement(picture, PATCH, grid, cell_tokens=self.percent / 100)
        return Count(tokens, layout, tuple(steps))


def _shrink_to_budget(size: Size, budget: int) -> Size:
    width, height = size
    columns = max(1, math.isqrt(budget * width // height))
    rows = max(1, math.isqrt(budget * height // width))
    scale = min(Fraction(PATCH * columns, width), Fraction(PATCH * rows, height))
    return Size(*(max(1, side * scale.numerator // scale.denominator) for side in size))
