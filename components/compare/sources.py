"""Where the Compare page's text and own tokenizers come from: uploads and other pages."""

from collections.abc import Callable

import streamlit as st

from components import state
from components.widgets import literal
from components.widgets.picker import add_own_tokenizer
from components.widgets.uploads import new_text, new_upload
from tokenprism.errors import TokenprismError
from tokenprism.limits import MAX_FILE_BYTES, MAX_PAGE_CHARACTERS
from tokenprism.live.edited_text import check_length

_MAX_TEXT_FILE_MB = 4 * MAX_PAGE_CHARACTERS // 10**6 + 1
_NOTICE = "_compare_notice"


def open_in_compare(text: str) -> None:
    """Go to Compare with `text` in its editor. Call it from a page, not from a callback."""
    check_length(len(text))
    state.replace_text(text)
    st.switch_page("pages/compare.py")


def upload() -> tuple[str, str] | None:
    """Draw the uploaders. Returns the last text file's ID, and how that file was read."""
    with st.popover("Upload", type="tertiary"):
        for key, uploader in [("_text_file", _upload_text), ("_tokenizer_file", _upload_tokenizer)]:
            _keeping_its_error(uploader, key)
    return st.session_state.get(_NOTICE)


def _keeping_its_error(uploader: Callable[[str], None], key: str) -> None:
    """A file is handled once, but its error shows for as long as it is in the uploader."""
    try:
        uploader(key)
    except TokenprismError as error:
        st.session_state[f"{key}_refusal"] = (st.session_state[key].file_id, str(error))
    file_id, message = st.session_state.get(f"{key}_refusal", ("", ""))
    if (file := st.session_state.get(key)) and file.file_id == file_id:
        literal.show_error(message)


def _upload_text(key: str) -> None:
    if found := new_text("Text file", key, max_upload_size=_MAX_TEXT_FILE_MB):
        file, decoded = found
        check_length(len(decoded.text))
        state.replace_text(decoded.text)
        notice = f"{file.name} was read as {decoded.encoding}"
        notice += "; its byte order mark is not counted." if decoded.had_bom else "."
        st.session_state[_NOTICE] = (file.id, notice)


def _upload_tokenizer(key: str) -> None:
    label = "Your own tokenizer.json or SentencePiece model, as a column"
    if file := new_upload(label, key, max_upload_size=MAX_FILE_BYTES // 10**6):
        add_own_tokenizer(file.name, file.data)
