"""The inputs that the lessons and labs share."""

from collections.abc import Mapping

import streamlit as st

from components import state
from tokenprism.examples import OPENING
from tokenprism.tokenizers.base import Tokenizer


def pick_one(tokenizers: Mapping[str, Tokenizer]) -> Tokenizer:
    """The tokenizer that a lab opens up. The choice holds for all the labs."""
    names = list(tokenizers)
    key = state.choice("learn_tokenizer", names[0], names)
    return tokenizers[st.selectbox("Look inside", names, key=key, width=220)]


def short_text(label: str, key: str, example: str) -> str:
    """One line, which takes effect as it is typed."""
    key = state.typed(key, example)
    return st.text_input(label, key=key, live="150ms", autocomplete="off") or ""


def long_text(label: str, key: str, example: str, height: int = 130) -> str:
    """Several lines, which take effect when the field is left."""
    text = st.text_area(
        f"{label} (Ctrl+Enter applies it)", key=state.typed(key, example), height=height
    )
    return text or ""


def offer_shared_text(key: str) -> None:
    """A button that copies the Compare page's text into a field, if the user has one there."""
    shared = state.memory().incoming.get(state.TEXT, state.memory().values.get(state.TEXT))
    if shared not in (None, OPENING, st.session_state[key]):
        st.button(
            "Use my text from Compare",
            icon=":material/content_paste:",
            on_click=lambda: st.session_state.update({key: shared}),
        )
