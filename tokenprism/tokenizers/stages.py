"""A tokenizer taken apart: a normalizer, a pre-splitter and a model."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple


class StageNames(NamedTuple):
    """In words for people; None where the stage is absent."""

    normalizer: str | None
    splitter: str | None
    model: str


class Merge(NamedTuple):
    """An entry of BPE's list: its place in it, and the token that it makes."""

    rank: int
    token: int


FindMerge = Callable[[int, int], Merge | None]


class Word(NamedTuple):
    """A stretch of text that the model cuts on its own. No token crosses its ends."""

    text: str
    spelling: str  # as the model gets it: byte-level files write a space as "Ġ"
    reserved: int | None = None  # set for a token that is picked out before the model runs


class BpeModel(NamedTuple):
    smallest_tokens: Callable[[str], list[int]]
    find_merge: FindMerge
    # Some libraries look a whole word up first, and merge only if it is not a token.
    find_whole: Callable[[str], int | None] = lambda _: None


class WordPieceModel(NamedTuple):
    ids: Mapping[str, int]
    mark: str
    unknown: int
    longest_word: int


class UnigramModel(NamedTuple):
    find_score: Callable[[str], float | None]
    to_ids: Callable[[tuple[str, ...]], list[int]]


InnerModel = BpeModel | WordPieceModel | UnigramModel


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
