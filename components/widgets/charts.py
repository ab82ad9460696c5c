"""What all Plotly charts have in common."""

from typing import Any

# Plotly uses pandas if it finds it, even while another thread is half-way through importing it.
import pandas  # noqa: F401
import streamlit as st

from components import state

# Okabe and Ito's colour-blind-safe set, with grey for black so that it shows on both themes.
SERIES_COLOURS = [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#8c8c8c",
    "#c7b800",
]


def show_chart(figure: Any, *, alt: str, **options: Any) -> Any:
    """Draw a Plotly figure; `options` go to st.plotly_chart, whose result is returned."""
    if st.session_state.get(state.LARGE_TYPE):
        large = {"size": 18}
        figure.update_layout(font=large, legend_font=large)
        figure.update_xaxes(tickfont=large, title_font=large)
        figure.update_yaxes(tickfont=large, title_font=large)
    options["config"] = {"displayModeBar": False} | options.get("config", {})
    return st.plotly_chart(figure, alt=alt, **options)
