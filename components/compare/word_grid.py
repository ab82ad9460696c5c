"""One word's forms against the chosen tokenizers."""

import html
import math

import streamlit as st

from components import state
from components.compare.headers import titles
from components.widgets.picker import PickedTokenizer, ready
from components.widgets.token_html import tokens_html, visible_html
from tokenprism.errors import TokenprismError
from tokenprism.forms import EXTRA_FORMS, MAX_WORD_CHARACTERS
from tokenprism.tokenizers.base import Tokenizer

WORD = "compare_word"
_MOST_ABREAST = 8


def pick_word() -> str:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Case and spaces", anchor=False, width="content")
        return st.text_input(
            "Word",
            key=state.typed(WORD, "red"),
            persist_state="session",
            max_chars=MAX_WORD_CHARACTERS,
            placeholder="Any word",
            label_visibility="collapsed",
            live="200ms",
            width=180,
        )


def pick_more_forms() -> tuple[list[str], list[str]]:
    """The names of the extra forms, and the user's own forms."""
    extras = state.choice("compare_forms", [], EXTRA_FORMS, label="More forms")
    own = state.typed("compare_own_forms", "", label="Your own forms")
    # Not a popover, where Esc would discard what is being typed. Empty while it is closed, so that
    # the editor is the page's only text area.
    fold = st.expander("More forms", key="compare_more_forms", on_change="rerun")
    if fold.open:
        with fold, st.container(horizontal=True):
            st.pills(
                "Add",
                EXTRA_FORMS,
                format_func=EXTRA_FORMS.__getitem__,
                selection_mode="multi",
                key=extras,
                persist_state="session",
            )
            label = "Your own forms, one a line (spaces count)"
            st.text_area(label, key=own, persist_state="session", max_chars=400)
    return st.session_state[extras], st.session_state[own].split("\n")


def show_word_grid(forms: list[str], picked: list[PickedTokenizer]) -> None:
    ready(picked, quiet=True)
    rows = [(_row_head(p), p.loading.tokenizer) for p in picked if p.loading.tokenizer]
    if not forms or not rows:
        return
    # In pairs, so that a form stays beside its twin with a space.
    abreast = 2 * math.ceil(len(forms) / math.ceil(len(forms) / _MOST_ABREAST) / 2)
    tables = (_table(forms[at : at + abreast], rows) for at in range(0, len(forms), abreast))
    st.html(f'<div class="tp-grid tp-forms tp-tokens spaces">{"".join(tables)}</div>')


def _row_head(picked: PickedTokenizer) -> str:
    title, beneath, _ = map(html.escape, titles(picked.name, picked.loading))
    return f'<th scope="row">{title} <small>{beneath}</small></th>'


def _table(forms: list[str], rows: list[tuple[str, Tokenizer]]) -> str:
    heads = "".join(
        f'<th scope="col"><div class="row">“<bdi>{visible_html(form, marks=True)}</bdi>”</div></th>'
        for form in forms
    )
    body = "".join(
        f"<tr>{head}{''.join(f'<td>{_cell(tokenizer, form)}</td>' for form in forms)}</tr>"
        for head, tokenizer in rows
    )
    return (
        '<table aria-label="Tokens of each form">'
        f"<thead><tr><th>Model</th>{heads}</tr></thead><tbody>{body}</tbody></table>"
    )


def _cell(tokenizer: Tokenizer, form: str) -> str:
    try:
        return tokens_html(tokenizer.tokenize(form), ids=True)
    except TokenprismError as error:
        return html.escape(str(error))
