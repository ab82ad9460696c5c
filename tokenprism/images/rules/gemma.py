"""Gemma 3's rule: one square, whatever the picture."""

from dataclasses import dataclass

from tokenprism.images.rules.base import Count, Placement, Size


@dataclass(frozen=True)
class OneSquare:
    side: int
    cell: int
    """What one token covers, after the encoder's patches are pooled."""

    def count(self, size: Size) -> Count:
        square = Size(self.side, self.side)
        grid = square.cells(self.cell)
        steps = (
            f"Stretch it from {size} to {square}, as any picture is.",
            f"Each {self.cell} px patch is a token: {grid} = {grid.area:,} tokens.",
        )
        return Count(grid.area, Placement(square, self.cell, grid), steps)
