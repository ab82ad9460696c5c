"""Two versions of the prompt: the diff, the saving and the prefix that a cache could reuse."""

import streamlit as st

from components.prompt import drafts
from components.prompt.diff import show_changes
from components.prompt.workbench import Workbench
from components.state import typed
from tokenprism.prompts.draft import Draft
from tokenprism.prompts.models import shortest_cached_prefix
from tokenprism.prompts.versions import Comparison, compare


def show_versions(bench: Workbench) -> None:
    is_json = bench.draft.is_json
    pasted = st.text_area(
        "A second version, as JSON" if is_json else "A second version",
        key=typed("prompt_other_request" if is_json else "prompt_other_text", ""),
        placeholder="Paste one to compare it with the prompt in the editor.",
    )
    caption, result = bench.keep("versions", pasted, lambda: _compare(bench, pasted))
    st.caption(caption)
    with st.grid(3, min_column_width=150):
        _show_figures(result)
    st.caption(_about_the_cache(result))
    if result.differences:
        show_changes(result.passages())


def _compare(bench: Workbench, pasted: str) -> tuple[str, Comparison]:
    if pasted:
        other = bench.count_other(Draft(pasted, bench.draft.is_json))
        return "From the prompt in the editor to this version:", compare(bench.count, other)
    if draft := drafts.before_changes():
        earlier = bench.count_other(draft)
        return "From before your changes to the prompt as it is now:", compare(earlier, bench.count)
    tidied = bench.meter.count(bench.count.request.with_texts(bench.tidied), sections=False)
    return "Meanwhile, what the formatting suggestions would do:", compare(bench.count, tidied)


def _show_figures(result: Comparison) -> None:
    st.metric(
        "Tokens",
        f"{result.before.tokens:,} → {result.after.tokens:,}",
        f"{-result.saving:+,} ({-result.saved_share:+.1%})" if result.saving else None,
        delta_color="inverse",
    )
    st.metric("Removed and added", f"−{result.removed:,} +{result.added:,}")
    about = "about " if result.after.request.has_messages and not result.after.exact else ""
    st.metric("Shared prefix", f"{about}{result.shared_prefix:,}")


def _about_the_cache(result: Comparison) -> str:
    advice = "Put what changes last, and more of the start can be reused."
    if not (shortest := shortest_cached_prefix(result.after.model)):
        return f"A prompt cache reuses only the shared prefix. {advice}"
    return (
        f"A prompt cache could reuse {result.cacheable:,} tokens: for this model it needs a shared "
        f"prefix of {shortest:,} or more. {advice}"
    )
