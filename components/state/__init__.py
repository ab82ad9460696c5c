"""Values that outlive their widgets: across pages, reloads and share links.

Streamlit keeps a widget's value for the session. Declaring it here adds the browser tab's memory
and share links, and checks what comes from them:

    st.toggle("Reveal", key=choice("learn_reveal", False), persist_state="session")

A link holds what the last run declared, so declare a value only where it is shown. Keys and
options are stable names, never labels: see migrations.py.
"""

import secrets
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn, TypeVar, cast

import streamlit as st

from tokenprism.examples import OPENING
from tokenprism.text import repair_surrogates

TEXT = "text"
LARGE_TYPE = "large_type"

T = TypeVar("T")


class OnScreen(NamedTuple):
    """Something that a link to the page can hold."""

    label: str
    value: Any
    is_typed: bool
    """The user wrote it, so it goes into a link only if the user asks."""
    is_default: bool
    option_labels: Mapping[Any, Any] | None = None


@dataclass
class Memory:
    """One visitor's declared values. tab_memory.py keeps the browser tab in step with it."""

    session: str = field(default_factory=lambda: secrets.token_hex(8))
    values: dict[str, Any] = field(default_factory=dict)
    defaults: dict[str, Any] = field(default_factory=dict)
    incoming: dict[str, Any] = field(default_factory=dict)
    """From the tab, a link or `put`. Each is checked when it is next declared."""
    unsent: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    """Old and new values, until a run ends. One that is cut short may never reach the browser."""
    linked: set[str] = field(default_factory=set)
    """The keys that the last opened link held."""
    on_screen: dict[str, OnScreen] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    text_replaced: bool = False
    events_in_hand: set[str] = field(default_factory=set)
    events_handled: set[str] = field(default_factory=set)


class EndOfPage(BaseException):
    """Raised by `end_page`. Like Streamlit's own stop, it passes `except Exception`."""


def memory() -> Memory:
    found: Memory = st.session_state.setdefault("_memory", Memory())
    return found


def begin_run() -> None:
    kept = memory()
    kept.on_screen, kept.left_out, kept.events_in_hand = {}, [], set()
    _note_changes()


def end_run() -> None:
    memory().events_handled |= memory().events_in_hand
    memory().unsent.clear()
    _note_changes()


def needs_handling(event: str) -> bool:
    """True until a run that asked has reached its end: any click can cut a slow one short."""
    memory().events_in_hand.add(event)
    return event not in memory().events_handled


def _note_changes() -> None:
    """Take in what the widgets and the page have done to the declared values."""
    kept = memory()
    kept.values |= {key: st.session_state[key] for key in kept.values if key in st.session_state}


def end_page() -> NoReturn:
    """Use in place of st.stop, after which the tab's memory and Share could not be drawn."""
    raise EndOfPage


def choice(
    key: str,
    default: Any,
    among: Collection[Any] | None = None,
    between: tuple[float, float] | None = None,
    *,
    label: str = "",
) -> str:
    """Declare a setting, and return its key. `among` may map each option to its label."""

    def allowed(value: Any) -> bool:
        items = value if isinstance(value, list | tuple) else [value]
        if among is not None:
            return all(item in list(among) for item in items)
        if between is not None:
            return all(_is_number(item) and between[0] <= item <= between[1] for item in items)
        return True

    value = _declare(key, default, allowed)
    options = among if isinstance(among, Mapping) else None
    shown = OnScreen(label or _label_of(key), value, False, value == default, options)
    memory().on_screen[key] = shown
    return key


def typed(key: str, default: Any, *, label: str = "") -> str:
    """Declare something that the user writes. It goes into a link only if the user asks."""
    value = _declare(key, default)
    memory().on_screen[key] = OnScreen(label or _label_of(key), value, True, value == default)
    return key


def private(key: str, default: Any) -> str:
    """Declare a value that survives a reload but never goes into a link."""
    _declare(key, default)
    return key


def recall(key: str, default: T) -> T:
    """Read a value that need not be on the screen."""
    kept = memory()
    known = (source[key] for source in (kept.incoming, kept.values) if key in source)
    return cast(T, next((value for value in known if _same_shape(value, default)), default))


def put(key: str, value: Any) -> None:
    """Set a value from anywhere. Its widget shows it from its next declaration on."""
    memory().incoming[key] = value


def add_to_link(
    key: str,
    value: Any,
    label: str,
    *,
    is_typed: bool = False,
    is_default: bool = False,
    options: Mapping[Any, Any] | None = None,
) -> None:
    """Put in the link something on the screen that has no widget. See `take_from_link`."""
    memory().on_screen[key] = OnScreen(label, value, is_typed, is_default, options)


def take_from_link(key: str) -> Any:
    """What a link that was just opened holds under `key`, once. It is unchecked, or None."""
    kept = memory()
    if key not in kept.linked:
        return None
    kept.linked.remove(key)
    return kept.incoming.pop(key, None)


def left_out(what: str) -> None:
    """Tell the share dialog that `what`, on this page, cannot go in a link."""
    if what not in memory().left_out:
        memory().left_out.append(what)


def shared_text() -> str:
    """The key of the text that follows the user from page to page."""
    return typed(TEXT, OPENING)


def replace_text(text: str) -> None:
    """Put `text` in the editor, even over typing that has not been handed over yet."""
    put(TEXT, text)
    memory().text_replaced = True


def _declare(key: str, default: Any, allowed: Callable[[Any], bool] = lambda _: True) -> Any:
    kept = memory()
    current = st.session_state.get(key, kept.values.get(key, default))
    if current in kept.unsent.get(key, ()):
        kept.incoming.setdefault(key, kept.unsent[key][1])
    has_news = key in kept.incoming
    candidates = [kept.incoming.get(key, current), current]
    value = next((v for v in candidates if _same_shape(v, default) and allowed(v)), default)
    if isinstance(value, str):
        value = repair_surrogates(value)
    elif isinstance(default, float):
        value = float(value)
    # Setting it without need would undo what the user is typing into the widget.
    if has_news or key not in st.session_state or value != current:
        st.session_state[key] = value
    # Only now, as Streamlit may end the run at any use of its session state.
    if has_news:
        kept.incoming.pop(key, None)
        kept.unsent[key] = kept.unsent.get(key, (current,))[0], value
    kept.values[key], kept.defaults[key] = value, default
    return value


def _label_of(key: str) -> str:
    """`compare_line_ends` is listed as "Line ends"."""
    return (key.partition("_")[2] or key).replace("_", " ").capitalize()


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
