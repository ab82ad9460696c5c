"""Why do tokenizers behave like this?"""

import streamlit as st

from components.learn.drawing import styles
from components.learn.lessons import show_lessons
from components.learn.stages import show_stages
from components.learn.steps import show_steps
from components.learn.tab import run_tab
from components.learn.training import show_training
from components.learn.vocabulary import show_decoder, show_vocabulary
from components.state import choice
from components.widgets.picker import pick_tokenizers, ready

TABS = {
    "Lessons": show_lessons,
    "Stages": show_stages,
    "Step through": show_steps,
    "Train your own": lambda _: show_training(),
    "Vocabulary": show_vocabulary,
    "Decode IDs": show_decoder,
}

st.html(styles())
with st.container(key="learn_picker"):
    tokenizers = ready(pick_tokenizers())
if not tokenizers:
    st.info("Choose a tokenizer above.")
    st.stop()

tabs = st.tabs(list(TABS), key=choice("learn_tab", "Lessons", TABS), on_change="rerun")
for tab, show in zip(tabs, TABS.values(), strict=True):
    if tab.open:
        with tab:
            run_tab(show, tokenizers)
