"""The three Plotly figures. A point's custom data is its language, hover text and tokenizer."""

import math
from collections.abc import Collection, Sequence

import plotly.graph_objects as go
import streamlit as st

from components import state
from components.widgets import literal
from components.widgets.charts import SERIES_COLOURS
from tokenprism.languages.figures import LanguageFigure, Measure, by_tokenizer
from tokenprism.languages.names import name_of, script_of

_GREY = "#6b7280"
# Lightness alone tells the steps apart, and black keeps 4.5:1 contrast on all of them.
_HEAT = ["#fffce8", "#fed97e", "#f9964b", "#de4a4f"]
_HOVER = "%{customdata[1]}<extra></extra>"
_MAX_LABEL = 28
_SCRIPT_SYMBOLS = {
    "Latin": "circle",
    "Arabic": "square",
    "Cyrillic": "diamond",
    "Devanagari": "triangle-up",
}
_ROUND_VALUES = [step * 10.0**power for power in range(-3, 3) for step in (1, 2, 5)]


def bars(figures: Sequence[LanguageFigure], order: Sequence[str], measure: Measure) -> go.Figure:
    tokenizers = by_tokenizer(figures)
    font_size, bar_height = _bar_sizes(len(figures))
    rows = {language: row for row, language in enumerate(order)}
    chart = go.Figure()
    for index, own in enumerate(tokenizers.values()):
        chart.add_bar(
            name=literal.plotly(own[0].label),
            orientation="h",
            y=[rows[figure.language] for figure in own],
            x=[measure.of(figure) or 0 for figure in own],
            text=[measure.describe(figure) for figure in own],
            textposition="outside",
            textfont_size=font_size,
            constraintext="none",
            cliponaxis=False,
            marker_color=SERIES_COLOURS[index % len(SERIES_COLOURS)],
            customdata=[_details(figure, measure) for figure in own],
            hovertemplate=_HOVER,
        )
    longest = max((measure.of(figure) or 0 for figure in figures), default=0) or 1
    legend = 24 * math.ceil(len(tokenizers) / 3)
    chart.update_layout(
        height=max(140, legend + len(order) * max(24, bar_height * len(tokenizers) + 5)),
        margin={"l": 0, "r": 10, "t": legend, "b": 0},
        bargap=0.12,
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        xaxis={"range": [0, longest * 1.14], "visible": False},
        yaxis=_language_axis(order),
    )
    return _unzoomable(chart)


def heat_map(
    figures: Sequence[LanguageFigure],
    order: Sequence[str],
    measure: Measure,
    scale: Sequence[LanguageFigure],
) -> go.Figure:
    """The languages of `order`, in colours that span the values of `scale`."""
    tokenizers = by_tokenizer(figures)
    cells = {(figure.language, figure.tokenizer): figure for figure in figures}
    grid = [[cells[language, name] for name in tokenizers] for language in order]
    values = [[measure.of(figure) for figure in row] for row in grid]
    span = [math.log(value) for figure in scale if (value := measure.of(figure))] or [0]
    shared = {"hoverinfo": "skip", "xgap": 1, "ygap": 1, "texttemplate": "%{text}"}
    chart = go.Figure()
    chart.add_heatmap(
        # On a logarithmic scale, or the few costliest scripts would leave all others one colour.
        z=[[value and math.log(value) for value in row] for row in values],
        text=[
            [measure.describe(one).replace(" ", "") if measure.of(one) else "" for one in row]
            for row in grid
        ],
        zmin=min(span),
        zmax=max(span),
        colorscale=_HEAT,
        textfont_color="black",
        reversescale=measure.more_is_cheaper,
        showscale=False,
        **shared,
    )
    chart.add_heatmap(
        z=[[None if value else 0 for value in row] for row in values],
        text=[[_gap(figure, measure) for figure in row] for row in grid],
        colorscale=[_GREY, _GREY],
        textfont_color="white",
        showscale=False,
        **shared,
    )
    # Streamlit reports no clicks on a heat map, so an unseen marker lies on each cell.
    chart.add_scatter(
        x=[column for _ in order for column in range(len(tokenizers))],
        y=[row for row in range(len(order)) for _ in tokenizers],
        mode="markers",
        marker={"size": 18, "symbol": "square", "color": "rgba(0,0,0,0)"},
        hoverlabel={"bgcolor": _GREY, "font_color": "white"},
        customdata=[_details(figure, measure) for row in grid for figure in row],
        hovertemplate=_HOVER,
    )
    chart.update_layout(
        height=(90 + 20 * len(order)) * (1.5 if st.session_state.get(state.LARGE_TYPE) else 1),
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        hoverdistance=200,
        showlegend=False,
        xaxis={
            "side": "top",
            "range": [-0.5, len(tokenizers) - 0.5],
            "tickvals": list(range(len(tokenizers))),
            "ticktext": [_label(own[0].label) for own in tokenizers.values()],
            "zeroline": False,
        },
        yaxis=_language_axis(order),
    )
    return _unzoomable(chart)


