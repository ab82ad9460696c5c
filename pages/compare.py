"""How does each tokenizer cut my text? What do case and spaces change?"""

from pathlib import Path

import streamlit as st

from components.compare import sources
from components.compare.switches import pick_switches
from components.compare.view import live_view
from components.compare.word_grid import pick_forms, show_word_grid
from components.widgets.picker import pick_tokenizers

st.html(Path(sources.__file__).with_name("page.css"))

with st.container(key="compare_top", gap="xsmall"):
    with st.container(key="compare_toolbar", horizontal=True, vertical_alignment="center"):
        st.html('<h1 class="purpose">See how each model cuts your text into tokens</h1>')
        with st.container(key="compare_tools", horizontal=True, width="content", gap="xsmall"):
            switches, line_end = pick_switches()
            notice = sources.upload()
    picked = pick_tokenizers()
    live_view(picked, switches, line_end, notice)

show_word_grid(pick_forms(), picked)
