"""The adapter for sentencepiece: BPE with byte fallback and no normalizing, as Mistral's."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from sentencepiece import SentencePieceProcessor

from tokenprism.tokenizers import cuts
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.tokenization import (
    Integers,
    Tokenization,
    join,
    length_table,
    places_from_lengths,
)


class SentencePieceTokenizer(Tokenizer):
    def __init__(self, name: str, model: bytes) -> None:
        self.name = name
        self.processor: Any = SentencePieceProcessor(model_proto=model)
        self._pieces: list[str] = self.processor.id_to_piece(list(range(len(self.processor))))
        self._controls = {p: i for i, p in enumerate(self._pieces) if self.processor.is_control(i)}
        self.special_ids = frozenset(self._controls.values())
        self.added_before = (self.processor.bos_id(),)

    def encode_block(self, text: str, special: bool, continued: bool) -> list[int]:
        return [i for _, ids, _ in self._runs(text, special, continued) for i in ids]

    def tokenize_block(self, text: str, special: bool, continued: bool) -> Tokenization:
        return join([self._place(*run) for run in self._runs(text, special, continued)])

    def cut_rule(self, special: bool) -> re.Pattern[str] | None:
        # Text after a control token gets a word marker, which a block cannot know.
        return None if special else self._rule

    def token_bytes(self, token_id: int) -> bytes:
        piece = self.spelling(token_id)
        if self.processor.is_byte(token_id):
            return bytes.fromhex(piece[3:5])
        return piece.replace("▁", " ").encode()

    def spelling(self, token_id: int) -> str:
        if not 0 <= token_id < len(self._pieces):
            raise KeyError(token_id)
        return self._pieces[token_id]

    def vocabulary(self) -> dict[int, bytes]:
        return {token_id: self.token_bytes(token_id) for token_id in range(len(self._pieces))}

    def _runs(
        self, text: str, special: bool, continued: bool
    ) -> Iterator[tuple[str, list[int], bool]]:
        """Each stretch of text or control token: its text, IDs, and whether a marker opens it."""
        for index, run in enumerate(self._control_pattern.split(text) if special else [text]):
            if index % 2:
                yield run, [self._controls[run]], False
            elif continued:
                # Only a text's start gets a word marker. A line end, which merges with nothing,
                # takes this block's marker, and the two are dropped.
                yield run, self.processor.encode("\n" + run)[2:], False
            else:
                yield run, self.processor.encode(run), bool(run)

    def _place(self, text: str, ids: list[int], prefixed: bool) -> Tokenization:
        id_array = np.array(ids, np.int64)
        lengths = self._lengths[id_array]
        if prefixed:
            lengths[0] -= 1
        places = places_from_lengths(text.replace("▁", " "), lengths)
        return Tokenization(self, text, id_array, *places, verbatim="▁" not in text)

    @cached_property
    def _control_pattern(self) -> re.Pattern[str]:
        return re.compile(f"({'|'.join(map(re.escape, self._controls))})")

    @cached_property
    def _lengths(self) -> Integers:
        return length_table(self.vocabulary())

    @cached_property
    def _rule(self) -> re.Pattern[str] | None:
        # Nothing is pre-split, so a cut is safe if no piece of the vocabulary spans it.
        pieces = [
            piece.replace("▁", " ")
            for token_id, piece in enumerate(self._pieces)
            if token_id not in self.special_ids and not self.processor.is_byte(token_id)
        ]
        return cuts.compile_rules(cuts.GPT_RULES, pieces)
