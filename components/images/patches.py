"""A picture with its patches tinted as tokens are. One unit of the drawing is one patch."""

from html import escape

from components.images.previews import data_url
from tokenprism.images.overlay import tints
from tokenprism.images.rules.base import Placement, Size

_MAGNIFIED = Size(6, 4)


def patches_html(layout: Placement, picture_url: str, alt: str, most_across: int) -> str:
    """Beyond `most_across` patches, edges would blur into stripes, so a corner is magnified."""
    if not layout.cell:
        return f'<img class="picture" src="{picture_url}" alt="{escape(alt)}">'
    columns, rows = grid = layout.grid
    filling = f'width="{columns}" height="{rows}" preserveAspectRatio="none"'
    tinted = (
        f'<image href="{picture_url}" {filling}/>'
        f'<image class="tints" href="{data_url(tints(grid), "png")}" {filling}/>'
    )
    edges = f'<path class="edges" d="{_edges(grid)}"/>'
    pointed = '<rect class="pointed" width="1" height="1"/>'
    marks, magnifier = edges + pointed, ""
    if max(columns, rows * 4 / 3) > most_across:
        across, down = map(min, grid, _MAGNIFIED)
        marks = f'<rect class="window" width="{across}" height="{down}"/>'
        magnifier = (
            f'<svg class="magnifier" viewBox="0 0 {across} {down}" aria-hidden="true">'
            f"{tinted}{edges}{pointed}</svg>"
        )
    return (
        f'<svg class="picture" viewBox="0 0 {columns} {rows}" tabindex="0" role="img"'
        f' aria-label="{escape(alt)}">{tinted}{marks}</svg>{magnifier}'
    )


def _edges(grid: Size) -> str:
    down = (f"M{x} 0v{grid.height}" for x in range(1, grid.width))
    across = (f"M0 {y}h{grid.width}" for y in range(1, grid.height))
    return "".join([*down, *across])
