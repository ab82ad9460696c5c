"""The inputs that the lessons and labs share."""

from collections.abc import Mapping

import streamlit as st

from components import state
from components.widgets import literal
from tokenprism.errors import TokenprismError
from tokenprism.examples import OPENING
from tokenprism.learn.wording import listed
from tokenprism.tokenizers.base import Tokenizer

TRY_IT = "Try it: change this"


class ClosedTokenizerError(TokenprismError):
    """No fault of the user's, so it is said calmly."""


def pick_one(tokenizers: Mapping[str, Tokenizer]) -> Tokenizer:
    """The tokenizer that a lab opens up. The choice holds for all the labs."""
    names = [name for name, one in tokenizers.items() if one.has_ids]
    closed = [name for name in tokenizers if name not in names]
    why = f"The vocabulary and merges of {listed(closed)} are not published." if closed else ""
    if not names:
        raise ClosedTokenizerError(
            f"{why} To look inside a tokenizer, add one above, such as llama3."
        )
    key = state.choice("learn_tokenizer", names[0], names)
    help = literal.markdown(why) or None
    return tokenizers[
        st.selectbox("Look inside", names, key=key, help=help, width=220, persist_state="session")
    ]


def short_text(label: str, key: str, example: str) -> str:
    """One line, which takes effect as it is typed."""
    key = state.typed(key, example, label=_name(label))
    return (
        st.text_input(label, key=key, live="150ms", autocomplete="off", persist_state="session")
        or ""
    )


def long_text(label: str, key: str, example: str, height: int = 130) -> str:
    """Several lines, which take effect when the field is left."""
    key = state.typed(key, example, label=_name(label))
    label = f"{label} (Ctrl+Enter applies it)"
    return st.text_area(label, key=key, height=height, persist_state="session") or ""


def offer_shared_text(key: str) -> None:
    """A button that copies the Compare page's text into a field, if the user has one there."""
    shared = state.recall(state.TEXT, OPENING)
    if shared not in (OPENING, st.session_state[key]):
        st.button(
            "Use my text from Compare",
            icon=":material/content_paste:",
            on_click=state.put,
            args=(key, shared),
        )


def _name(label: str) -> str:
    """What the Share dialog calls a field."""
    return "The lesson's text" if label == TRY_IT else label.partition(";")[0]
