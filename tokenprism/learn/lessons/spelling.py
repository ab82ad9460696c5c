"""Case and spaces."""

from tokenprism.forms import word_forms
from tokenprism.learn.lessons.lesson import (
    Bench,
    Cell,
    Chips,
    Finding,
    Lesson,
    Quiz,
    Table,
    Typed,
    tally,
)
from tokenprism.learn.wording import counted
from tokenprism.tokenizers.base import Tokenizer

_QUIZ_WORD = "strawberry"


def _different(tokenizer: Tokenizer, forms: list[str]) -> int:
    return len({tuple(tokenizer.encode(form)) for form in forms})


def _study(bench: Bench) -> Finding:
    forms = word_forms(bench.text)
    if not forms:
        return Finding("That is only whitespace. Type a word.")
    counts = [(tokenizer.name, _different(tokenizer, forms)) for tokenizer in bench.tokenizers]
    rows: list[list[Cell]] = [
        [t.name, *(Chips(t, t.encode(form)) for form in forms)] for t in bench.tokenizers
    ]
    header: list[Cell] = ["Tokenizer", *map(Typed, forms)]
    return Finding(
        f"{counted(len(forms), 'way')} to type it: {tally(counts, 'distinct ID list')}.",
        tables=[Table("Each spelling's tokens and IDs; a dot is a space", header, rows)],
    )


def _quiz(bench: Bench) -> Quiz:
    first, shouted = bench.first, _QUIZ_WORD.upper()
    question = (
        f"In {first.name}, “{_QUIZ_WORD}” after a space is "
        f"{counted(first.count(f' {_QUIZ_WORD}'), 'token')}. "
        f"How many is “{shouted}”, with no space?"
    )
    forms = [shouted, f" {_QUIZ_WORD}", _QUIZ_WORD]
    rows: list[list[Cell]] = [[Typed(form), Chips(first, first.encode(form))] for form in forms]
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