def scatter(
    pairs: Sequence[tuple[LanguageFigure, LanguageFigure]], measure: Measure, named: Collection[str]
) -> go.Figure:
    """A point for each language. Both figures of a pair must have a value."""
    places = {x.language: (measure.of(x) or 1, measure.of(y) or 1) for x, y in pairs}
    low, high = min(map(min, places.values())) / 1.15, max(map(max, places.values())) * 1.15
    labelled = _spaced_out([one for one in named if one in places], places, high / low)
    chart = go.Figure()
    chart.add_shape(
        type="line", x0=low, y0=low, x1=high, y1=high, line={"color": _GREY, "dash": "dot"}
    )
    for colour, script in zip(SERIES_COLOURS, [*_SCRIPT_SYMBOLS, "Other"], strict=False):
        own = [pair for pair in pairs if _script_group(pair[0].language) == script]
        chart.add_scatter(
            name=script,
            x=[places[x.language][0] for x, _ in own],
            y=[places[x.language][1] for x, _ in own],
            mode="markers",
            marker={"color": colour, "size": 9, "symbol": _SCRIPT_SYMBOLS.get(script, "cross")},
            customdata=[_details(x, measure, y) for x, y in own],
            hovertemplate=_HOVER,
        )
    for language in labelled:
        x, y = map(math.log10, places[language])
        chart.add_annotation(
            x=x, y=y, text=_label(name_of(language)), ax=26, ay=26, arrowwidth=1, arrowcolor=_GREY
        )
    axis = {
        "type": "log",
        "range": [math.log10(low), math.log10(high)],
        "tickvals": _ROUND_VALUES if high / low > 4 else None,
        "tickformat": _tick_format(measure),
        "showgrid": True,
    }
    chart.update_layout(
        height=440,
        margin={"l": 0, "r": 10, "t": 30, "b": 0},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        xaxis={**axis, "title": literal.plotly(pairs[0][0].label)},
        yaxis={**axis, "title": literal.plotly(pairs[0][1].label)},
    )
    return _unzoomable(chart)


def _bar_sizes(count: int) -> tuple[int, int]:
    """Type size and bar height: tight only where that puts all the bars on the first screen."""
    if st.session_state.get(state.LARGE_TYPE):
        return 16, 19
    return (10, 9) if 30 < count <= 48 else (12, 14)


def _spaced_out(
    languages: Sequence[str], places: dict[str, tuple[float, float]], spread: float
) -> list[str]:
    """The languages whose names fit without covering one another."""
    kept: list[str] = []
    for language in languages:
        x, y = places[language]
        if all(
            abs(math.log(x / places[one][0], spread)) > 0.09
            or abs(math.log(y / places[one][1], spread)) > 0.04
            for one in kept
        ):
            kept.append(language)
    return kept


def _details(figure: LanguageFigure, measure: Measure, *others: LanguageFigure) -> list[str]:
    lines = [
        f"{literal.plotly(one.label)}: {measure.describe(one)} ({one.tokens} tokens)"
        for one in (figure, *others)
    ]
    name = literal.plotly(name_of(figure.language))
    return [figure.language, "<br>".join([f"<b>{name}</b>", *lines]), figure.tokenizer]


def _gap(figure: LanguageFigure, measure: Measure) -> str:
    if measure.of(figure) is not None:
        return ""
    return f"? {figure.totals.unknown_share:.0%}" if figure.totals.is_unknown else "–"


def _script_group(language: str) -> str:
    return script_of(language) if script_of(language) in _SCRIPT_SYMBOLS else "Other"


def _language_axis(order: Sequence[str]) -> dict[str, object]:
    return {
        "range": [len(order) - 0.5, -0.5],
        "tickvals": list(range(len(order))),
        "ticktext": [_label(name_of(language)) for language in order],
        "ticks": "",
        "showgrid": False,
        "zeroline": False,
    }


def _label(name: str) -> str:
    return literal.plotly(name if len(name) <= _MAX_LABEL else name[: _MAX_LABEL - 1] + "…")


def _tick_format(measure: Measure) -> str:
    return ".0%" if measure.is_share else "~g"


def _unzoomable(chart: go.Figure) -> go.Figure:
    """A finger on the chart then scrolls the page."""
    return chart.update_xaxes(fixedrange=True).update_yaxes(fixedrange=True)
