"""Mistral's rule: rows of patches, each closed by a marker."""

from dataclasses import dataclass

from tokenprism.images.rules.base import Count, Placement, Size


@dataclass(frozen=True)
class Rows:
    cell: int
    edge: int

    def count(self, size: Size) -> Count:
        steps = []
        if (ratio := max(size) / self.edge) > 1:
            # Not Size.within: Mistral's division by the ratio can break a tie the other way.
            size = Size(*(max(1, round(side / ratio)) for side in size))
            steps.append(f"Shrink the longer side to {self.edge} px: {size}.")
        grid = size.cells(self.cell)
        picture = grid.times(self.cell)
        tokens = (grid.width + 1) * grid.height
        steps += [
            f"Stretch it to {picture}, which is {grid} patches of {self.cell} px.",
            f"Each row ends in a marker: ({grid.width} + 1) × {grid.height} = {tokens:,} tokens.",
        ]
        return Count(tokens, Placement(picture, self.cell, grid), tuple(steps))
