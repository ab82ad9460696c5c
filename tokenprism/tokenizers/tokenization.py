"""A text's tokens and their places in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tokenprism.errors import TokenprismError

if TYPE_CHECKING:
    from tokenprism.tokenizers.base import Tokenizer

Integers = NDArray[np.int64]


class NoIdsError(TokenprismError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} has counts but no token IDs: its maker has not published them.")


@dataclass(frozen=True, eq=False)
class Tokenization:
    """Token `i` touches the characters `text[starts[i]:ends[i]]`.

    Both arrays ascend. Tokens that share a character overlap, dropped characters leave a gap,
    and a token that stands for no text (BOS, a lone word marker) is empty.
    """

    tokenizer: Tokenizer
    text: str
    id_array: Integers
    starts: Integers
    ends: Integers
    verbatim: bool
    """Whether the tokens' bytes, joined, are known to be the text's bytes."""

    @cached_property
    def ids(self) -> list[int]:
        if not self.tokenizer.has_ids:
            raise NoIdsError(self.tokenizer.name)
        ids: list[int] = self.id_array.tolist()
        return ids

    def after(self, tokens: int, characters: int) -> Tokenization:
        """Without its first tokens and the characters that they stand for."""
        starts, ends = (np.maximum(at[tokens:] - characters, 0) for at in (self.starts, self.ends))
        text, ids = self.text[characters:], self.id_array[tokens:]
        return Tokenization(self.tokenizer, text, ids, starts, ends, self.verbatim)

    def __len__(self) -> int:
        return len(self.id_array)

    def __repr__(self) -> str:
        return f"<Tokenization of {len(self)} tokens by {self.tokenizer.name!r}>"


def length_table(vocabulary: Mapping[int, bytes]) -> Integers:
    """Each ID's length in bytes, indexed by ID."""
    table = np.zeros(max(vocabulary, default=0) + 1, np.int64)
    table[np.fromiter(vocabulary, np.int64)] = np.fromiter(map(len, vocabulary.values()), np.int64)
    return table


def places_from_lengths(text: str, lengths: Integers) -> tuple[Integers, Integers]:
    """Starts and ends, in characters, of consecutive runs of the text's UTF-8 bytes."""
    ends = lengths.cumsum()
    starts = ends - lengths
    if text.isascii():
        return starts, ends
    data = np.frombuffer(text.encode(), np.uint8)
    characters_begun = ((data & 0xC0) != 0x80).cumsum()
    ends = np.where(ends > 0, characters_begun[ends - 1], 0)
    return np.where(lengths > 0, characters_begun.take(starts, mode="clip") - 1, ends), ends


def join(
    parts: Sequence[Tokenization], *, added_before: bool = False, added_after: bool = False
) -> Tokenization:
    """The tokenization of consecutive blocks, with the tokens that the model adds if asked."""
    tokenizer = parts[0].tokenizer
    if added_before and tokenizer.added_before:
        parts = [without_text(tokenizer, tokenizer.added_before), *parts]
    if added_after and tokenizer.added_after:
        parts = [*parts, without_text(tokenizer, tokenizer.added_after)]
    if len(parts) == 1:
        return parts[0]
    starts, ends, offset = [], [], 0
    for part in parts:
        starts.append(part.starts + offset)
        ends.append(part.ends + offset)
        offset += len(part.text)
    return Tokenization(
        tokenizer,
        "".join(part.text for part in parts),
        np.concatenate([part.id_array for part in parts]),
        np.concatenate(starts),
        np.concatenate(ends),
        all(part.verbatim for part in parts),
    )


def without_text(tokenizer: Tokenizer, ids: Sequence[int]) -> Tokenization:
    nowhere = np.zeros(len(ids), np.int64)
    return Tokenization(tokenizer, "", np.array(ids, np.int64), nowhere, nowhere, verbatim=True)
