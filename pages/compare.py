"""How does each tokenizer cut my text? What do case and spaces change?"""

from pathlib import Path

import streamlit as st

from components.compare import sources
from components.compare.switches import pick_switches
from components.compare.view import live_view
from components.compare.word_grid import pick_more_forms, pick_word, show_word_grid
from components.widgets.picker import pick_tokenizers
from tokenprism.forms import word_forms

st.html(Path(sources.__file__).with_name("page.css"))

with st.container(key="compare_top", gap="xsmall"):
    with st.container(key="compare_toolbar", horizontal=True, vertical_alignment="center"):
        st.html('<h1 class="purpose">See how each model cuts your text into tokens</h1>')
        with st.container(key="compare_tools", horizontal=True, width="content", gap="xsmall"):
            switches, line_end = pick_switches()
            notice = sources.upload()
    picked = pick_tokenizers()
    live_view(picked, switches, line_end, notice)

with st.container(gap="xsmall"):
    word = pick_word()
    grid = st.container()
    forms = word_forms(word, *pick_more_forms())
    with grid:
        show_word_grid(forms, picked)
