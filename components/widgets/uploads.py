"""A file uploader whose files survive a visit to another page."""

from typing import Any, NamedTuple

import streamlit as st

from components.widgets import literal

_MAX_LISTED = 5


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

    chosen = st.file_uploader(label, key=key, **options)
    files = chosen if isinstance(chosen, list) else [chosen] if chosen else []
    shown = [Upload(file.name, file.getvalue(), file.file_id) for file in files]
    st.session_state[f"_{key}_shown"] = shown
    if shown and not options["accept_multiple_files"]:
        earlier.clear()
    earlier[:] = [old for old in earlier if all(old.name != new.name for new in shown)]

    if len(earlier) > _MAX_LISTED:
        label = f"Remove the {len(earlier):,} files from before"
        st.button(label, key=f"_{key}_remove", icon=":material/close:", on_click=earlier.clear)
    elif earlier:
        with st.container(horizontal=True, gap="small"):
            for upload in earlier:
                st.button(
                    literal.markdown(upload.name),
                    key=f"_{key}_remove_{upload.id}",
                    icon=":material/close:",
                    help="Remove this file",
                    on_click=earlier.remove,
                    args=(upload,),
                )
    return [*earlier, *shown]
