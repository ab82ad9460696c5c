"""Drawing the picture as a model gets it: its padding, and a tint for each patch or tile."""

import numpy as np
from PIL import Image, ImageDraw

from tokenprism.colours import PALETTE
from tokenprism.images.decoding import PREVIEW_SIDE
from tokenprism.images.rules.base import Placement, Size

PADDING = (60, 64, 72)
HATCHING = (128, 134, 146)
_HUES = len(PALETTE) // 2


def draw_layout(preview: Image.Image, layout: Placement) -> Image.Image:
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
    return canvas


def tints(grid: Size) -> Image.Image:
    """A pixel for each cell, in the colours of text tokens. They only tell neighbours apart."""
    # Drawn by lot: any formula on the position would show as stripes.
    picks = np.random.default_rng(0).integers(1, _HUES, (grid.height, grid.width))
    image = Image.fromarray((np.cumsum(picks, axis=1) % _HUES).astype(np.uint8))
    image.putpalette(b"".join(bytes.fromhex(colour.light[1:]) for colour in PALETTE[-_HUES:]))
    return image
