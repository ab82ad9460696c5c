"""Suggestions for a shorter prompt. Nothing changes until one is applied."""

import zlib

import streamlit as st

from components.prompt import drafts
from components.prompt.diff import show_changes
from components.prompt.editor import LONGEST_EDITED, pick_text, with_line_ends_of
from components.prompt.workbench import Workbench
from components.state import choice, private
from components.widgets.literal import markdown
from tokenprism.prompts.savings import Suggestion, saving_of


def show_suggestions(bench: Workbench) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        _show_overview(bench)
    for suggestion in bench.suggestions:
        _show_suggestion(bench, suggestion)
    if drafts.form() == drafts.REQUEST and bench.count.request.texts():
        with st.expander(
            "Rewrite a message or a tool's description, without JSON's escapes",
            key=choice("prompt_rewriting", False),
            on_change="rerun",
        ):
            _rewrite(bench)


def _show_overview(bench: Workbench) -> None:
    if not bench.suggestions:
        st.markdown(
            "No waste found in spacing, line ends, JSON, tables or repeats.", width="stretch"
        )
    elif bench.tidied:
        saving = bench.keep("tidy", (), lambda: saving_of(bench.tidied, bench.count, bench.meter))
        st.markdown(f"Formatting alone saves **{saving:,}** tokens.", width="stretch")
        st.button(
            "Apply all formatting",
            type="primary",
            on_click=drafts.apply,
            args=("All formatting", bench.draft, bench.tidied),
        )
    if steps := drafts.history():
        label = f"Undo: {markdown(steps[-1].title[:40])}"
        st.button(label, icon=":material/undo:", on_click=drafts.undo)


def _show_suggestion(bench: Workbench, suggestion: Suggestion) -> None:
    rule = suggestion.rule
    with st.container(border=True, gap="xsmall", key=f"prompt_suggestion_{rule.name}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            saving = f"−{suggestion.saving:,} ({suggestion.share_of(bench.count):.1%})"
            st.markdown(f"**{markdown(rule.title)}** :green-badge[{saving}]", width="stretch")
            st.button(
                "Apply",
                key=f"prompt_apply_{rule.name}",
                size="small",
                on_click=drafts.apply,
                args=(rule.title, bench.draft, suggestion.texts),
            )
        st.caption(rule.explanation)
        with st.expander(f"Changes ({suggestion.places:,})", type="compact"):
            show_changes(suggestion.passages())


def _rewrite(bench: Workbench) -> None:
    block = pick_text(bench.count.request)
    if len(block.text) > LONGEST_EDITED:
        st.caption("This text is too long to edit here.")
        return
    # The box starts afresh only for another text, so that a reload keeps what was typed in it.
    key, origin = private("prompt_rewrite", ""), private("prompt_rewrite_of", 0)
    checksum = zlib.crc32(repr(block).encode())
    if st.session_state[origin] != checksum:
        st.session_state[origin], st.session_state[key] = checksum, block.text

    def apply() -> None:
        text = with_line_ends_of(block.text, st.session_state[key])
        drafts.apply("Rewrite", bench.draft, {block.path: text})

    st.text_area("Its text", height=320, key=key, on_change=apply)
    if st.session_state[key].splitlines() != block.text.splitlines():
        st.button("Put it in the request", type="primary", on_click=apply)
