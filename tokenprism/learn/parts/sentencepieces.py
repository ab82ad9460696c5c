"""Mistral's SentencePiece: spaces become "▁", nothing is pre-split, and BPE runs on characters."""

from functools import cached_property

from sentencepiece import SentencePieceProcessor

from tokenprism.learn.bpe import Merge
from tokenprism.learn.parts.base import BpeModel, Parts, Word, cut_out


class SentencePieceParts(Parts):
    normalizer = "spaces become ▁, and one is put in front"
    model_name = "BPE on characters, falling back to bytes"

    def __init__(self, processor: SentencePieceProcessor) -> None:
        self._processor = processor
        pieces = {
            token: processor.id_to_piece(token)
            for token in range(len(processor))
            if not (
                processor.is_control(token)
                or processor.is_byte(token)
                or processor.is_unknown(token)
            )
        }
        self._ids = {piece: token for token, piece in pieces.items()}
        # Learned pieces score below zero. The rest were reserved by the model's makers.
        self._reserved = {
            p: token for token, p in pieces.items() if processor.get_score(token) == 0
        }

    def normalize(self, text: str) -> str:
        return str(self._processor.normalize(text))

    def pre_split(self, text: str) -> list[Word]:
        return cut_out(self._reserved, self.normalize(text), lambda rest: [Word(rest, rest)])

    @cached_property
    def model(self) -> BpeModel:
        ids, processor = self._ids, self._processor
        piece_of = {token: piece for piece, token in ids.items()}
        # The file has scores, where the highest merges first. Their order is the rank.
        scores = {token: processor.get_score(token) for token in piece_of}
        rank_of = {score: rank for rank, score in enumerate(sorted({*scores.values()})[::-1])}

        def character_tokens(character: str) -> list[int]:
            if character in ids:
                return [ids[character]]
            return [processor.piece_to_id(f"<0x{byte:02X}>") for byte in character.encode()]

        def find_merge(left: int, right: int) -> Merge | None:
            if left not in piece_of or right not in piece_of:
                return None  # fallback bytes never merge
            token = ids.get(piece_of[left] + piece_of[right])
            return None if token is None else Merge(rank_of[scores[token]], token)

        return BpeModel(lambda word: [t for c in word for t in character_tokens(c)], find_merge)
