"""The "With text" tab: one Voyage input of text and files."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from components.state import choice, shared_text
from components.widgets.literal import markdown, show_error
from components.widgets.picker import get_tokenizer
from tokenprism.errors import TokenprismError
from tokenprism.figure import Certainty, Figure
from tokenprism.images.catalog import IMAGE_MODELS, VOYAGE_MODELS
from tokenprism.images.media import Media
from tokenprism.images.quotes import Settings, quote
from tokenprism.images.with_text import CombinedInput, combine
from tokenprism.limits import MAX_PAGE_CHARACTERS
from tokenprism.models.bills import money
from tokenprism.tokenizers.tokenization import Tokenization


def show_with_text(files: Sequence[Media], settings: Settings) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        key = choice("images_voyage_model", VOYAGE_MODELS[0], among=VOYAGE_MODELS)
        name = st.selectbox("Voyage model", VOYAGE_MODELS, key=key, persist_state="session")
        text = st.text_area(
            "Text that goes before the files",
            key=shared_text(),
            persist_state="session",
            height=240,
        )
        which = markdown(files[0].name) if len(files) == 1 else f"the {len(files)} files"
        key = choice("images_with_files", True)
        with_files = st.toggle(f"Include {which}", key=key, persist_state="session")
    with right:
        quotes = [quote(media, name, settings) for media in files if with_files]
        tokenized = _tokenize(text, name)
        combined = combine(tokenized, quotes, IMAGE_MODELS[name])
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
    total = combined.total if text_is_counted else combined.total + Figure(0, Certainty.AT_LEAST)
    with st.container(horizontal=True):
        st.metric("Total tokens", str(total))
        st.metric("Text tokens", f"{combined.text_tokens:,}" if text_is_counted else "–")
        st.metric("Image pixels", f"{combined.image_pixels:,}")
        if combined.video_pixels:
            st.metric("Video pixels", f"{combined.video_pixels:,}")
        st.metric("Price", money(combined.dollars, total.certainty))
    if total.reasons:
        st.caption(markdown(" ".join(["Estimate.", *total.reasons])))
    st.progress(
        combined.share_of_context,
        f"{total} of the context length of {combined.context:,} tokens",
    )


def _show_cut(combined: CombinedInput) -> None:
    if not combined.excess:
        return
    message = f"That is {combined.excess:,} too many."
    if cut := combined.text_cut:
        message += f" Truncation cuts the text after character {cut.characters_kept:,}."
    if video := combined.video_cut:
        message += (
            f" The limit falls inside {video.name}, after {video.frames_within:,} of its"
            f" {video.frames:,} frames. The later frames are lost, and perhaps all: Voyage does"
            " not say whether it keeps part of a video. Take fewer Video frames to keep it whole."
        )
    if combined.dropped:
        message += f" Truncation drops these files whole: {', '.join(combined.dropped)}."
    st.warning(markdown(message))
    if cut:
        st.html(
            f'<p style="white-space: pre-wrap; overflow-wrap: anywhere">…{escape(cut.before)}'
            f"<b> ✂ </b><del>{escape(cut.after)}…</del></p>"
        )
