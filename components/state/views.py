"""Widgets that show a value which is kept elsewhere, and which other widgets also change.

    st.pills("Set", SETS, default=value, key=views.key_for("sets", value))

A callback is not enough to hear of a click: Streamlit never repeats one that a quick second action
cuts short. And that action reports each widget's old value, which must not pass for a click.
"""

from dataclasses import dataclass
from typing import Any

import streamlit as st


@dataclass
class _View:
    name: str
    value: Any
    generation: int = 0

    @property
    def key(self) -> str:
        return f"{self.name}_{self.generation}"


def key_for(name: str, value: Any) -> str:
    """The key of a widget whose default is `value`. It is a new widget if it showed another."""
    view = _views().setdefault(name, _View(name, value))
    if view.value != value:
        view.generation += st.session_state.get(view.key, view.value) != value
        view.value = value
    return view.key


def given(name: str, default: Any) -> Any:
    """The value that the widget was last asked to show."""
    return view.value if (view := _views().get(name)) else default


def shown(name: str) -> Any:
    view = _views()[name]
    return st.session_state.get(view.key, view.value)


def user_changed(name: str) -> bool:
    return name in _views() and shown(name) != _views()[name].value


def _views() -> dict[str, _View]:
    views: dict[str, _View] = st.session_state.setdefault("_views", {})
    return views
