"""What surrounds every page: styles, the tab's memory, sharing and large type."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from components import state
from components.state import tab_memory
from components.state.share import share_dialog
from components.widgets import literal
from components.widgets.token_html import stylesheet
from tokenprism.errors import TokenprismError

_HERE = Path(__file__).parent


def configure() -> None:
    """Call before st.navigation, which would otherwise fetch a favicon from Google."""
    st.set_page_config("tokenprism", page_icon=str(_HERE / "icon.svg"), layout="wide")


def run(page: Page) -> None:
    st.set_page_config(f"{page.title} · tokenprism")
    state.begin_run(page.title)
    st.html(f"<style>{stylesheet()}{(_HERE / 'frame.css').read_text()}</style>")
    with st.container(key="app_tools", horizontal=True, vertical_alignment="center"):
        tab_memory.sync()
        large = st.toggle("Large type", key=state.choice(state.LARGE_TYPE, False))
        sharing = st.button("Share", icon=":material/link:", type="tertiary")
    if large:
        st.html(_HERE / "large-type.css")
    # Always drawn, so that a message does not move the page's elements and so remount them.
    with st.container(key="app_notices"):
        if error := tab_memory.take_link_error():
            literal.show_error(error)
    if sharing:
        # Before the page, which may stop early; what it declared on its last run still holds.
        share_dialog(state.memory().left_out)
    state.memory().left_out = []
    page.run()
    tab_memory.keep("page")


def explain(error: Exception) -> bool:
    """Show a message in place of a traceback."""
    if isinstance(error, TokenprismError):
        literal.show_error(error)
    else:
        literal.show_error(
            f"Something went wrong in tokenprism ({type(error).__name__}). Your text is safe:"
            " reload the page to go on."
        )
    return True
