"""Keeps declared values in the browser tab, and takes in share links.

The browser owns the shared text. It hands it over when the editor loses focus, which comes
before any click elsewhere, so typing never costs a script run. The tab's message is component
state, which comes with every run: a trigger would be lost when that click cuts its run short.
"""

import secrets
import time
from dataclasses import dataclass
from typing import Any

import streamlit as st

from components import state
from components.server import static
from components.state import links
from tokenprism.errors import TokenprismError
from tokenprism.examples import OPENING

_KEY = "_hidden_tab"
_PATIENCE_SECONDS = 20
_mount = static.component("tab_memory", "state/memory.js")


@dataclass
class _Tab:
    """What is known of the tab."""

    restored: bool = False
    deadline: float | None = None
    text: str = OPENING
    revision: str = ""
    push: dict[str, str] | None = None
    """A text that Python set, sent until the tab answers with a later one."""
    link: str = ""
    link_error: str | None = None
    refusals: int = 0
    """How many of its uploads the server has refused."""
    refusal_is_new: bool = False


def sync() -> None:
    """Call once a run, before the page."""
    message = st.session_state.get(_KEY, {}).get("message") or {}
    if message.get("session") == state.memory().session:
        _receive(message)
    data = _outgoing() | {"chartScript": static.chart_script()}
    _mount(key=_KEY, data=data, on_message_change=lambda: None)


def keep(place: str = "fragment") -> None:
    """Send what was declared after `sync`. Call last in a page, and in a fragment."""
    state.end_run()
    _mount(key=f"{_KEY}_{place}", data=_outgoing() | {"afterwards": True})


@st.fragment(run_every=7 * 24 * 3600)  # a string would import pandas
def rerun_on_reconnection() -> None:
    """Streamlit runs the app as soon as it reconnects only if a timed fragment is on the page.

    Otherwise a restarted server would first hear of the tab with the user's next action, and
    have neither the callback for it nor the tab's values.
    """


def wait_if_resumed() -> None:
    """After a restart, draw nothing until the tab answers: defaults would replace its values.

    The answer starts a run, which ends this one. Call in a hidden container.
    """
    session, tab = state.memory().session, _tab()
    # A browser reports a widget that it already shows, with the value that it had.
    if st.text_input("Session", session, key="_first_session") != session:
        tab.deadline = tab.deadline or time.monotonic() + _PATIENCE_SECONDS
        # Each look at the session state lets Streamlit end the run.
        while not _tab().restored and time.monotonic() < tab.deadline:
            time.sleep(0.05)


def take_link_error() -> str | None:
    error, _tab().link_error = _tab().link_error, None
    return error


def take_upload_refusal() -> bool:
    is_new, _tab().refusal_is_new = _tab().refusal_is_new, False
    return is_new


def _outgoing() -> dict[str, Any]:
    kept, tab = state.memory(), _tab()
    text = state.recall(state.TEXT, OPENING)
    if kept.text_replaced or text != tab.text:
        tab.text, tab.push = text, {"id": secrets.token_hex(8), "text": text}
        kept.text_replaced = False
    return {
        "session": kept.session,
        "restored": tab.restored,
        "values": {k: v for k, v in (kept.values | kept.incoming).items() if k != state.TEXT},
        "typed": [key for key, shown in kept.on_screen.items() if shown.is_typed],
        "revision": tab.revision,
        "push": tab.push,
        "link": tab.link,
    }


def _tab() -> _Tab:
    tab: _Tab = st.session_state.setdefault("_tab_status", _Tab())
    return tab


def _receive(message: dict[str, Any]) -> None:
    """Each part of a message counts once, however many runs it comes with."""
    kept, tab = state.memory(), _tab()
    if isinstance(values := message.get("values"), dict) and not tab.restored:
        tab.restored = True
        # What the user has done since this session began is newer than what the tab kept.
        changed = {key for key, value in kept.values.items() if value != kept.defaults[key]}
        kept.incoming = {k: v for k, v in values.items() if k not in changed} | kept.incoming
    if isinstance(message.get("text"), str) and message.get("revision") != tab.revision:
        # A text typed before our last replacement arrived is out of date.
        up_to_date = tab.push is None or message.get("pushed") == tab.push["id"]
        if up_to_date and not kept.text_replaced:
            tab.text = kept.incoming[state.TEXT] = message["text"]
            tab.revision, tab.push = str(message.get("revision")), None
    if isinstance(refusals := message.get("refusals"), int) and refusals > tab.refusals:
        tab.refusals, tab.refusal_is_new = refusals, True
    if isinstance(link := message.get("link"), dict) and link.get("id") != tab.link:
        tab.link = str(link.get("id"))
        try:
            values = links.unpack(str(link.get("fragment")))
        except TokenprismError as error:
            tab.link_error = str(error)
            return
        kept.incoming |= values
        kept.linked = set(values)
        kept.text_replaced |= state.TEXT in values
