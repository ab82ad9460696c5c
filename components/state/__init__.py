"""Values that outlive their widgets: across pages, reloads and share links.

A page declares a value and hands the returned key to its widget:

    st.toggle("Reveal", key=choice("learn_reveal", False))
"""

import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, Literal

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from tokenprism.examples import OPENING
from tokenprism.text import repair_surrogates

TEXT = "text"
LARGE_TYPE = "large_type"

Kind = Literal["choice", "typed", "private"]


@dataclass
class Memory:
    """One visitor's declared values. tab_memory.py keeps the browser tab in step with it."""

    session: str = field(default_factory=lambda: secrets.token_hex(8))
    values: dict[str, Any] = field(default_factory=dict)
    kinds: dict[str, Kind] = field(default_factory=dict)
    incoming: dict[str, Any] = field(default_factory=dict)
    """From the tab or a link. Each is checked when its page declares it."""
    page: str = ""
    on_page: dict[str, Any] = field(default_factory=dict)
    """The keys that this page has declared, with their defaults."""
    delivered: set[str] | None = None
    """The keys that the browser has, or that this run has set. None between runs."""
    left_behind: set[str] = field(default_factory=set)
    """The last page's keys, under which the browser may still report that page's widgets."""
    left_out: list[str] = field(default_factory=list)
    text_replaced: bool = False


def memory() -> Memory:
    found: Memory = st.session_state.setdefault("_memory", Memory())
    return found


def begin_run(page: str) -> None:
    kept = memory()
    # Streamlit drops a widget's state at the end of the first run that does not draw it.
    kept.values |= {key: st.session_state[key] for key in kept.values if key in st.session_state}
    kept.delivered = None
    if page != kept.page:
        kept.left_behind = set(kept.on_page)
        kept.page, kept.on_page = page, {}


def choice(
    key: str,
    default: Any,
    among: Collection[Any] | None = None,
    between: tuple[float, float] | None = None,
) -> str:
    """Declare a setting. It goes into every share link of its page."""

    def allowed(value: Any) -> bool:
        items = value if isinstance(value, list | tuple) else [value]
        if among is not None:
            return all(item in list(among) for item in items)
        if between is not None:
            return all(_is_number(item) and between[0] <= item <= between[1] for item in items)
        return True

    return _declare(key, default, "choice", allowed)


def typed(key: str, default: Any) -> str:
    """Declare something that the user writes. It goes into a link only if the user asks."""
    return _declare(key, default, "typed", lambda _: True)


def private(key: str, default: Any) -> str:
    """Declare a value that survives a reload but never goes into a link."""
    return _declare(key, default, "private", lambda _: True)


def shared_text() -> str:
    """The key of the text that follows the user from page to page."""
    return typed(TEXT, OPENING)


def text_is_own() -> bool:
    return bool(st.session_state[shared_text()] != OPENING)


def replace_text(text: str) -> None:
    """Put `text` in the editor, even over typing that has not been handed over yet."""
    kept = memory()
    kept.incoming[TEXT], kept.text_replaced = text, True


def left_out(what: str) -> None:
    """Tell the share dialog that `what`, on this page, cannot go in a link."""
    if what not in memory().left_out:
        memory().left_out.append(what)


def _declare(key: str, default: Any, kind: Kind, allowed: Callable[[Any], bool]) -> str:
    kept = memory()
    current = st.session_state.get(key, kept.values.get(key, default))
    candidates = [kept.incoming.pop(key, current), current]
    value = next((v for v in candidates if _same_shape(v, default) and allowed(v)), default)
    if isinstance(value, str):
        value = repair_surrogates(value)
    elif isinstance(default, float):
        value = float(value)
    # A widget that appears late in the browser starts empty unless that run sets it. One that is
    # there already must be left alone, or what the user is typing into it would be undone.
    if kept.delivered is None:
        kept.delivered = _keys_in_browser() - kept.left_behind
    if key not in kept.delivered or key not in st.session_state or value != current:
        st.session_state[key] = value
        kept.delivered.add(key)
    kept.values[key], kept.kinds[key], kept.on_page[key] = value, kind, default
    return key


def _keys_in_browser() -> set[str]:
    """The widgets whose values came with this run's request. Their IDs end in their keys."""
    context = get_script_run_ctx()
    states = context.session_state.get_widget_states() if context else []
    return {state.id.split("-", 2)[-1] for state in states}


def _same_shape(value: Any, default: Any) -> bool:
    if default is None:
        return value is None or isinstance(value, str | int | float)
    if isinstance(default, list | tuple):
        return isinstance(value, list | tuple) and (
            not default or all(any(_same_shape(v, d) for d in default) for v in value)
        )
    return _is_number(value) if isinstance(default, float) else type(value) is type(default)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)
