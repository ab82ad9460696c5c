"""The "With text" tab: one Voyage input of text and files."""

from collections.abc import Iterable
from html import escape

import streamlit as st

from components.state import choice, shared_text
from components.widgets.literal import markdown, show_error
from components.widgets.picker import get_tokenizer
from tokenprism.errors import TokenprismError
from tokenprism.images.catalog import VOYAGE_MODELS
from tokenprism.images.media import Media
from tokenprism.images.quotes import Settings, quote
from tokenprism.images.with_text import CombinedInput, combine
from tokenprism.limits import MAX_PAGE_CHARACTERS
from tokenprism.models.prices import dollars
from tokenprism.tokenizers.tokenization import Tokenization


def show_with_text(files: Iterable[Media], settings: Settings) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        key = choice("images_voyage_model", VOYAGE_MODELS[0], among=VOYAGE_MODELS)
        model = st.selectbox("Voyage model", VOYAGE_MODELS, key=key)
        text = st.text_area("Text that goes before the files", key=shared_text(), height=240)
    with right:
        quotes = [quote(media, model, settings) for media in files]
        tokenized = _tokenize(text, model)
        combined = combine(tokenized, quotes, model)
        _show_figures(combined, text_is_counted=tokenized is not None or not text)
        _show_cut(combined)
        for each in quotes:
            if each.refusal:
                st.warning(markdown(f"{each.media.name} is left out. {each.refusal}"))


def _tokenize(text: str, model: str) -> Tokenization | None:
    try:
        if len(text) > MAX_PAGE_CHARACTERS:
            raise TokenprismError(f"The text is over {MAX_PAGE_CHARACTERS:,} characters.")
        # With both switches on, as Voyage's client counts.
        return get_tokenizer(model).tokenize(text, special=True, added=True) if text else None
    except TokenprismError as error:
        show_error(error)
        return None


def _show_figures(combined: CombinedInput, text_is_counted: bool) -> None:
    label = "Total tokens" if text_is_counted else "Tokens without the text"
    about = "≈ " if combined.estimate else ""
    with st.container(horizontal=True):
        st.metric(label, f"{about}{combined.total_tokens:,}")
        st.metric("Text tokens", f"{combined.text_tokens:,}" if text_is_counted else "–")
        st.metric("Image pixels", f"{combined.image_pixels:,}")
        if combined.video_pixels:
            st.metric("Video pixels", f"{combined.video_pixels:,}")
        st.metric("Price", dollars(combined.dollars))
    if combined.estimate:
        st.caption(f"Estimate. {markdown(combined.estimate)}")
    st.progress(
        combined.share_of_context,
        f"{combined.total_tokens:,} of the context length of {combined.context:,} tokens",
    )


def _show_cut(combined: CombinedInput) -> None:
    if not combined.excess:
        return
    message = f"That is {combined.excess:,} too many."
    if cut := combined.text_cut:
        message += f" Truncation cuts the text after character {cut.characters_kept:,}."
    if combined.dropped:
        message += f" Truncation reaches these files: {', '.join(combined.dropped)}."
        message += " A picture that it reaches is dropped whole."
    st.warning(markdown(message))
    if cut:
        st.html(
            f'<p style="white-space: pre-wrap; overflow-wrap: anywhere">…{escape(cut.before)}'
            f"<b> ✂ </b><del>{escape(cut.after)}…</del></p>"
        )
