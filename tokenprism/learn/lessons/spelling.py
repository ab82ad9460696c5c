"""Case and spaces."""

from tokenprism.forms import word_forms
from tokenprism.learn.lessons.lesson import (
    Cell,
    Chips,
    Finding,
    Lesson,
    LessonInput,
    Quiz,
    Table,
    Typed,
    counts_in,
    inside_a_text,
)
from tokenprism.learn.wording import counted

_QUIZ_WORD = "strawberry"


def _study(given: LessonInput) -> Finding:
    forms = word_forms(given.text)
    if not forms:
        return Finding("That is only whitespace. Type a word.")
    cuts = {
        one: [tuple(one.tokenize(form).id_array.tolist()) for form in forms]
        for one in given.tokenizers
    }
    counts = [(one, len(set(own))) for one, own in cuts.items()]
    rows: list[list[Cell]] = [
        [one.name, *(Chips(one, ids) for ids in own)] for one, own in cuts.items()
    ]
    header: list[Cell] = ["Tokenizer", *map(Typed, forms)]
    return Finding(
        f"{counted(len(forms), 'way')} to type it: {counts_in(counts, 'distinct token list')}.",
        tables=[Table("Each spelling's tokens and IDs; a dot is a space", header, rows, True)],
    )


def _quiz(given: LessonInput) -> Quiz:
    first, shouted = given.first, _QUIZ_WORD.upper()
    spaced = inside_a_text(first, f" {_QUIZ_WORD}")
    question = (
        f"In {first.name}, “{_QUIZ_WORD}” after a space is "
        f"{counted(len(spaced), 'token')}. "
        f"How many is “{shouted}”, with no space?"
    )
    rows: list[list[Cell]] = [
        [Typed(tokens.text), Chips(first, tokens.ids)]
        for tokens in (first.tokenize(shouted), spaced, first.tokenize(_QUIZ_WORD))
    ]
    why = Finding("", tables=[Table(f"Three spellings in {first.name}", ["Typed", "Tokens"], rows)])
    return Quiz(question, first.count(shouted), (1, 2, 3, 4), why)


CASE_AND_SPACES = Lesson(
    key="case",
    name="Case and spaces",
    title="Case and spaces count",
    idea="You see one word; a tokenizer sees exact characters. In most, a capital letter makes "
    "another token, and the space before a word is part of it. Some, such as BERT's, "
    "throw that away first.",
    example="red",
    longest_text=40,
    study=_study,
    quiz=_quiz,
)
