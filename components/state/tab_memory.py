"""Keeps declared values in the browser tab, and takes in share links.

The browser owns the shared text. It hands it over when the editor loses focus, which comes
before any click elsewhere, so typing never costs a script run.
"""

import secrets
from dataclasses import dataclass
from typing import Any

import streamlit as st

from components import state
from components.server import static
from components.state import links
from tokenprism.errors import TokenprismError
from tokenprism.examples import OPENING

_KEY = "_tab"
_mount = static.component("tab_memory", "state/memory.js")


@dataclass
class _Tab:
    """What is known of the tab."""

    restored: bool = False
    text: str = OPENING
    revision: str = ""
    push: dict[str, str] | None = None
    """A text that Python set, sent until the tab answers with a later one."""
    link: str = ""
    link_error: str | None = None


def sync() -> None:
    """Call once a run, before the page."""
    _mount(
        key=_KEY,
        data=_outgoing() | {"chartScript": static.chart_script()},
        on_message_change=_receive,
    )


def keep(place: str = "fragment") -> None:
    """Send what was declared after `sync`. Call last in a page, and in a fragment."""
    _mount(key=f"_tab_{place}", data=_outgoing() | {"afterwards": True})
    state.memory().delivered = None


def _outgoing() -> dict[str, Any]:
    kept, tab = state.memory(), _tab()
    text = kept.incoming.get(state.TEXT, kept.values.get(state.TEXT, OPENING))
    if kept.text_replaced or text != tab.text:
        tab.text, tab.push = text, {"id": secrets.token_hex(8), "text": text}
        kept.text_replaced = False
    values = {key: value for key, value in kept.values.items() if key != state.TEXT}
    return {
        "session": kept.session,
        "restored": tab.restored,
        "values": values | {k: v for k, v in kept.incoming.items() if k != state.TEXT},
        "revision": tab.revision,
        "push": tab.push,
        "link": tab.link,
        "page": kept.page,
    }


def take_link_error() -> str | None:
    error, _tab().link_error = _tab().link_error, None
    return error


def _tab() -> _Tab:
    tab: _Tab = st.session_state.setdefault("_tab_status", _Tab())
    return tab


def _receive() -> None:
    message: dict[str, Any] = st.session_state[_KEY].get("message") or {}
    kept, tab = state.memory(), _tab()
    if isinstance(message.get("values"), dict) and not tab.restored:
        tab.restored = True
        kept.incoming |= message["values"]
        if "t" in st.query_params:
            kept.incoming.pop("tokenizers", None)  # the address has the last word
    # A text typed before our last replacement arrived is out of date.
    up_to_date = tab.push is None or message.get("pushed") == tab.push["id"]
    if isinstance(message.get("text"), str) and up_to_date and not kept.text_replaced:
        tab.text = kept.incoming[state.TEXT] = message["text"]
        tab.revision, tab.push = str(message.get("revision")), None
    if isinstance(link := message.get("link"), dict) and link.get("id") != tab.link:
        tab.link = str(link.get("id"))
        try:
            values = links.unpack(str(link.get("fragment")))
        except TokenprismError as error:
            tab.link_error = str(error)
            return
        kept.incoming |= values
        kept.text_replaced = state.TEXT in values
