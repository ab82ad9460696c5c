"""What both tabs need: the models, and counts that last until their files change."""

import re
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar, cast

import streamlit as st

from components.widgets import literal
from components.widgets.picker import pick_tokenizers, ready
from tokenprism.models import Model
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.catalog import Entry

T = TypeVar("T")
Progress = Callable[[int, int | None], None]

_OPENING = ["gpt-5.6-sol", "mistral-small-2603"]
_BUILT_IN = {"gpt-5.6-sol": "llama-4-maverick"}


class LoadedModel(NamedTuple):
    model: Model
    tokenizer: Tokenizer


def pick_models() -> list[LoadedModel]:
    picked = pick_tokenizers(_OPENING, _BUILT_IN)
    ready(picked)
    loaded = {
        each.model or Model(each.name, each.name, Entry(each.name, "file", "")): tokenizer
        for each in picked
        if (tokenizer := each.loading.tokenizer)
    }
    return [LoadedModel(*pair) for pair in loaded.items()]


def counted_once(key: str, inputs: Hashable, count: Callable[[Progress], T]) -> T:
    """The result of `count`, kept for as long as `inputs` stay the same."""
    place = st.empty()
    if st.session_state.get(key, (None,))[0] != inputs:
        st.session_state.pop(key, None)  # It holds the files from before.

        def report(done: int, total: int | None) -> None:
            # Drawing is also what lets Streamlit stop a count that nobody waits for.
            share = min(done / total, 1.0) if total else 0.0
            place.progress(share, f"Counting: {done / 1e6:,.0f} of {(total or 0) / 1e6:,.0f} MB")

        st.session_state[key] = inputs, count(report)
        place.empty()
    return cast(T, st.session_state[key][1])


def show_problems(problems: list[str], heading: str = "") -> None:
    """The first in the open, and the rest folded away."""
    if not problems:
        return
    # The engine's advice is also for the command line.
    first, *rest = (re.sub(r" \(on the command line: [^)]*\)", "", one) for one in problems[:100])
    st.warning(
        literal.message(f"{heading}. {first}" if heading else first), icon=":material/warning:"
    )
    if rest:
        with st.expander(f"{len(problems) - 1:,} more"):
            st.markdown("\n".join(f"- {literal.markdown(one)}" for one in rest))
