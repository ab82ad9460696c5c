"""Trim a text to a budget, or split it into chunks."""

import json

import streamlit as st

from components.prompt import drafts
from components.prompt.editor import pick_text
from components.prompt.workbench import Workbench
from components.state import choice
from components.widgets.literal import markdown
from tokenprism.limits import MAX_PAGE_CHARACTERS
from tokenprism.requests.request import Text
from tokenprism.tokenizers.budget import Chunk, chunks

_SHOWN_CHARACTERS = 2000
_LONGEST_CHUNK_SHOWN = 100_000
_CHUNKS_A_PAGE = 5


def show_trim_and_split(bench: Workbench) -> None:
    if not bench.count.request.texts():
        st.caption("This request has no text to trim or split.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = choice("prompt_cut_how", "Split", among=("Split", "Trim"))
        how = st.segmented_control(
            "Action", ("Split", "Trim"), key=key, required=True, size="large"
        )
        block = pick_text(bench.count.request)
        budget = _number("Most tokens", "prompt_budget", 120, least=1)
        overlap = _number("Overlap", "prompt_overlap", 0, least=0) if how == "Split" else 0
    if how == "Split":
        _show_split(bench, block, budget, overlap)
    else:
        _show_trim(bench, block, budget)
    if bench.meter.proxy_reason:
        st.caption(markdown(f"These sizes are estimates. {bench.meter.proxy_reason}"))


def _number(label: str, name: str, default: int, least: int) -> int:
    key = choice(name, default, between=(least, MAX_PAGE_CHARACTERS))
    return st.number_input(label, least, MAX_PAGE_CHARACTERS, step=10, key=key)


def _show_split(bench: Workbench, block: Text, budget: int, overlap: int) -> None:
    found = bench.keep(
        "split",
        (block.path, budget, overlap),
        lambda: list(enumerate(chunks(bench.count.tokenizer, block.text, budget, overlap), 1)),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Chunks: **{len(found):,}**", width="stretch")
        starts = range(0, len(found), _CHUNKS_A_PAGE)
        first = starts[st.pagination(len(starts)) - 1] if len(starts) > 1 else 0
        st.download_button(
            "JSON",
            lambda: json.dumps([chunk.record(at) for at, chunk in found], ensure_ascii=False),
            "chunks.json",
            icon=":material/download:",
        )
    for number, chunk in found[first : first + _CHUNKS_A_PAGE]:
        _show_chunk(number, chunk)


def _show_chunk(number: int, chunk: Chunk) -> None:
    shown = chunk.text[:_LONGEST_CHUNK_SHOWN]
    cut = "" if shown == chunk.text else ", of which the start is shown"
    with st.container(gap="xxsmall"):
        st.caption(f"Chunk {number:,}: {chunk.tokens:,} tokens{cut}")
        is_long = len(shown) > 600 or shown.count("\n") > 9
        st.code(shown, language=None, wrap_lines=True, height=220 if is_long else "content")


def _show_trim(bench: Workbench, block: Text, budget: int) -> None:
    tokenizer = bench.count.tokenizer
    kept = bench.keep("trim", (block.path, budget), lambda: tokenizer.trim(block.text, budget))
    if kept == block.text:
        st.markdown(f"It already fits in {budget:,} tokens.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{tokenizer.count(kept):,}** tokens keep {len(kept):,} of {len(block.text):,} "
            "characters, and end like this:",
            width="stretch",
        )
        st.button(
            "Apply the trim",
            type="primary",
            on_click=drafts.apply,
            args=(f"Trim to {budget:,}", bench.draft, {block.path: kept}),
        )
    st.code(kept[-_SHOWN_CHARACTERS:], language=None, wrap_lines=True)
