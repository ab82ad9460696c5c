"""Draws the picture that the Images page opens on, at the size of a phone's photo.

python -m scripts.example_picture
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

PATH = Path(__file__).parents[1] / "components" / "images" / "example.jpg"
WIDTH, HEIGHT = 4032, 3024
HORIZON = 1850
# A colour, a mean height and a swing in pixels, from the farthest ridge to the nearest.
RIDGES = [("#b97a9b", 480, 210), ("#7d5a90", 300, 150), ("#3f3a6e", 120, 80)]


def land() -> Image.Image:
    shades = Image.linear_gradient("L").resize((WIDTH, HORIZON))
    picture = ImageOps.colorize(shades, "#25306b", "#ffc488", mid="#c8709a")
    draw = ImageDraw.Draw(picture)
    draw.circle((2750, 1150), 260, "#fff4d6")
    x = np.arange(0, WIDTH + 1, 8)
    for place, (colour, height, swing) in enumerate(RIDGES):
        waves = np.sum([np.sin(k * (x / 430 + 2.1 * place + 1)) / k for k in (1, 2.3, 4.9, 11)], 0)
        outline = np.column_stack([x, HORIZON - height - swing * waves / 1.5]).tolist()
        draw.polygon([(0, HORIZON), *outline, (WIDTH, HORIZON)], colour)
    return picture


def scene() -> Image.Image:
    above = land()
    mirrored = ImageOps.flip(above).filter(ImageFilter.BoxBlur((45, 8)))
    picture = Image.new("RGB", (WIDTH, HEIGHT))
    picture.paste(above)
    picture.paste(Image.blend(mirrored, Image.new("RGB", above.size, "#16224f"), 0.5), (0, HORIZON))
    draw = ImageDraw.Draw(picture)
    draw.polygon([(1330, 1620), (1330, 2440), (1760, 2440)], "#fff4e2")
    draw.polygon([(1290, 1760), (1290, 2440), (980, 2440)], "#e5533d")
    draw.line([(1310, 1580), (1310, 2500)], "#1b1630", 18)
    draw.polygon([(920, 2490), (1820, 2490), (1680, 2630), (1050, 2630)], "#1b1630")
    return picture


if __name__ == "__main__":
    scene().save(PATH, quality=70, optimize=True)
