"""Trim the selected text to a budget, or split it into chunks."""

import json
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from components import state
from components.prompt import wire
from components.prompt.view import HandedPrompt, tell_editor
from components.widgets.downloads import download_button
from components.widgets.literal import markdown
from tokenprism.limits import MAX_PAGE_CHARACTERS
from tokenprism.prompts.draft import Editable
from tokenprism.prompts.outline import editables
from tokenprism.tokenizers.budget import Chunk, chunks
from tokenprism.tokenizers.loading import figure_of

Result = TypeVar("Result")

_ACTIONS = {"split": "Split", "trim": "Trim"}
_SHOWN_CHARACTERS = 2000
_LONGEST_CHUNK_SHOWN = 100_000
_CHUNKS_A_PAGE = 5


def show_trim_and_split(prompt: HandedPrompt) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        how = st.segmented_control(
            "Action",
            _ACTIONS,
            format_func=_ACTIONS.__getitem__,
            key=state.choice("prompt_cut_how", "split", _ACTIONS, label="Action"),
            persist_state="session",
            required=True,
            size="large",
        )
        budget = _number("Most tokens", "prompt_budget", 120, least=1)
        overlap = _number("Overlap", "prompt_overlap", 0, least=0) if how == "split" else 0
    draft, model = prompt.draft, prompt.count.resolved
    titles = dict(editables(draft, draft.read(model.name, with_off=True)))
    selected = prompt.fields.get("selected")
    place = wire.editable_of(selected) if selected else next(iter(titles), None)
    if place is None or place not in titles or place.is_json:
        st.caption("Select a text in the outline to trim or split it.")
        return
    st.caption(
        markdown(" ".join([f"The selected text: {titles[place]}.", *figure_of(model, 0).reasons]))
    )
    if how == "split":
        _show_split(prompt, place, budget, overlap)
    else:
        _show_trim(prompt, place, budget)


def _number(label: str, name: str, default: int, least: int) -> int:
    key = state.choice(name, default, between=(least, MAX_PAGE_CHARACTERS), label=label)
    return st.number_input(
        label, least, MAX_PAGE_CHARACTERS, step=10, key=key, persist_state="session"
    )


def _latest(inputs: tuple[object, ...], work: Callable[[], Result]) -> Result:
    """A long text is not cut again for each page of its chunks."""
    if st.session_state.get("_prompt_cut", [None])[0] != inputs:
        st.session_state["_prompt_cut"] = inputs, work()
    result: Result = st.session_state["_prompt_cut"][1]
    return result


def _show_split(prompt: HandedPrompt, place: Editable, budget: int, overlap: int) -> None:
    text, tokenizer = prompt.draft.text_of(place), prompt.count.tokenizer
    found = _latest(
        (text, tokenizer, budget, overlap),
        lambda: list(enumerate(chunks(tokenizer, text, budget, overlap), 1)),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Chunks: **{len(found):,}**", width="stretch")
        starts = range(0, len(found), _CHUNKS_A_PAGE)
        first = starts[st.pagination(len(starts)) - 1] if len(starts) > 1 else 0
        download_button(
            "JSON",
            lambda: json.dumps([chunk.record(at) for at, chunk in found], ensure_ascii=False),
            "chunks.json",
            key="prompt_chunks",
        )
    for number, chunk in found[first : first + _CHUNKS_A_PAGE]:
        _show_chunk(
            f"Chunk {number:,}: {figure_of(prompt.count.resolved, chunk.tokens)} tokens", chunk
        )


def _show_chunk(caption: str, chunk: Chunk) -> None:
    shown = chunk.text[:_LONGEST_CHUNK_SHOWN]
    with st.container(gap="xxsmall"):
        st.caption(caption + ("" if shown == chunk.text else ", of which the start is shown"))
        is_long = len(shown) > 600 or shown.count("\n") > 9
        st.code(shown, language=None, wrap_lines=True, height=220 if is_long else "content")


def _show_trim(prompt: HandedPrompt, place: Editable, budget: int) -> None:
    text, tokenizer = prompt.draft.text_of(place), prompt.count.tokenizer
    kept = _latest((text, tokenizer, budget), lambda: tokenizer.trim(text, budget))
    if kept == text:
        st.markdown(f"It already fits in {budget:,} tokens.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{figure_of(prompt.count.resolved, tokenizer.count(kept))}** tokens keep"
            f" {len(kept):,} of {len(text):,} characters, and end like this:",
            width="stretch",
        )
        if st.button("Apply the trim", type="primary", key="prompt_apply_trim"):
            tell_editor({"action": "trim", "key": wire.editable_key(place), "tokens": budget})
            st.rerun()
    st.code(kept[-_SHOWN_CHARACTERS:], language=None, wrap_lines=True)
