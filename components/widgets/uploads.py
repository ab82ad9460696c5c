"""The uploaders of every page, and the choice of encoding that goes beside them."""

from typing import Any, NamedTuple

import streamlit as st

from components import state
from components.server import upload_memory
from components.widgets import literal
from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import ENCODINGS, DecodedText, decode_text

_MAX_LISTED = 5
_DETECT = "detect"


class Upload(NamedTuple):
    name: str
    data: bytes
    id: str


def kept_uploads(label: str, key: str, **options: Any) -> list[Upload]:
    """Draw st.file_uploader with `options`, and return its files with those from before.

    Streamlit empties an uploader that was not drawn for a run, so those files are listed
    under it, each with a button that removes it.
    """
    options.setdefault("accept_multiple_files", True)
    earlier: list[Upload] = st.session_state.setdefault(f"_{key}_earlier", [])
    if key not in st.session_state:
        earlier += st.session_state.pop(f"_{key}_shown", [])

    shown = st.session_state[f"_{key}_shown"] = _uploader(label, key, options)
    in_uploader = {upload.id for upload in shown}
    earlier[:] = [old for old in earlier if old.id not in in_uploader]
    if shown and not options["accept_multiple_files"]:
        _remove(earlier, {upload.id for upload in earlier})

    if len(earlier) > _MAX_LISTED:
        label = f"Remove the {len(earlier):,} files from before"
        _remove_button(label, f"_{key}_remove", earlier, {upload.id for upload in earlier})
    elif earlier:
        with st.container(horizontal=True, gap="small"):
            for upload in earlier:
                name = literal.markdown(upload.name)
                _remove_button(name, f"_{key}_remove_{upload.id}", earlier, {upload.id})
    _tell_of_lost_files(key, [*earlier, *shown])
    return [*earlier, *shown]


def new_upload(label: str, key: str, **options: Any) -> Upload | None:
    """Draw an uploader for one file. Returns the file until one run has had it to its end."""
    upload = _only_upload(label, key, options)
    return upload if upload and state.needs_handling(upload.id) else None


def new_text(label: str, key: str, **options: Any) -> tuple[Upload, DecodedText] | None:
    """Like `new_upload`, with the encoding beside it. Another encoding reads the file again."""
    upload, encoding = _only_upload(label, key, options), pick_encoding(f"{key}_encoding")
    read_key, attempt = f"_{key}_read", (upload and upload.id, encoding)
    last_attempt, problem = st.session_state.get(read_key, (None, None))
    if upload and attempt != last_attempt:
        try:
            decoded = decode_text(upload.data, upload.name, encoding)
        except TokenprismError as error:
            problem = str(error)
            st.session_state[read_key] = attempt, problem
        else:
            # Only once, as a second time would undo what has been typed since.
            st.session_state[read_key] = attempt, None
            return upload, decoded
    if upload and problem:
        literal.show_error(problem)
    return None


def pick_encoding(key: str, **options: Any) -> str | None:
    """The encoding to give to decode_text. `options` go to st.selectbox."""
    labels = {_DETECT: "Detect"} | ENCODINGS
    chosen: str = st.selectbox(
        "Encoding",
        labels,
        format_func=labels.__getitem__,
        key=key,
        persist_state="session",
        **options,
    )
    return None if chosen == _DETECT else chosen


def _uploader(label: str, key: str, options: dict[str, Any]) -> list[Upload]:
    chosen = st.file_uploader(label, key=key, **options)
    files = chosen if isinstance(chosen, list) else [chosen] if chosen else []
    return [Upload(file.name, file.getvalue(), file.file_id) for file in files]


def _only_upload(label: str, key: str, options: dict[str, Any]) -> Upload | None:
    upload = next(iter(_uploader(label, key, options)), None)
    held, now = st.session_state.get(f"_{key}_held"), upload and upload.id
    if held and held != now:
        upload_memory.free(held)
    st.session_state[f"_{key}_held"] = now
    return upload


def _remove_button(label: str, key: str, earlier: list[Upload], ids: set[str]) -> None:
    icon = ":material/close:"
    st.button(label, key=key, icon=icon, help="Remove", on_click=_remove, args=(earlier, ids))


def _remove(earlier: list[Upload], ids: set[str]) -> None:
    earlier[:] = [upload for upload in earlier if upload.id not in ids]
    for file_id in ids:
        upload_memory.free(file_id)


def _tell_of_lost_files(key: str, uploads: list[Upload]) -> None:
    """The tab remembers how many files it had, and under which session, but not the files."""
    session = state.memory().session
    note = state.private(f"{key}_held", ["", 0])
    holder, count = [*st.session_state[note], "", 0][:2]
    if count and holder != session and not uploads:
        st.toast(
            "Uploaded files do not outlast a reload or a restart of the server. Add yours again.",
            icon=":material/upload:",
            duration="long",
        )
    st.session_state[note] = [session, len(uploads)] if uploads else ["", 0]
