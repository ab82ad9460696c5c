"""What a lesson is made of. Its idea is fixed prose; every figure comes from a function."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from tokenprism.figure import Certainty
from tokenprism.learn.limits import MAX_DRAWN_CHARACTERS, checked_text
from tokenprism.learn.wording import counted, listed
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.tokenization import Tokenization

_BUILT_IN = "llama3"


@dataclass(frozen=True)
class LessonInput:
    """What a lesson works with: the class's tokenizers and the student's input."""

    tokenizers: Sequence[Tokenizer]
    load: Callable[[str], Tokenizer]
    text: str = ""
    numbers: Mapping[str, int] = field(default_factory=dict)

    @property
    def with_ids(self) -> list[Tokenizer]:
        """Those with a published vocabulary; without any, a built-in one under its own name."""
        return [one for one in self.tokenizers if one.has_ids] or [self.load(_BUILT_IN)]

    @property
    def first(self) -> Tokenizer:
        """The one that questions ask about."""
        return self.with_ids[0]

    def with_text(self, text: str) -> "LessonInput":
        return replace(self, text=text)


class Strip(NamedTuple):
    """A text drawn as coloured tokens."""

    label: str
    tokens: Tokenization
    note: str


class Chips(NamedTuple):
    """Tokens drawn one by one, with their IDs."""

    tokenizer: Tokenizer
    ids: Sequence[int]


class Typed(NamedTuple):
    """A text drawn with its spaces and unseen characters shown."""

    text: str


class Verdict(NamedTuple):
    text: str
    holds: bool


Cell = str | Typed | Chips | Verdict


class Table(NamedTuple):
    caption: str
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    wraps: bool = False  # its cells explain themselves, so a long row may go on below


@dataclass(frozen=True)
class Finding:
    """What an input shows: a sentence, and the evidence for it."""

    summary: str
    strips: Sequence[Strip] = ()
    tables: Sequence[Table] = ()
    shares: Mapping[str, float] = field(default_factory=dict)  # parts of one bar
    note: str = ""


@dataclass(frozen=True)
class Quiz:
    """A question whose answer is a number, to be guessed among ranges that start at `edges`."""

    question: str
    answer: int
    edges: tuple[int, ...]
    why: Finding

    @property
    def options(self) -> dict[int, str]:
        """Each range's label, by its start."""
        closed = {
            start: f"{start:,}" + f" to {stop - 1:,}" * (stop - start > 1)
            for start, stop in pairwise(self.edges)
        }
        return closed | {self.edges[-1]: f"{self.edges[-1]:,} or more"}

    def verdict(self, guess: int | None) -> str:
        if guess is None:
            return f"The answer is {self.answer:,}."
        right = self.edges.index(guess) + 1 == bisect_right(self.edges, self.answer)
        return f"{'Right:' if right else 'Not quite: it is'} {self.answer:,}."


class Dial(NamedTuple):
    """A number that the student can set."""

    key: str
    label: str
    default: int
    least: int
    most: int
    step: int


@dataclass(frozen=True)
class Lesson:
    key: str
    name: str  # short, for the list of lessons
    title: str
    idea: str
    study: Callable[[LessonInput], Finding]
    quiz: Callable[[LessonInput], Quiz]
    example: str = ""  # empty for a lesson that has dials in place of a text
    dials: tuple[Dial, ...] = ()
    longest_text: int = MAX_DRAWN_CHARACTERS
    wide: bool = False  # its tables need the whole page, under the question
    needs_ids: bool = False

    def finding(self, given: LessonInput) -> Finding:
        if not self.example:
            return self.study(given)
        text = checked_text(given.text, self.longest_text, "This lesson")
        usable, notes = self._usable(given)
        found = self.study(usable.with_text(text))
        return replace(found, note=" ".join(filter(None, [found.note, *notes])))

    def question(self, given: LessonInput) -> Quiz:
        return self.quiz(self._usable(given)[0])

    def _usable(self, given: LessonInput) -> tuple[LessonInput, list[str]]:
        """Without the tokenizers that cannot show this lesson, and what to say of them all."""
        usable, notes = [], []
        for one in given.tokenizers:
            if one.certainty is Certainty.ROUGH:
                notes.append(f"{one.name} is left out. {one.estimate}")
            elif self.needs_ids and not one.has_ids:
                notes.append(f"{one.name} is left out, as its vocabulary is not published.")
            else:
                usable.append(one)
                notes += [f"{one.name}: {one.estimate}"] if one.estimate else []
        return replace(given, tokenizers=usable or given.with_ids), notes


def strips(given: LessonInput) -> list[Strip]:
    """The text as each tokenizer cuts it."""
    return [strip(tokenizer.tokenize(given.text)) for tokenizer in given.tokenizers]


def strip(tokens: Tokenization) -> Strip:
    note = tokens.tokenizer.certainty.mark(counted(len(tokens), "token"))
    if unknown := unknown_tokens(tokens):
        note += f", {unknown:,} unknown"
    return Strip(tokens.tokenizer.name, tokens, note)


def unknown_tokens(tokens: Tokenization) -> int:
    return int((tokens.id_array == tokens.tokenizer.unknown_id).sum())


def inside_a_text(tokenizer: Tokenizer, text: str) -> Tokenization:
    """Without the word marker that some tokenizers put at the start of every text."""
    return tokenizer.tokenize_block(text, special=False, continued=True)


def counts_in(counts: Sequence[tuple[Tokenizer, int]], noun: str = "token") -> str:
    """
    >>> counts_in([(load("llama3"), 2), (load("llama4"), 2), (load("mistral-v3"), 1)])
    '2 tokens in llama3 and llama4; 1 token in mistral-v3'
    """
    names: dict[str, list[str]] = {}
    for one, count in counts:
        names.setdefault(one.certainty.mark(counted(count, noun)), []).append(one.name)
    return "; ".join(f"{count} in {listed(names[count])}" for count in names)


def token_counts(shown: Sequence[Strip]) -> str:
    """A count that is low because text was lost says so."""
    losing = [each.label for each in shown if unknown_tokens(each.tokens)]
    counts = counts_in([(each.tokens.tokenizer, len(each.tokens)) for each in shown])
    return counts + (f". Text is lost as unknown in {listed(losing)}" if losing else "")


def count_quiz(
    study: Callable[[LessonInput], Finding], text: str, described: str, edges: tuple[int, ...]
) -> Callable[[LessonInput], Quiz]:
    """The commonest question: how many tokens is this text?"""

    def quiz(given: LessonInput) -> Quiz:
        question = f"How many tokens does {given.first.name} make of {described.format(text)}?"
        return Quiz(question, given.first.count(text), edges, study(given.with_text(text)))

    return quiz
