"""What a lesson is made of. Its idea is fixed prose; every figure comes from a function."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from tokenprism.learn.limits import MAX_DRAWN_CHARACTERS, checked_text
from tokenprism.learn.wording import counted, listed
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.tokenization import Tokenization


@dataclass(frozen=True)
class Bench:
    """What a lesson works with: the class's tokenizers and the student's input."""

    tokenizers: Sequence[Tokenizer]
    load: Callable[[str], Tokenizer]
    text: str = ""
    numbers: Mapping[str, int] = field(default_factory=dict)

    @property
    def first(self) -> Tokenizer:
        return self.tokenizers[0]

    def with_text(self, text: str) -> "Bench":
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
    def options(self) -> list[str]:
        ranges = [(start, stop - 1) for start, stop in pairwise(self.edges)]
        closed = [f"{a:,}" if a == b else f"{a:,} to {b:,}" for a, b in ranges]
        return [*closed, f"{self.edges[-1]:,} or more"]

    def verdict(self, guess: str | None) -> str:
        if guess is None:
            return f"The answer is {self.answer:,}."
        right = self.options.index(guess) + 1 == bisect_right(self.edges, self.answer)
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
    study: Callable[[Bench], Finding]
    quiz: Callable[[Bench], Quiz]
    example: str = ""  # empty for a lesson that has dials in place of a text
    dials: tuple[Dial, ...] = ()
    longest_text: int = MAX_DRAWN_CHARACTERS
    wide: bool = False  # its tables need the whole page, under the question

    def finding(self, bench: Bench) -> Finding:
        if self.example:
            bench = bench.with_text(checked_text(bench.text, self.longest_text, "This lesson"))
        return self.study(bench)


def strips(bench: Bench) -> list[Strip]:
    """The text as each tokenizer cuts it."""
    return [strip(tokenizer.name, tokenizer.tokenize(bench.text)) for tokenizer in bench.tokenizers]


def strip(label: str, tokens: Tokenization) -> Strip:
    note = counted(len(tokens), "token")
    if unknown := sum(token == tokens.tokenizer.unknown_id for token in tokens.ids):
        note += f", {unknown:,} unknown"
    return Strip(label, tokens, note)


def tally(counts: Sequence[tuple[str, int]], noun: str = "token") -> str:
    """
    >>> tally([("a", 2), ("b", 2), ("c", 1)])
    '2 tokens in a and b; 1 token in c'
    """
    names: dict[int, list[str]] = {}
    for name, count in counts:
        names.setdefault(count, []).append(name)
    return "; ".join(f"{counted(count, noun)} in {listed(names[count])}" for count in names)


def token_tally(shown: Sequence[Strip]) -> str:
    return tally([(each.label, len(each.tokens)) for each in shown])


def count_quiz(
    study: Callable[[Bench], Finding], text: str, described: str, edges: tuple[int, ...]
) -> Callable[[Bench], Quiz]:
    """The commonest question: how many tokens is this text?"""

    def quiz(bench: Bench) -> Quiz:
        question = f"How many tokens does {bench.first.name} make of {described.format(text)}?"
        return Quiz(question, bench.first.count(text), edges, study(bench.with_text(text)))

    return quiz
