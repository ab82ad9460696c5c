"""How many tokens is this picture or video, why, and what size is cheaper?"""

import streamlit as st

from components.images.cards import show_cards
from components.images.cheaper import show_cheaper
from components.images.inputs import own_previews, pick_files, pick_models, pick_shown
from components.images.table import show_table
from components.images.with_text import show_with_text
from components.state import end_page
from components.widgets.literal import markdown
from components.widgets.tabs import open_tab
from tokenprism.images.quotes import quote
from tokenprism.models.prices import price_source

TABS = {
    "side_by_side": "Side by side",
    "make_it_cheaper": "Make it cheaper",
    "with_text_voyage": "With text (Voyage)",
}

files = pick_files()
models, settings = pick_models(files)
if not (files and models):
    st.info("Choose a model." if files else "None of the files could be read. Add another.")
    end_page()

shown = pick_shown(files)
previews = own_previews()
previews.thumbnails(files)
for key in files:
    if key in previews.failures:
        st.warning(markdown(f"{previews.failures[key]} Its count comes from its header."))
quotes = {
    name: {key: quote(media, model, settings) for key, media in files.items()}
    for name, model in models.items()
}

name, tab = open_tab("images_tab", TABS)
with tab:
    if name == "side_by_side":
        show_cards(quotes, shown, previews)
        if len(files) > 1:
            show_table(files, quotes, previews)
        st.caption(f"Prices are for input, from {price_source()}, and from Voyage's price list.")
    elif name == "make_it_cheaper":
        of_shown = {model: by_file[shown] for model, by_file in quotes.items()}
        show_cheaper(of_shown, settings, previews.failures.get(shown))
    else:
        show_with_text(list(files.values()), settings)
