"""Llama 4's rule: the canvas of tiles that changes the picture's size least."""

from dataclasses import dataclass

from tokenprism.images.rules.base import Count, Placement, Size

TILE = 336
MAX_TILES = 16
TOKENS_PER_TILE = 144
MARKERS = 3

# Fewest tiles first, so that min() and max() settle a tie as Meta does.
GRIDS = [
    Size(columns, tiles // columns)
    for tiles in range(1, MAX_TILES + 1)
    for columns in range(1, tiles + 1)
    if tiles % columns == 0
]


@dataclass(frozen=True)
class Canvas:
    def count(self, size: Size) -> Count:
        scales = {
            grid: min(TILE * grid.width / size.width, TILE * grid.height / size.height)
            for grid in GRIDS
        }
        if roomy := [grid for grid in GRIDS if scales[grid] >= 1]:
            grid = min(roomy, key=scales.__getitem__)
            choice = f"The tightest canvas of {TILE} px tiles that holds it is {grid}."
        else:
            grid = max(GRIDS, key=scales.__getitem__)
            choice = f"Of all canvases of up to {MAX_TILES} tiles, {grid} shrinks it least."
        picture = _place(size, grid.times(TILE))
        tokens = TOKENS_PER_TILE + MARKERS
        if grid.area == 1:
            total = f"{TOKENS_PER_TILE} for the tile + {MARKERS} markers = {tokens} tokens."
        else:
            tokens += grid.area * (TOKENS_PER_TILE + 1)
            total = (
                f"{grid.area} × {TOKENS_PER_TILE + 1} + {TOKENS_PER_TILE} for a thumbnail "
                f"+ {MARKERS} markers = {tokens:,} tokens."
            )
        steps = (choice, f"It sits at the top left, at {picture}.", total)
        return Count(tokens, Placement(picture, TILE, grid, "tile", TOKENS_PER_TILE), steps)


def _place(size: Size, canvas: Size) -> Size:
    """Shrunk to fit the canvas, and enlarged only as far as one tile."""
    width = min(max(size.width, TILE), canvas.width)
    height = min(max(size.height, TILE), canvas.height)
    if width * size.height < height * size.width:
        return Size(width, max(1, size.height * width // size.width))
    return Size(max(1, size.width * height // size.height), height)
