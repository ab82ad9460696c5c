"""The lab that steps through BPE, or shows how WordPiece and Unigram choose."""

from collections.abc import Iterator, Mapping

import streamlit as st

from components import state
from components.learn.choices import choices_html
from components.learn.drawing import line, paragraph, show
from components.learn.inputs import pick_one, short_text
from components.learn.tree import forest_html
from components.widgets.token_html import chip_html
from tokenprism.learn.bpe import WordState
from tokenprism.learn.merging import BpeWalk, Move
from tokenprism.learn.walks import walk
from tokenprism.learn.wording import counted
from tokenprism.tokenizers.base import Tokenizer

_EXAMPLE = "uncharacteristically 🦉"
_STEP = "learn_merge_step"
_IDEA = (
    "BPE starts from the smallest tokens and replays what it learned in training: of all the "
    "pairs of neighbours that it knows, the one with the lowest rank merges. The small numbers "
    "between tokens are those ranks."
)


def show_steps(tokenizers: Mapping[str, Tokenizer]) -> None:
    with st.container(horizontal=True):
        text = short_text("A word or a short phrase", "learn_merge_text", _EXAMPLE)
        tokenizer = pick_one(tokenizers)
    replay = walk(tokenizer, text)
    if not isinstance(replay, BpeWalk):
        show(choices_html(tokenizer, replay))
        return
    show(paragraph(_IDEA, "idea"))
    step = _pick_step(len(replay.moves)) if replay.moves else 0
    show(
        _state_html(tokenizer, replay, step),
        paragraph("Merge tree. Each token made by a merge has its rank under it.", "aside"),
        forest_html(tokenizer, replay.trees, step),
        paragraph("To see other ways to choose, add bert (WordPiece) or t5 (Unigram).", "aside"),
    )


def _pick_step(last: int) -> int:
    key = state.choice(_STEP, 0, between=(0, last), label="Merges made")
    with st.container(horizontal=True, vertical_alignment="center"):
        step: int = st.slider("Merges made", 0, last, key=key, persist_state="session")
        st.button("Back", on_click=_move, args=(-1, last))
        st.button("Merge", type="primary", on_click=_move, args=(1, last))
    return step


def _move(by: int, last: int) -> None:
    state.put(_STEP, min(max(st.session_state[_STEP] + by, 0), last))


def _state_html(tokenizer: Tokenizer, replay: BpeWalk, step: int) -> str:
    words, move = replay.words_after(step), replay.move_after(step)
    drawn = (
        line(_word(tokenizer, word, move if move and move.word == index else None), "word")
        for index, word in enumerate(words)
    )
    count = counted(sum(len(word.tokens) for word in words), "token")
    if move is None:
        news = f"No pair can merge, so this is the output of {tokenizer.name}."
    elif move.rank is None:
        news = "No pair can merge, but the whole word is a token, and this tokenizer takes it."
    else:
        news = f"The lowest rank is {move.rank:,}, so the outlined pair merges next."
    return paragraph(f"Step {step}: {count}. {news}", "lead") + line(drawn, "words")


def _word(tokenizer: Tokenizer, word: WordState, move: Move | None) -> Iterator[str]:
    merging = range(move.start, move.stop) if move else range(0)
    for index, token in enumerate(word.tokens):
        if index:
            merge = word.merges[index - 1]
            kind = "rank next" if index - 1 in merging and index in merging else "rank"
            yield f'<span class="{kind}">{merge.rank if merge else "–"}</span>'
        yield chip_html(tokenizer, token, below="", kind="next" if index in merging else "")
