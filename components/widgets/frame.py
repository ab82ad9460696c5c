"""What surrounds every page: its name, styles, the tab's memory, sharing and large type."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from components import state
from components.server import upload_memory
from components.state import chosen_models, share, tab_memory
from components.widgets import literal
from components.widgets.token_html import stylesheet
from tokenprism.errors import TokenprismError

_HERE = Path(__file__).parent
_NAME = '<div class="app-name"><i></i><i></i><i></i><span>tokenprism</span></div>'


def configure() -> None:
    """Call before st.navigation, which would otherwise fetch a favicon from Google."""
    st.set_page_config("tokenprism", page_icon=str(_HERE / "icon.svg"), layout="wide")


def run(page: st.Page, pages: Sequence[st.Page]) -> None:
    st.set_page_config(f"{page.title} · tokenprism")
    state.begin_run()
    st.html(f"<style>{stylesheet()}{(_HERE / 'frame.css').read_text()}</style>")
    with st.container(key="app_tools", horizontal=True, vertical_alignment="center"):
        st.html(_NAME, width="content")
        tab_memory.sync()
        switch = st.container(width="content")
        share.share_button(page.title)
    # On a phone Streamlit folds its own navigation away behind a button.
    with st.container(key="app_pages", horizontal=True, gap=None, wrap=False):
        for each in pages:
            st.page_link(each, icon="")
    # Always drawn, so that a message does not move the page's elements and so remount them.
    with st.container(key="app_notices"):
        if error := tab_memory.take_link_error():
            literal.show_error(error)
        if tab_memory.take_upload_refusal():
            st.toast(upload_memory.REFUSAL, icon=":material/error:", duration="infinite")
    body, hidden = st.container(key="app_page"), st.container(key="_hidden_end")
    with hidden:
        tab_memory.rerun_on_reconnection()
        tab_memory.wait_if_resumed()
        chosen_models.bind_to_address()
    key = state.choice(state.LARGE_TYPE, False, label="Large type")
    if switch.toggle("Large type", key=key, persist_state="session"):
        st.html(_HERE / "large-type.css")
    with body:
        try:
            page.run()
        except state.EndOfPage:
            pass
        except TokenprismError as error:
            literal.show_error(error)
    with hidden:
        tab_memory.keep("page")
    share.show_dialog_if_open(page.title)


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
