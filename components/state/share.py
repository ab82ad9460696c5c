"""The share dialog: a link to what is on the screen, and a list of what it holds."""

from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from components import state
from components.server import access
from components.state import links
from components.widgets import literal
from tokenprism.errors import TokenprismError
from tokenprism.text import plural

_OPEN = "_sharing"
_PREVIEW_CHARACTERS = 60


def share_button(page: str) -> None:
    if st.button("Share", icon=":material/link:", type="tertiary", key="share"):
        st.session_state[_OPEN] = page


def show_dialog_if_open(page: str) -> None:
    """Call after the page, when all that is on the screen has been declared."""
    if st.session_state.get(_OPEN) == page:
        _dialog()
    else:
        _close()


def _close() -> None:
    st.session_state.pop(_OPEN, None)


@st.dialog("Share this page", width="medium", on_dismiss=_close)
def _dialog() -> None:
    kept = state.memory()
    # A text that was set in this run, or came with the click, may not have been declared yet.
    latest = kept.values | kept.incoming
    on_screen = {
        key: shown._replace(value=latest.get(key, shown.value)) if key in kept.defaults else shown
        for key, shown in kept.on_screen.items()
    }
    has_own_text = any(shown.is_typed and not shown.is_default for shown in on_screen.values())
    with_text = has_own_text and st.toggle(
        "Include my text",
        help="It goes after the # of the link, which browsers do not send to servers."
        " Anyone who has the link can read it.",
    )
    # Without it, an untouched example is left out too, lest it replace the reader's own text.
    held = {key: shown for key, shown in on_screen.items() if with_text or not shown.is_typed}

    address = st.context.url or ""
    address += "" if urlsplit(address).path else "/"
    try:
        fragment = links.pack({key: shown.value for key, shown in held.items()})
        st.container(key="share_link").code(address + fragment, language=None)
    except TokenprismError as error:
        literal.show_error(error)
    _list_contents(list(held.values()))
    if left_out := kept.left_out + (["your text"] if has_own_text and not with_text else []):
        st.info(
            f"The link leaves out {literal.markdown(' and '.join(left_out))}.",
            icon=":material/info:",
        )
    if access.is_loopback(urlsplit(address).hostname):
        st.warning(
            "This link points at localhost, so it opens only on this computer. To serve a class,"
            " run `tokenprism serve --host 0.0.0.0` and open the app by this computer's address.",
            icon=":material/lan:",
        )


def _list_contents(held: list[state.OnScreen]) -> None:
    def entry(shown: state.OnScreen) -> str:
        return f"**{literal.markdown(shown.label)}**: {literal.markdown(_describe(shown))}"

    texts = [entry(shown) for shown in held if shown.is_typed]
    settings = " · ".join(entry(shown) for shown in held if not shown.is_typed)
    lines = [f"- {line}" for line in [*texts, settings] if line]
    st.container(key="share_contents").caption("\n".join(["The link holds:", *lines]))


def _describe(shown: state.OnScreen) -> str:
    def one(value: Any) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        label = (shown.option_labels or {}).get(value) if isinstance(value, str) else None
        return label if isinstance(label, str) else "none" if value is None else str(value)

    value = shown.value
    if shown.is_typed and isinstance(value, str) and value:
        start = " ".join(value[:_PREVIEW_CHARACTERS].split())
        more = "…" if len(value) > _PREVIEW_CHARACTERS else ""
        return f"“{start}{more}” ({len(value):,} {plural(len(value), 'character')})"
    return ", ".join(map(one, value if isinstance(value, list | tuple) else [value])) or "none"
