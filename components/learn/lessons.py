"""One lesson at a time: an idea, a live example, and a question."""

from collections.abc import Mapping
from itertools import pairwise

import streamlit as st

from components import literal, state
from components.learn.drawing import finding_html, paragraph, show
from components.learn.inputs import long_text, offer_shared_text, short_text
from components.picker import get_tokenizer
from tokenprism.errors import TokenprismError
from tokenprism.learn.lessons import LESSONS, TWENTY_MINUTES
from tokenprism.learn.lessons.lesson import Bench, Lesson
from tokenprism.tokenizers.base import Tokenizer

_CURRENT = "learn_lesson"
_LONGEST_LINE = 100
_NAMES = {key: lesson.name for key, lesson in LESSONS.items()} | {
    lesson.key: f"**{number}** {lesson.name}" for number, lesson in enumerate(TWENTY_MINUTES, 1)
}
_NEXT = dict(pairwise(LESSONS))


def show_lessons(tokenizers: Mapping[str, Tokenizer]) -> None:
    chosen = st.pills(
        f"Lessons 1 to {len(TWENTY_MINUTES)} are the twenty-minute path",
        list(LESSONS),
        format_func=_NAMES.__getitem__,
        key=state.choice(_CURRENT, TWENTY_MINUTES[0].key, LESSONS),
        required=True,
        wrap=False,
    )
    lesson = LESSONS[str(chosen)]
    example, question = (
        (st.container(), st.container()) if lesson.wide else st.columns([4, 3], gap="medium")
    )
    with example:
        st.subheader(lesson.title, anchor=False)
        show(paragraph(lesson.idea, "idea"))
        # A model's name and its encoding's are one tokenizer, which lessons call by its own name.
        bench = _ask_for_input(lesson, list(dict.fromkeys(tokenizers.values())))
        try:
            show(finding_html(lesson.finding(bench)))
        except TokenprismError as error:
            literal.show_error(error)
    with question:
        with st.container(border=True, key="learn_quiz"):
            _show_quiz(lesson, bench)
        if lesson.key in _NEXT:
            st.container(horizontal_alignment="right").button(
                "Next lesson",
                icon=":material/arrow_forward:",
                icon_position="right",
                on_click=_go_on,
            )


def _go_on() -> None:
    current = st.session_state[_CURRENT]
    st.session_state[_CURRENT] = _NEXT.get(current, current)


def _ask_for_input(lesson: Lesson, tokenizers: list[Tokenizer]) -> Bench:
    key = f"learn_{lesson.key}_text"
    if lesson.dials:
        return Bench(tokenizers, get_tokenizer, numbers=_ask_for_numbers(lesson))
    if "\n" not in lesson.example and len(lesson.example) <= _LONGEST_LINE:
        return Bench(
            tokenizers, get_tokenizer, short_text("Try it: change this", key, lesson.example)
        )
    with st.container():
        text = long_text("Try it: change this", key, lesson.example)
        offer_shared_text(key)
    return Bench(tokenizers, get_tokenizer, text)


def _ask_for_numbers(lesson: Lesson) -> dict[str, int]:
    row, numbers = st.container(horizontal=True), {}
    for name, label, default, least, most, step in lesson.dials:
        key = state.choice(f"learn_{lesson.key}_{name}", default, between=(least, most))
        numbers[name] = row.number_input(label, least, most, step=step, key=key, width=160)
    return numbers


def _show_quiz(lesson: Lesson, bench: Bench) -> None:
    quiz = lesson.quiz(bench)
    show(paragraph(quiz.question, "question"))
    with st.container(horizontal=True, vertical_alignment="center"):
        guess = st.segmented_control(
            "Your guess",
            quiz.options,
            key=state.choice(f"learn_{lesson.key}_guess", None, [None, *quiz.options]),
            label_visibility="collapsed",
        )
        revealed = st.toggle("Reveal", key=state.choice(f"learn_{lesson.key}_reveal", False))
    if revealed:
        show(paragraph(quiz.verdict(guess), "answer"), finding_html(quiz.why))
