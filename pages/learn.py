"""Why do tokenizers behave like this?"""

import streamlit as st

from components.learn.drawing import styles
from components.learn.lessons import show_lessons
from components.learn.stages import show_stages
from components.learn.steps import show_steps
from components.learn.tab import run_tab
from components.learn.training import show_training
from components.learn.vocabulary import show_decoder, show_vocabulary
from components.state import LARGE_TYPE, end_page
from components.widgets.picker import pick_tokenizers, ready
from components.widgets.tabs import open_tab

TABS = {
    "lessons": ("Lessons", show_lessons),
    "stages": ("Stages", show_stages),
    "step_through": ("Step through", show_steps),
    "train_your_own": ("Train your own", lambda _: show_training()),
    "vocabulary": ("Vocabulary", show_vocabulary),
    "decode_ids": ("Decode IDs", show_decoder),
}

st.html(styles(bool(st.session_state.get(LARGE_TYPE))))
with st.container(key="learn_picker"):
    tokenizers = ready(pick_tokenizers())
if not tokenizers:
    st.info("Choose a tokenizer above.")
    end_page()

name, tab = open_tab("learn_tab", {name: label for name, (label, _) in TABS.items()})
with tab:
    run_tab(TABS[name][1], tokenizers)
