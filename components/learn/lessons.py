"""One lesson at a time: an idea, a live example, and a question."""

from collections.abc import Mapping
from html import escape
from itertools import pairwise

import streamlit as st

from components import state
from components.learn.drawing import finding_html, paragraph, show
from components.learn.inputs import TRY_IT, long_text, offer_shared_text, short_text
from components.widgets import literal
from components.widgets.picker import get_tokenizer
from tokenprism.errors import TokenprismError
from tokenprism.learn.lessons import LESSONS, TWENTY_MINUTES
from tokenprism.learn.lessons.lesson import Lesson, LessonInput
from tokenprism.tokenizers.base import Tokenizer

_CURRENT = "learn_lesson"
_LONGEST_LINE = 100
_NAMES = {key: lesson.name for key, lesson in LESSONS.items()} | {
    lesson.key: f"**{number}** {lesson.name}" for number, lesson in enumerate(TWENTY_MINUTES, 1)
}
_NEXT = dict(pairwise(LESSONS))


def show_lessons(tokenizers: Mapping[str, Tokenizer]) -> None:
    chosen = st.pills(
        "Lesson",
        list(LESSONS),
        format_func=_NAMES.__getitem__,
        key=state.choice(
            _CURRENT, TWENTY_MINUTES[0].key, {key: one.name for key, one in LESSONS.items()}
        ),
        persist_state="session",
        required=True,
        wrap=False,
        label_visibility="collapsed",
    )
    lesson = LESSONS[str(chosen)]
    left, right = st.columns([3, 2])
    example = left.container(key="learn_example")
    with example:
        show(f"<h2>{escape(lesson.title)}</h2>", paragraph(lesson.idea, "idea"))
        # A model's name and its encoding's are one tokenizer, which lessons call by its own name.
        given = _ask_for_input(lesson, list(dict.fromkeys(tokenizers.values())))
    with st.container() if lesson.wide else example:
        try:
            show(finding_html(lesson.finding(given)))
        except TokenprismError as error:
            literal.show_error(error)
    with right:
        _show_place(lesson)
        with st.container(border=True, key="learn_quiz", gap="xsmall"):
            _show_quiz(lesson, given)


def _show_place(lesson: Lesson) -> None:
    place = "A further lesson"
    if lesson in TWENTY_MINUTES:
        place = f"The class: {TWENTY_MINUTES.index(lesson) + 1} of {len(TWENTY_MINUTES)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(place)
        st.button(
            "Next lesson",
            icon=":material/arrow_forward:",
            icon_position="right",
            on_click=_go_on,
            disabled=lesson.key not in _NEXT,
        )


def _go_on() -> None:
    current = st.session_state[_CURRENT]
    state.put(_CURRENT, _NEXT.get(current, current))


def _ask_for_input(lesson: Lesson, tokenizers: list[Tokenizer]) -> LessonInput:
    key = f"learn_{lesson.key}_text"
    if lesson.dials:
        return LessonInput(tokenizers, get_tokenizer, numbers=_ask_for_numbers(lesson))
    if "\n" not in lesson.example and len(lesson.example) <= _LONGEST_LINE:
        return LessonInput(tokenizers, get_tokenizer, short_text(TRY_IT, key, lesson.example))
    with st.container(gap="xsmall"):
        text = long_text(TRY_IT, key, lesson.example)
        offer_shared_text(key)
    return LessonInput(tokenizers, get_tokenizer, text)


def _ask_for_numbers(lesson: Lesson) -> dict[str, int]:
    row, numbers = st.container(horizontal=True), {}
    for name, label, default, least, most, step in lesson.dials:
        key = state.choice(
            f"learn_{lesson.key}_{name}", default, between=(least, most), label=label
        )
        numbers[name] = row.number_input(
            label, least, most, step=step, key=key, width=188, persist_state="session"
        )
    return numbers


def _show_quiz(lesson: Lesson, given: LessonInput) -> None:
    quiz = lesson.question(given)
    guesses = dict[int | None, str]([(None, "None"), *quiz.options.items()])
    show(paragraph(quiz.question, "question"))
    with st.container(horizontal=True, vertical_alignment="center"):
        guess = st.segmented_control(
            "Your guess",
            quiz.options,
            format_func=quiz.options.__getitem__,
            key=state.choice(f"learn_{lesson.key}_guess", None, guesses, label="Guess"),
            persist_state="session",
            label_visibility="collapsed",
            wrap=True,
        )
        key = state.choice(f"learn_{lesson.key}_reveal", False, label="Reveal")
        revealed = st.toggle("Reveal", key=key, persist_state="session")
    if revealed:
        show(paragraph(quiz.verdict(guess), "answer"), finding_html(quiz.why))
