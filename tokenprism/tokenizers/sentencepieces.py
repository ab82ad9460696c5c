"""The adapter for sentencepiece."""

import re
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np
from sentencepiece import SentencePieceProcessor

from tokenprism.tokenizers import cuts, inner_models
from tokenprism.tokenizers.base import Pickled, Tokenizer
from tokenprism.tokenizers.stages import BpeModel, InnerModel, Merge, StageNames, Word, cut_out
from tokenprism.tokenizers.tokenization import (
    Integers,
    Tokenization,
    join,
    length_table,
    places_from_lengths,
)


class SentencePieceTokenizer(Tokenizer):
    _marks_start = True

    def __init__(self, name: str, model: bytes) -> None:
        self.name = name
        self.processor: Any = SentencePieceProcessor(model_proto=model)
        processor = self.processor
        self._pieces: list[str] = processor.id_to_piece(list(range(len(processor))))
        self._controls = {p: i for i, p in enumerate(self._pieces) if processor.is_control(i)}
        self.special_ids = frozenset(self._controls.values())
        self._has_bytes = bool(processor.is_byte(processor.piece_to_id("<0x00>")))
        self.unknown_id = None if self._has_bytes else processor.unk_id()
        # The file does not say what its model adds. Llama and Mistral open a text; T5 closes it.
        if processor.bos_id() >= 0:
            self.added_before = (processor.bos_id(),)
        elif processor.eos_id() >= 0:
            self.added_after = (processor.eos_id(),)

    def cut_rule(self, special: bool) -> re.Pattern[str] | None:
        return self._rules[special]

    def counting_rule(self, special: bool) -> re.Pattern[str] | None:
        # It adds Unigram's scores up in 32 bits, so a cut would change a few tokens in a million.
        return (self._rules[special] or self._word_ends[special]) if self._is_bpe else None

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

    def decode(self, ids: Sequence[int]) -> str:
        opening = " " * self._settings.normalizer_spec.add_dummy_prefix
        return super().decode(ids).removeprefix(opening)

    @property
    def stage_names(self) -> StageNames:
        spec = self._settings.normalizer_spec
        table = "SentencePiece's table of look-alikes, then " * bool(spec.precompiled_charsmap)
        normalizer = f"{table}spaces become ▁{', and one is put in front' * spec.add_dummy_prefix}"
        model = "BPE on characters" if self._is_bpe else "Unigram"
        return StageNames(normalizer, None, model + ", falling back to bytes" * self._has_bytes)

    def normalize(self, text: str) -> str:
        return str(self.processor.normalize(text))

    def pre_split(self, text: str) -> list[Word]:
        pieces = enumerate(self._settings.pieces)
        reserved = {p.piece: token_id for token_id, p in pieces if p.type == p.USER_DEFINED}
        return cut_out(reserved, self.normalize(text), lambda rest: [Word(rest, rest)])

    @cached_property
    def inner_model(self) -> InnerModel | None:
        pieces = self._settings.pieces
        if not self._is_bpe:
            scored = [(piece.piece, piece.score) for piece in pieces]
            fallback = {"unk_id": self.processor.unk_id(), "byte_fallback": self._has_bytes}
            return inner_models.from_settings({"type": "Unigram", "vocab": scored, **fallback})
        scores = {i: p.score for i, p in enumerate(pieces) if p.type in (p.NORMAL, p.USER_DEFINED)}
        ids = {self._pieces[token_id]: token_id for token_id in scores}
        # The file has scores, where the highest merges first. Their order is the rank.
        rank_of = {score: rank for rank, score in enumerate(sorted({*scores.values()})[::-1])}

        def character_tokens(character: str) -> list[int]:
            if character in ids or not self._has_bytes:
                return [self.processor.piece_to_id(character)]
            return [self.processor.piece_to_id(f"<0x{byte:02X}>") for byte in character.encode()]

        def find_merge(left: int, right: int) -> Merge | None:
            if left not in scores or right not in scores:
                return None  # fallback bytes never merge
            token = ids.get(self._pieces[left] + self._pieces[right])
            return None if token is None else Merge(rank_of[scores[token]], token)

        return BpeModel(lambda word: [t for c in word for t in character_tokens(c)], find_merge)

    def _encode(self, text: str, special: bool) -> list[int]:
        ids: list[int] = []
        for run, control in self._runs(text, special):
            ids += self.processor.encode(run) if control is None else [control]
        return ids

    def _tokenize(self, text: str, special: bool) -> Tokenization:
        return join([self._place(*run) for run in self._runs(text, special)])

    def _pickled_whole(self) -> Pickled:
        return type(self), (self.name, self.processor.serialized_model_proto())

    def _lead_in(self, block: str, special: bool, continued: bool) -> str:
        if continued and block and self._rules[special] is None:
            return "a"
        return super()._lead_in(block, special, continued)

    def _runs(self, text: str, special: bool) -> list[tuple[str, int | None]]:
        """Each stretch of text, and each control token with its ID."""
        runs = self._control_pattern.split(text) if special and self._controls else [text]
        return [(run, self._controls[run] if i % 2 else None) for i, run in enumerate(runs)]

    def _place(self, text: str, control: int | None) -> Tokenization:
        if control is None and not self._keeps_text:
            found = self.processor.encode(text, out_type="offset_mapping")
            starts, ends = np.array(found["offsets"], np.int64).reshape(-1, 2).T
            # The pieces of one character come empty but for the last: let them share it.
            word_start = np.array([piece == "▁" for piece in found["pieces"]], bool)
            ends = np.where((starts == ends) & ~word_start, np.minimum(ends + 1, len(text)), ends)
            ids = np.array(found["ids"], np.int64)
            return Tokenization(self, text, ids, starts, np.maximum.accumulate(ends), False)
        ids = np.array(self.processor.encode(text) if control is None else [control], np.int64)
        lengths = self._lengths[ids]
        if text and control is None and self._settings.normalizer_spec.add_dummy_prefix:
            lengths[0] -= 1
        places = places_from_lengths(text.replace("▁", " "), lengths)
        return Tokenization(self, text, ids, *places, verbatim="▁" not in text)

    @cached_property
    def _settings(self) -> Any:
        schema = import_module("sentencepiece.sentencepiece_model_pb2")  # generated, so untyped

        return schema.ModelProto.FromString(self.processor.serialized_model_proto())

    @property
    def _is_bpe(self) -> bool:
        trainer = self._settings.trainer_spec
        return bool(trainer.model_type == trainer.BPE)

    @cached_property
    def _keeps_text(self) -> bool:
        """Whether it loses and changes nothing, as Llama's and Mistral's."""
        normalizer = self._settings.normalizer_spec
        return self._has_bytes and not (
            normalizer.precompiled_charsmap
            or normalizer.remove_extra_whitespaces
            or self._settings.trainer_spec.treat_whitespace_as_suffix
        )

    @cached_property
    def _control_pattern(self) -> re.Pattern[str]:
        longest_first = sorted(self._controls, key=len, reverse=True)
        return re.compile(f"({'|'.join(map(re.escape, longest_first))})")

    @cached_property
    def _lengths(self) -> Integers:
        return length_table(self.vocabulary())

    @cached_property
    def _word_ends(self) -> dict[bool, re.Pattern[str] | None]:
        pieces = self._settings.pieces
        stops, known = " \t\r\n" + cuts.CLAUSE_STOPS, {*self._pieces} - {*self._controls}
        defined = [piece.piece for piece in pieces if piece.type == piece.USER_DEFINED]
        return {
            special: cuts.compile_unspanned(stops, known, self.normalize, reserved)
            for special, reserved in [(False, defined), (True, [*defined, *self._controls])]
        }

    @cached_property
    def _rules(self) -> dict[bool, re.Pattern[str] | None]:
        # Unigram adds scores up along the whole text, and rounding then settles its ties.
        if not (self._is_bpe and self._keeps_text):
            return {False: None, True: None}
        # Nothing is pre-split, so a cut is safe if no piece of the vocabulary spans it.
        pieces = cuts.as_text(
            piece
            for token_id, piece in enumerate(self._pieces)
            if token_id not in self.special_ids and not self.processor.is_byte(token_id)
        )
        return {
            special: cuts.compile_with_lead_in(cuts.GPT_RULES, pieces, controls)
            for special, controls in [(False, {}), (True, self._controls)]
        }
