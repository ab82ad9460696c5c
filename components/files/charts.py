"""A folder's treemap and a data set's histogram."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from components.widgets import literal
from tokenprism.figure import Certainty
from tokenprism.files.lengths import Lengths
from tokenprism.files.tree import Branch, file_type

_MAX_TILES = 1_500
_BINS = 60
_FOLDERS = {"light": ("#f1f2f8", "#dfe2ee"), "dark": ("#1d202b", "#30354a")}  # By depth, in turn.
# Light, so that dark names can be read on them in both themes.
_TYPE_COLOURS = ["#a5b4fc", "#fcd34d", "#6ee7b7", "#f9a8d4", "#7dd3fc", "#fdba74", "#bef264"]
_OTHER_TYPES = "#cbd5e1"


def type_colours(largest_first: list[str]) -> dict[str, str]:
    return dict(zip(largest_first, _TYPE_COLOURS, strict=False))


def treemap(
    root: Branch, colours: Mapping[str, str], certainty: Certainty
) -> tuple[Any, dict[str, Branch]]:
    """The chart, and what each tile's ID stands for."""
    shades = _FOLDERS[st.context.theme.type or "light"]
    # A parent is never smaller than its child and comes before it, so none is left an orphan.
    below = sorted(root.walk(), key=lambda pair: -pair[0].tokens[0])[:_MAX_TILES]
    tiles = [root, *(branch for branch, _ in below)]
    places = {id(branch): str(place) for place, branch in enumerate(tiles)}
    whole = root.tokens[0] or 1
    figure = go.Figure(
        go.Treemap(
            ids=list(places.values()),
            parents=["", *(places[id(parent)] for _, parent in below)],
            labels=[literal.plotly(tile.name or "All files") for tile in tiles],
            values=[tile.tokens[0] for tile in tiles],
            text=[certainty.mark(f"{tile.tokens[0]:,}") for tile in tiles],
            hovertext=[f"{literal.plotly(t.path)}<br>{t.tokens[0] / whole:.1%}" for t in tiles],
            hovertemplate="%{hovertext}, %{text} tokens<extra></extra>",
            marker={
                "colors": [
                    shades[tile.path.count("/") % 2]
                    if tile.children
                    else colours.get(file_type(tile.name), _OTHER_TYPES)
                    for tile in tiles
                ],
                "cornerradius": 4,
                "line": {"width": 0},
                "pad": {"t": 22, "l": 3, "r": 3, "b": 3},
            },
            tiling={"pad": 2},
            branchvalues="total",
            maxdepth=5,
            pathbar={"visible": False},
        )
    )
    figure.update_layout(height=285, margin={"t": 0, "l": 0, "r": 0, "b": 0})
    figure.update_layout(uniformtext={"minsize": 11, "mode": "hide"})
    return figure, dict(zip(places.values(), tiles, strict=True))


def histogram(lengths: Lengths, limit: int) -> Any:
    width = -(-(lengths.longest + 1) // _BINS)
    figure = go.Figure()
    for name, colour, is_over in (
        ("Within the limit", "#0072b2", False),
        ("Over", "#d55e00", True),
    ):
        # Bins are laid out from the limit, so that none straddles it.
        bins: Counter[int] = Counter()
        for length, rows in lengths.rows_of.items():
            if (length > limit) == is_over:
                bins[length - (length - limit - 1) % width] += rows
        figure.add_bar(
            name=name,
            x=[start - 0.5 + width / 2 for start in bins],
            y=list(bins.values()),
            width=width * 0.92,
            marker_color=colour,
            hovertext=[f"{max(start, 0):,} to {start + width - 1:,} tokens" for start in bins],
            hovertemplate="%{hovertext}: %{y:,} rows<extra></extra>",
        )
    if limit <= 1.5 * lengths.longest:
        figure.add_vline(limit + 0.5, line_dash="dash", line_color="#d55e00")
    return figure.update_layout(
        height=240,
        margin={"t": 0, "l": 0, "r": 0, "b": 0},
        barmode="overlay",
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "top"},
        xaxis={"title": "Tokens in a row", "tickformat": ",", "fixedrange": True},
        yaxis={"title": "Rows", "fixedrange": True},
    )
