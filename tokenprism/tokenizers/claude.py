"""The adapter for ctok, which reconstructs Claude's counts but knows no IDs."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from abc import abstractmethod
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, NoReturn

from tokenprism.figure import Certainty
from tokenprism.tokenizers.base import Tokenizer

if TYPE_CHECKING:
    from tokenprism.tokenizers.tokenization import Tokenization

PlacedPiece = tuple[int, int, int]
"""A piece's colour key, start and end."""

_FRAME = "⟨pad⟩"
# ctok counts a whole message, whose start is special. This one-token word hides the start.
_FIRST_WORD = "a"
_MARKER = re.compile("⟨(?:bow|eow|shift|caps)⟩")
_BYTE = re.compile("⟨0x(..)⟩".encode())
_OPENERS = ("⟨bow⟩", "⟨shift⟩", "⟨caps⟩")
_WORDS_KEPT = 50_000
_LONGEST_WORD_KEPT = 64
# ctok takes some 200 bytes a character. Each cut of a longer word can cost a token or two.
_LONGEST_WORD = 1_000_000


@cache
def claude_adapter() -> type[Claude]:
    return ReconstructedClaude if find_spec("ctok") else RoughClaude


class Claude(Tokenizer):
    """Counts and likely boundaries. A key made from a piece's spelling stands in for its ID."""

    has_ids = False
    special_ids = frozenset()

    @abstractmethod
    def __init__(self, name: str, version: str) -> None: ...

    @abstractmethod
    def _placed(self, text: str) -> list[PlacedPiece]: ...

    def _tokenize(self, text: str, special: bool) -> Tokenization:
        import numpy as np

        from tokenprism.tokenizers.tokenization import Tokenization

        keys, starts, ends = np.array(self._placed(text), np.int64).reshape(-1, 3).T
        return Tokenization(self, text, keys, starts, ends, verbatim=False)

    def cut_rule(self, special: bool) -> re.Pattern[str]:
        return _cut_rule()

    def token_bytes(self, token_id: int) -> bytes:
        return _piece_bytes(self.spelling(token_id))

    def spelling(self, token_id: int) -> str:
        return _spellings[token_id]

    def _encode(self, text: str, special: bool) -> NoReturn:
        self.vocabulary()

    def vocabulary(self) -> NoReturn:
        from tokenprism.tokenizers.tokenization import NoIdsError

        raise NoIdsError(self.name)


class ReconstructedClaude(Claude):
    certainty = Certainty.ESTIMATE
    estimate = (
        "Anthropic has not published Claude's tokenizer."
        " Counted with ctok, an unofficial reconstruction."
    )
    characters_per_ms = 300

    def __init__(self, name: str, version: str) -> None:
        self.name = name
        self._version = version
        # ctok is plain Python, and most words of a text have been seen before.
        self._kept_pieces = lru_cache(_WORDS_KEPT)(self._pieces)
        self._kept_places = lru_cache(_WORDS_KEPT)(self._places)
        self._pieces("Loads the vocabulary.", continued=False)

    def _count(self, text: str, special: bool) -> int:
        return sum(
            len((self._kept_pieces if keep else self._pieces)(word, follows))
            for word, follows, keep in _words(text)
        )

    def _placed(self, text: str) -> list[PlacedPiece]:
        placed, at = [], 0
        for word, follows, keep in _words(text):
            places = (self._kept_places if keep else self._places)(word, follows)
            placed += [(key, at + start, at + end) for key, start, end in places]
            at += len(word)
        return placed

    def _lead_in(self, block: str, special: bool, continued: bool) -> str:
        return _FIRST_WORD if continued and block else ""

    def _pieces(self, word: str, continued: bool) -> list[str]:
        import ctok

        pieces: list[str] = ctok.tokenize(_FIRST_WORD * continued + word, self._version)
        return pieces[pieces.count(_FRAME) + continued :]

    def _places(self, word: str, continued: bool) -> list[PlacedPiece]:
        """Walk the pieces along the normalized word, which they spell but for case and spaces."""
        normal, origins = self._normalized(word)
        placed, at = [], 0
        for piece in self._pieces(word, continued):
            data = _piece_bytes(piece)
            first = at
            if normal.startswith(" ", at):
                at += piece.startswith(_OPENERS)  # the marker stands for the space
            else:
                data = data.removeprefix(b" ")  # a space that the message's frame supplies
            at += sum(byte & 0xC0 != 0x80 for byte in data)
            # A lone marker, or the rest of a character's bytes, shares that character.
            if at == first:
                first -= not piece.startswith((*_OPENERS, " "))
            last = min(max(at - 1, first), len(origins) - 1)
            if last < 0:
                placed.append((_key(piece), 0, 0))  # the whole text was erased
            else:
                placed.append((_key(piece), origins[min(first, last)][0], origins[last][1]))
        return placed

    def _normalized(self, word: str) -> tuple[str, list[tuple[int, int]]]:
        """The word as ctok reads it, and where each of those characters came from."""
        import ctok
        import regex

        normal = ctok.normalize(word, self._version)
        if normal == word:
            return word, [(at, at + 1) for at in range(len(word))]
        origins = []
        # Each match holds all that normalizing can join: marks, Hangul jamo and Thai's sara am.
        for unit in regex.finditer(r"(?s)\r\n|.(?:[\p{M}\u1160-\u11ff]|(?<=\u0e4d)\u0e32)*", word):
            changed = ctok.normalize(unit[0], self._version)
            kept = [(at, at + 1) for at in range(*unit.span())]
            origins += kept if changed == unit[0] else [unit.span()] * len(changed)
        return normal, origins


