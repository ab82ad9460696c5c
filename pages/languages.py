"""What does the same content cost in each language?"""

import streamlit as st

from components import state
from components.languages import views
from components.languages.sentence import show_requested_sentence
from components.languages.survey import take_survey
from components.languages.texts import open_text, pick_kind
from components.widgets.picker import pick_tokenizers

left, right = st.columns(2)
with left:
    columns = pick_tokenizers()
with right:
    kind = pick_kind()

if text := open_text(kind):
    survey = take_survey(text, columns)
    tools = {
        "Chosen languages": views.show_bars,
        **({"Costliest strings": views.show_costliest_strings} if text.is_own else {}),
        "Heat map of all": views.show_heat_map,
        "One against another": views.show_scatter,
        "Table": views.show_table,
    }
    key = state.choice("languages_tab", "Chosen languages", tools)
    for tab, show in zip(
        st.tabs(list(tools), key=key, on_change="rerun"), tools.values(), strict=True
    ):
        if tab.open:
            with tab:
                show(survey)
    show_requested_sentence(survey)
