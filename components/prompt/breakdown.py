"""Where the tokens go: a strip and a table of parts, and the tokens of the one clicked."""

from collections import Counter

import plotly.graph_objects as go
import streamlit as st

from components.prompt.legend import legend_html
from components.prompt.workbench import Workbench
from components.state import choice
from components.widgets.charts import SERIES_COLOURS, show_chart
from components.widgets.literal import markdown, plotly
from components.widgets.token_html import show_tokens
from tokenprism.requests.parts import Kind, Part, RequestCount
from tokenprism.spreadsheet import csv_bytes

_MOST_BARS = 8
_MOST_CHARACTERS = 6000
_MOST_RENDERED = 100_000
_COLOURS = dict(zip(Kind, SERIES_COLOURS, strict=False))
_PICKED = "prompt_part"


def show_breakdown(bench: Workbench) -> None:
    count = bench.count
    parts = count.parts
    if not count.tokens:
        st.caption("There is nothing to count yet.")
        return
    largest = sorted(range(len(parts)), key=lambda at: -parts[at].tokens)
    picked = st.session_state[choice(_PICKED, -1)]
    if not 0 <= picked < len(parts):
        picked = next((at for at in largest if parts[at].text), largest[0])
    overview, detail = st.columns([6, 5])
    with overview:
        show_chart(
            _bars(count, largest, picked),
            alt="Tokens in the largest parts of the prompt. The table below has them all.",
            key="prompt_chart",
            on_select=_pick_bar,
            selection_mode="points",
        )
        kinds = count.tokens_by_kind().items()
        st.html(legend_html({f"{kind} {tokens:,}": _COLOURS[kind] for kind, tokens in kinds}))
    with detail:
        _show_part(count, parts[picked])
    _show_table(count)
    if count.rendered is not None:
        with st.expander("The rendered prompt"):
            st.code(count.rendered[:_MOST_RENDERED], language=None, wrap_lines=True)
            _say_if_cut(count.rendered, _MOST_RENDERED)


def _bars(count: RequestCount, largest: list[int], picked: int) -> go.Figure:
    shown = largest[:_MOST_BARS]
    parts = [count.parts[at] for at in shown]
    others = Counter(part.kind for part in count.parts) - Counter(part.kind for part in parts)
    places = list(shown)
    # A dozen small tools matter together, so the rest are summed by kind.
    for kind, tokens in count.tokens_by_kind(without=shown).items():
        places.append(next(at for at in largest[len(shown) :] if count.parts[at].kind is kind))
        summed = Part(kind, f"{others[kind]:,} smaller {kind} parts", tokens)
        parts.append(summed if others[kind] > 1 else count.parts[places[-1]])
    rows = list(range(len(parts)))
    labels = [plotly(_shorten(part.label)) for part in parts]
    if picked in shown:
        labels[shown.index(picked)] = f"<b>{labels[shown.index(picked)]}</b>"
    bars = go.Bar(
        orientation="h",
        y=rows,
        x=[part.tokens for part in parts],
        customdata=[[at] for at in places],
        marker_color=[_COLOURS[part.kind] for part in parts],
        unselected_marker_opacity=1,
        texttemplate="%{x:,}",
        textposition="outside",
        cliponaxis=False,
        hovertemplate="%{x:,} tokens<extra></extra>",
    )
    return go.Figure(bars).update_layout(
        height=20 + 26 * len(parts),
        margin={"l": 0, "r": 50, "t": 0, "b": 0},
        xaxis={"visible": False, "fixedrange": True},
        yaxis={"tickvals": rows, "ticktext": labels, "autorange": "reversed", "fixedrange": True},
    )


def _shorten(label: str) -> str:
    return label if len(label) <= 32 else f"{label[:31]}…"


def _show_table(count: RequestCount) -> None:
    st.dataframe(
        [
            {
                "Part": part.label,
                "Kind": part.kind,
                "Tokens": part.tokens,
                "Share": count.share(part),
            }
            for part in count.parts
        ],
        column_config={
            "Tokens": st.column_config.NumberColumn(format="localized"),
            "Share": st.column_config.NumberColumn(format="percent"),
        },
        key="prompt_parts",
        on_select=_pick_row,
        selection_mode="single-cell",
        row_height=30,
        alt="Every part of the prompt, in order, with its tokens",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"The parts add up to {count.tokens:,}. Click a bar or a row to see its tokens.")
        st.download_button(
            "CSV", lambda: csv_bytes(count.part_records()), "parts.csv", icon=":material/download:"
        )


def _show_part(count: RequestCount, part: Part) -> None:
    st.markdown(f"**{markdown(part.label)}**: {part.tokens:,} tokens")
    if part.note:
        st.caption(markdown(part.note))
    if part.text:
        special = count.rendered is not None
        with st.container(height=260, key="prompt_part_tokens"):
            show_tokens(count.tokenizer.tokenize(part.text[:_MOST_CHARACTERS], special))
    _say_if_cut(part.text, _MOST_CHARACTERS)


def _say_if_cut(text: str, shown: int) -> None:
    if len(text) > shown:
        st.caption(f"The first {shown:,} of {len(text):,} characters.")


def _pick_bar() -> None:
    if points := st.session_state["prompt_chart"].selection.points:
        st.session_state[_PICKED] = points[0]["customdata"][0]


def _pick_row() -> None:
    if cells := st.session_state["prompt_parts"].selection.cells:
        st.session_state[_PICKED] = cells[0][0]
