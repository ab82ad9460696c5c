"""Where the Compare page's text and own tokenizers come from: examples and uploads."""

import streamlit as st

from components import state
from components.widgets import literal
from components.widgets.picker import add_own_tokenizer
from tokenprism.errors import TokenprismError
from tokenprism.examples import EXAMPLES
from tokenprism.files.decoding import decode_text
from tokenprism.limits import MAX_FILE_BYTES, MAX_PAGE_CHARACTERS
from tokenprism.live.edited_text import check_length

_MAX_TEXT_FILE_MB = 4 * MAX_PAGE_CHARACTERS // 10**6 + 1


def open_in_compare(text: str) -> None:
    """Go to Compare with `text` in its editor. Call it from a page, not from a callback."""
    check_length(len(text))
    state.replace_text(text)
    st.switch_page("pages/compare.py")


def pick_example() -> None:
    def use() -> None:
        if name := st.session_state["_example"]:
            state.replace_text(EXAMPLES[name])
            st.session_state["_example"] = st.session_state["_text_notice"] = None

    st.selectbox(
        "Example", EXAMPLES, index=None, key="_example", placeholder="Try a text", on_change=use
    )


def upload_text() -> None:
    def use() -> None:
        if file := st.session_state["_text_file"]:
            try:
                decoded = decode_text(file.getvalue(), file.name)
                check_length(len(decoded.text))
            except TokenprismError as error:
                st.session_state["_upload_error"] = str(error)
                return
            state.replace_text(decoded.text)
            notice = f"{file.name} was read as {decoded.encoding}"
            notice += "; its byte order mark is not counted." if decoded.had_bom else "."
            st.session_state["_text_notice"] = notice

    st.file_uploader(
        "Text file", key="_text_file", max_upload_size=_MAX_TEXT_FILE_MB, on_change=use
    )


def upload_tokenizer() -> None:
    def use() -> None:
        if file := st.session_state["_tokenizer_file"]:
            try:
                add_own_tokenizer(file.name, file.getvalue())
            except TokenprismError as error:
                st.session_state["_upload_error"] = str(error)

    st.file_uploader(
        "Your own tokenizer.json, as a column",
        type="json",
        key="_tokenizer_file",
        max_upload_size=MAX_FILE_BYTES // 10**6,
        on_change=use,
    )


def show_upload_error() -> None:
    if error := st.session_state.pop("_upload_error", None):
        literal.show_error(error)


def text_notice() -> str:
    """How the uploaded file was read."""
    return str(st.session_state.get("_text_notice") or "")
