"""A token's colour: a pure function of its ID."""

from colorsys import hls_to_rgb
from typing import NamedTuple

LIGHT_INK = "#1a1c23"
DARK_INK = "#f5f6fa"
_HUES = 19


class Colour(NamedTuple):
    light: str
    dark: str


def _hex(hue: float, lightness: float, saturation: float) -> str:
    return "#" + bytes(round(255 * c) for c in hls_to_rgb(hue, lightness, saturation)).hex()


PALETTE = [
    Colour(_hex(step / _HUES, light, 0.82), _hex(step / _HUES, dark, 0.46))
    for light, dark in [(0.88, 0.22), (0.80, 0.29)]
    for step in range(_HUES)
]


def colour_index(token_id: int) -> int:
    """The ID's place in PALETTE. Fibonacci hashing sets neighbouring IDs far apart."""
    return (token_id * 2654435769 & 0xFFFFFFFF) * len(PALETTE) >> 32


def colour(token_id: int) -> Colour:
    return PALETTE[colour_index(token_id)]
