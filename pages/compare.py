"""How does each tokenizer cut my text? What do case and spaces change?"""

import streamlit as st

from components.compare import sources
from components.compare.switches import Switches
from components.compare.view import LINE_ENDS, live_view
from components.compare.word_grid import show_word_grid
from components.state import choice, typed
from components.widgets.picker import pick_tokenizers, ready
from tokenprism.forms import EXTRA_FORMS, word_forms

SHOW = ["Spaces", "IDs", "Differences"]

with st.container():
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(key="compare_picker"):
            columns = pick_tokenizers()
        with st.container(width=170):
            sources.pick_example()
        with st.popover("Upload", icon=":material/upload:"):
            sources.upload_text()
            sources.upload_tokenizer()
        show = st.pills(
            "Show", SHOW, selection_mode="multi", key=choice("compare_show", ["Spaces"], SHOW)
        )
        with st.popover("More"):
            special = st.toggle(
                "Special tokens",
                key=choice("compare_special", False),
                help="Read text such as `<|endoftext|>` as one control token, not as plain text.",
            )
            added = st.toggle(
                "Added tokens",
                key=choice("compare_added", False),
                help="Add what the model adds to every text, such as BOS, CLS and SEP.",
            )
            line_ends = st.radio(
                "Line ends to count",
                LINE_ENDS,
                key=choice("compare_line_ends", "As uploaded", LINE_ENDS),
                horizontal=True,
            )
    sources.show_upload_error()

switches = Switches(special, added, *(name in show for name in SHOW))
live_view(columns, switches, line_ends, sources.text_notice())

with st.container(horizontal=True, vertical_alignment="center"):
    st.subheader("Case and spaces", anchor=False, width="content")
    word = st.text_input(
        "Word",
        key=typed("compare_word", "red"),
        max_chars=60,
        placeholder="Any word",
        label_visibility="collapsed",
        live="200ms",
        width=180,
    )
    with st.popover("More forms"):
        extras = st.pills(
            "Add", EXTRA_FORMS, selection_mode="multi", key=choice("compare_forms", [], EXTRA_FORMS)
        )
        own = st.text_area(
            "Your own forms, one a line (spaces count)",
            key=typed("compare_own_forms", ""),
            max_chars=400,
        )
show_word_grid(word_forms(word, extras, own.split("\n")), ready(columns, quiet=True))
