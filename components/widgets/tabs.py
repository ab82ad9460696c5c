"""Tabs that are remembered and shared by name, and of which only the open one is drawn."""

from collections.abc import Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import state


def open_tab(key: str, labels: Mapping[str, str]) -> tuple[str, DeltaGenerator]:
    """Draw a tab for each name in `labels`. Returns the open one's name and its container."""
    # st.tabs knows its tabs by label and has no persist_state, so the name is kept beside it.
    widget = f"{key}_labels"
    names = {label: name for name, label in labels.items()}
    # Not by a callback, which Streamlit never repeats if a quick second action cuts it short.
    given = st.session_state.get(f"_{widget}")
    if (clicked := st.session_state.get(widget, given)) != given:
        state.put(key, names.get(str(clicked)))
    name: str = st.session_state[state.choice(key, next(iter(labels)), labels)]
    if st.session_state.get(widget) != labels[name]:
        st.session_state[widget] = labels[name]
    st.session_state[f"_{widget}"] = labels[name]
    tabs = st.tabs(list(names), key=widget, on_change="rerun")
    return name, tabs[list(labels).index(name)]
