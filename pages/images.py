"""How many tokens is this picture or video, why, and what size is cheaper?"""

import streamlit as st

from components.images.cards import show_cards
from components.images.cheaper import show_cheaper
from components.images.inputs import own_previews, pick_files, pick_models, pick_shown
from components.images.table import show_table
from components.images.with_text import show_with_text
from components.state import choice
from components.widgets.literal import markdown
from tokenprism.images.quotes import quote
from tokenprism.models.prices import price_source

TABS = ["Side by side", "Make it cheaper", "With text (Voyage)"]

files = pick_files()
models, settings = pick_models(files)
if not (files and models):
    st.info("Choose a model." if files else "None of the files could be read. Add another.")
    st.stop()

shown = pick_shown(files)
previews = own_previews()
previews.thumbnails(files)
for key in files:
    if key in previews.failures:
        st.warning(markdown(f"{previews.failures[key]} Its count comes from its header."))
quotes = {
    model: {key: quote(media, model, settings) for key, media in files.items()} for model in models
}

side_by_side, cheaper, with_text = st.tabs(
    TABS, key=choice("images_tab", TABS[0], among=TABS), on_change="rerun"
)
if side_by_side.open:
    with side_by_side:
        show_cards(quotes, shown, previews)
        if len(files) > 1:
            show_table(files, quotes, previews)
        st.caption(f"Prices are for input, from {price_source()}, and from Voyage's price list.")
if cheaper.open:
    with cheaper:
        of_shown = {model: quotes[model][shown] for model in models}
        show_cheaper(of_shown, settings, previews.failures.get(shown))
if with_text.open:
    with with_text:
        show_with_text(files.values(), settings)
