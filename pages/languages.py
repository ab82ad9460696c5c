"""What does the same content cost in each language?"""

import streamlit as st

from components.languages import views
from components.languages.selection import select_languages
from components.languages.sentence import show_requested_sentence
from components.languages.texts import open_text, pick_kind
from components.widgets.picker import pick_tokenizers
from components.widgets.tabs import open_tab

OPENING = ["gpt-5.6-terra", "claude-opus-5-6", "mistral-small-2603"]
TABS = {
    "chosen_languages": ("Chosen languages", views.show_bars),
    "costliest_strings": ("Costliest strings", views.show_costliest_strings),
    "heat_map_of_all": ("Heat map of all", views.show_heat_map),
    "one_against_another": ("One against another", views.show_scatter),
    "table": ("Table", views.show_table),
}

picker, texts = st.columns([3, 2])
with texts:
    kind = pick_kind()
with picker:
    # Shipped figures need no vocabulary, so only other texts need a stand-in for a missing one.
    picked = pick_tokenizers(OPENING, {} if kind == "flores" else {OPENING[0]: "llama-4-maverick"})

if text := open_text(kind):
    selection = select_languages(text, picked)
    labels = {
        name: tab[0] for name, tab in TABS.items() if text.is_own or name != "costliest_strings"
    }
    name, tab = open_tab("languages_tab", labels)
    with tab:
        TABS[name][1](selection)
    show_requested_sentence(selection)
