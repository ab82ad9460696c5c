"""Draw changes, with the whitespace and invisible characters in them made visible."""

from collections.abc import Iterator
from html import escape
from itertools import islice

import streamlit as st

from components.widgets.token_html import visible_html
from tokenprism.prompts.changes import Passage, Piece

_MOST_PASSAGES = 50
_MOST_CHARACTERS = 1500


def show_changes(passages: Iterator[Passage]) -> None:
    rows = "".join(map(_row, islice(passages, _MOST_PASSAGES)))
    st.html(f'<div class="prompt-diff" role="group" aria-label="Changes" tabindex="0">{rows}</div>')
    if next(passages, None):
        st.caption(f"These are the first {_MOST_PASSAGES} passages that change.")


def _row(passage: Passage) -> str:
    text = "".join(map(_piece, passage.pieces))
    return f'<div><small>{escape(passage.where)}</small><samp dir="auto">{text}</samp></div>'


def _piece(piece: Piece) -> str:
    kind, text = piece
    if kind == "kept":
        return escape(text)
    tag = "del" if kind == "removed" else "ins"
    shown = visible_html(text[:_MOST_CHARACTERS]).replace("<q></q>", "<q></q><br>")
    more = "…" if len(text) > _MOST_CHARACTERS else ""
    return f'<{tag} class="tp-tokens spaces">{shown}{more}</{tag}>'
