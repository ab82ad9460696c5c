"""Drawing the picture as a model gets it, with its grid and padding."""

import math

from PIL import Image, ImageDraw

from tokenprism.images.counts import Layout, Size
from tokenprism.images.decoding import PREVIEW_SIDE

PADDING = (60, 64, 72)
HATCHING = (128, 134, 146)
_CLOSEST_LINES = 4  # pixels; lines any closer would hide the picture


def draw_layout(preview: Image.Image, layout: Layout) -> Image.Image:
    """The model's canvas, scaled for the screen. Padding is hatched."""
    shown = layout.canvas.with_long_side(PREVIEW_SIDE)
    canvas = Image.new("RGB", shown, PADDING)
    draw = ImageDraw.Draw(canvas, "RGBA")
    for x in range(0, shown.width + shown.height, 14):
        draw.line([(x, 0), (0, x)], HATCHING, width=2)

    scale = PREVIEW_SIDE / max(layout.canvas)
    area = Size(*(max(1, round(side * scale)) for side in layout.picture))
    if layout.picture.area < preview.width * preview.height:
        preview = preview.resize(layout.picture)  # so that lost detail is seen to be lost
    canvas.paste(preview.resize(area, Image.Resampling.BILINEAR))

    if layout.cell:
        stride = cells_per_square(layout)
        _draw_grid(draw, shown, layout.cell * stride * scale)
    return canvas


def cells_per_square(layout: Layout) -> int:
    """How many cells across each drawn square stands for: 1, unless the grid is too fine."""
    return math.ceil(_CLOSEST_LINES * max(layout.grid) / PREVIEW_SIDE)


def _draw_grid(draw: ImageDraw.ImageDraw, shown: Size, spacing: float) -> None:
    # Light lines with a dark edge show on any picture.
    coarse = spacing > 40
    strength = 235 if coarse else min(170, round(30 + spacing * 8))
    pens = [((0, 0, 0, strength // 2), 1), ((255, 255, 255, strength), 0)]
    for colour, shift in pens:
        width = (4 + 3 * shift) if coarse else 1
        offset = 0 if coarse else shift
        for line in range(1, round(max(shown) / spacing + 0.49)):
            at = round(line * spacing) + offset
            if at < shown.width - 1:
                draw.line([(at, 0), (at, shown.height)], colour, width)
            if at < shown.height - 1:
                draw.line([(0, at), (shown.width, at)], colour, width)