class RoughClaude(Claude):
    """Where ctok does not install: runs of characters as long as Claude's tokens tend to be."""

    certainty = Certainty.ROUGH
    estimate = (
        "A rough count, from the lengths of the words, which can be out by a third or more."
        " For a close one, install tokenprism on Python 3.12 or newer, where it brings ctok."
    )
    characters_per_ms = 3_000

    def __init__(self, name: str, version: str) -> None:
        self.name = name
        letters = 7 if version == "3.0" else 3
        self._run = re.compile(
            rf"(?s) ?(?:[A-Za-z]{{1,{letters}}}|[А-я]{{1,3}}|[\u0590-\u0eff]"
            r"|[!-/:-@\[-`{-~]{1,2})|[0-9]{1,3}|\s{1,16}|."
        )

    def _count(self, text: str, special: bool) -> int:
        return len(self._run.findall(text))

    def _placed(self, text: str) -> list[PlacedPiece]:
        return [(_key("⟨guess⟩"), *run.span()) for run in self._run.finditer(text)]


_spellings: dict[int, str] = {}


@cache
def _key(piece: str) -> int:
    key = int.from_bytes(hashlib.blake2s(piece.encode(), digest_size=5).digest())
    _spellings[key] = piece
    return key


@cache
def _piece_bytes(piece: str) -> bytes:
    return _BYTE.sub(lambda byte: bytes([int(byte[1], 16)]), _MARKER.sub("", piece).encode())


def _words(text: str) -> Iterator[tuple[str, bool, bool]]:
    """Each stretch between two cuts, whether text comes before it, and whether to remember it."""
    for index, word in enumerate(_cut_rule().split(text) if text else []):
        if len(word) <= _LONGEST_WORD:
            yield word, index > 0, len(word) <= _LONGEST_WORD_KEPT
            continue
        for at in range(0, len(word), _LONGEST_WORD):
            yield word[at : at + _LONGEST_WORD], index > 0 and at == 0, False


@cache
def _cut_rule() -> re.Pattern[str]:
    """No piece goes on past a word's end, an ASCII digit or a Han or Hangul character."""
    letters = "".join(
        letter
        for letter in map(chr, [*range(0x2000), *range(0x3041, 0x3100)])
        if letter.isalpha() and unicodedata.is_normalized("NFC", letter)
    )
    # Not a carriage return, which is erased, so that the letters on both sides make one word.
    stops, han = r"!-/:-@\[-`{-~\t\n", "一-龥가-힣"
    return re.compile(
        rf"(?<=[{letters}])(?=[ 0-9{stops}、。])|(?<=[0-9])(?=[{stops}])|(?<=[0-9] )(?=[0-9])"
        rf"|(?<=[{han}])(?=[{han}])"
    )
