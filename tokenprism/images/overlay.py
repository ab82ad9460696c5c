"""Drawing the picture as a model gets it, with its grid and padding."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageStat

from tokenprism.images.counts import Layout, Size
from tokenprism.images.decoding import PREVIEW_SIDE

PADDING = (60, 64, 72)
HATCHING = (128, 134, 146)
_COARSE_SPACING = 40
_CLOSEST_LINES = 4  # pixels; lines any closer would hide the picture


def draw_layout(preview: Image.Image, layout: Layout) -> Image.Image:
    """The model's canvas, scaled for the screen. Padding is hatched."""
    shown = layout.canvas.with_long_side(PREVIEW_SIDE)
    canvas = Image.new("RGB", shown, PADDING)
    draw = ImageDraw.Draw(canvas)
    for x in range(0, shown.width + shown.height, 14):
        draw.line([(x, 0), (0, x)], HATCHING, width=2)

    scale = PREVIEW_SIDE / max(layout.canvas)
    area = Size(*(max(1, round(side * scale)) for side in layout.picture))
    if layout.picture.area < preview.width * preview.height:
        preview = preview.resize(layout.picture)  # so that lost detail is seen to be lost
    canvas.paste(preview.resize(area, Image.Resampling.BILINEAR))

    if layout.cell:
        stride = cells_per_square(layout)
        _draw_grid(canvas, layout.cell * stride * scale)
    return canvas


def cells_per_square(layout: Layout) -> int:
    """How many cells across each drawn square stands for: 1, unless the grid is too fine."""
    return math.ceil(_CLOSEST_LINES * max(layout.grid) / PREVIEW_SIDE)


def _draw_grid(canvas: Image.Image, spacing: float) -> None:
    if spacing > _COARSE_SPACING:
        # Light lines with a dark edge show on any picture.
        canvas.paste("black", mask=_lines(canvas, spacing, width=7, opacity=0.5))
        canvas.paste("white", mask=_lines(canvas, spacing, width=4, opacity=0.95))
    else:
        # Shown small, two colours this close would cancel out.
        is_light = ImageStat.Stat(canvas.convert("L")).mean[0] > 170
        mask = _lines(canvas, spacing, width=min(2, spacing / 5), opacity=0.55)
        canvas.paste("black" if is_light else "white", mask=mask)


def _lines(canvas: Image.Image, spacing: float, width: float, opacity: float) -> Image.Image:
    """A mask of the inner grid lines, smoothed so that they look evenly spaced."""

    def coverage(length: int) -> NDArray[np.float64]:
        centres = np.arange(length) + 0.5
        nearest = np.round(centres / spacing) * spacing
        inner = (nearest > 0) & (nearest < length - 1)
        return np.where(inner, np.clip((width + 1) / 2 - abs(centres - nearest), 0, 1), 0)

    mask = np.maximum.outer(coverage(canvas.height), coverage(canvas.width))
    return Image.fromarray((mask * 255 * opacity).astype(np.uint8))
