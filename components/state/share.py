"""The share dialog."""

from urllib.parse import urlsplit

import streamlit as st

from components import state
from components.server import access
from components.state import links
from components.widgets import literal
from tokenprism.errors import TokenprismError


@st.dialog("Share this page", width="medium")
def share_dialog(unshareable: list[str]) -> None:
    kept = state.memory()
    latest = kept.values | kept.incoming  # the click may have come with the text
    values = {key: latest[key] for key in kept.on_page if kept.kinds[key] != "private"}
    own = [k for k in values if kept.kinds[k] == "typed" and values[k] != kept.on_page[k]]
    left_out = list(unshareable)
    with_text = bool(own) and st.toggle(
        "Include my text",
        help="It goes after the # of the link, which browsers do not send to servers."
        " Anyone who has the link can read it.",
    )
    if not with_text:
        # An untouched example is left out too, so that it does not replace the reader's text.
        values = {key: value for key, value in values.items() if kept.kinds[key] != "typed"}
        left_out += ["your text"] if own else []

    address = st.context.url or ""
    address += "" if urlsplit(address).path else "/"
    try:
        st.container(key="share_link").code(address + links.pack(values), language=None)
    except TokenprismError as error:
        literal.show_error(error)
    if left_out:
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
