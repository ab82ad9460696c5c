"""The settings that change what the columns count and show."""

from typing import NamedTuple

import streamlit as st

from components.state import choice

_SHOW = {"spaces": "Spaces", "ids": "IDs", "differences": "Differences"}
_LINE_ENDS = {"as_uploaded": "As uploaded", "lf": "LF", "crlf": "CRLF"}


class Switches(NamedTuple):
    special: bool = False
    added: bool = False
    spaces: bool = False
    ids: bool = False
    differences: bool = False


def pick_switches() -> tuple[Switches, str | None]:
    """Also the line end to count, if it is not the text's own."""
    show = st.pills(
        "Show",
        _SHOW,
        format_func=_SHOW.__getitem__,
        selection_mode="multi",
        key=choice("compare_show", ["spaces"], _SHOW),
        persist_state="session",
        label_visibility="collapsed",
    )
    with st.popover("More", type="tertiary"):
        special = st.toggle(
            "Special tokens",
            key=choice("compare_special", False, label="Special tokens"),
            persist_state="session",
            help="Read text such as `<|endoftext|>` as one control token, not as plain text.",
        )
        added = st.toggle(
            "Added tokens",
            key=choice("compare_added", False, label="Added tokens"),
            persist_state="session",
            help="Add what the model adds to every text, such as BOS, CLS and SEP.",
        )
        line_ends = st.radio(
            "Line ends to count",
            _LINE_ENDS,
            format_func=_LINE_ENDS.__getitem__,
            key=choice("compare_line_ends", "as_uploaded", _LINE_ENDS),
            persist_state="session",
            horizontal=True,
        )
    switches = Switches(special, added, *(name in show for name in _SHOW))
    return switches, {"lf": "\n", "crlf": "\r\n"}.get(line_ends)
