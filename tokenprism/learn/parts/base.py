"""A tokenizer taken apart: a normalizer, a pre-splitter and a model."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tokenprism.learn.bpe import FindMerge


@dataclass(frozen=True)
class Word:
    """A stretch of text that the model cuts on its own. No token crosses its ends."""

    text: str
    spelling: str  # as the model gets it: byte-level files write a space as "Ġ"
    reserved: int | None = None  # set for a token that is picked out before the model runs


@dataclass(frozen=True)
class BpeModel:
    smallest_tokens: Callable[[str], list[int]]
    find_merge: FindMerge
    # Some libraries look a whole word up first, and merge only if it is not a token.
    find_whole: Callable[[str], int | None] = lambda _: None


@dataclass(frozen=True)
class WordPieceModel:
    ids: Mapping[str, int]
    mark: str
    unknown: int
    longest_word: int


@dataclass(frozen=True)
class UnigramModel:
    find_score: Callable[[str], float | None]
    to_ids: Callable[[tuple[str, ...]], list[int]]


Model = BpeModel | WordPieceModel | UnigramModel


class Parts(ABC):
    """The parts of one tokenizer, each of which can be run alone."""

    normalizer: str | None = None  # names for people; None where the part is absent
    splitter: str | None = None
    model_name: str = "BPE"

    @abstractmethod
    def normalize(self, text: str) -> str: ...

    @abstractmethod
    def pre_split(self, text: str) -> list[Word]:
        """Normalize the text, and cut it into the words that the model gets."""

    @property
    @abstractmethod
    def model(self) -> Model | None:
        """None for a model that has no steps to show."""


def cut_out(
    reserved: Mapping[str, int], text: str, split: Callable[[str], list[Word]]
) -> list[Word]:
    """Pick the reserved tokens out of a text, longest first, and `split` what lies between."""
    present = sorted((token for token in reserved if token in text), key=len, reverse=True)
    runs = re.split(f"({'|'.join(map(re.escape, present))})", text) if present else [text]
    words: list[Word] = []
    for run in filter(None, runs):
        words += [Word(run, run, reserved[run])] if run in reserved else split(run)
    return words
