"""A tokenizer.json, which names its own normalizer, pre-splitter and model."""

import json
from functools import cached_property
from itertools import groupby
from typing import Any

from tokenprism.learn.bpe import Merge
from tokenprism.learn.parts.base import (
    BpeModel,
    Model,
    Parts,
    UnigramModel,
    Word,
    WordPieceModel,
    cut_out,
)
from tokenprism.tokenizers.pipelines import BYTE_OF_LETTER, steps

Settings = dict[str, Any]

_UNKNOWN_PENALTY = 10.0  # Unigram scores an unknown character this far below its rarest piece
_IN_PLAIN_WORDS = {
    "BertNormalizer": "BERT's clean-up",
    "Precompiled": "SentencePiece's table of look-alikes",
    "NFC": "composing accents (NFC)",
    "BertPreTokenizer": "spaces and punctuation",
    "WhitespaceSplit": "spaces",
    "Metaspace": "▁ marks each word's start",
    "Digits": "digits",
    "Split": "a regular expression",
    "ByteLevel": "GPT-2's regular expression",
}


class HuggingFaceParts(Parts):
    def __init__(self, backend: Any) -> None:
        self._backend = backend
        splitters = steps(backend.pre_tokenizer)
        self._on_bytes = any(step["type"] == "ByteLevel" for step in splitters)
        self.normalizer = _describe(steps(backend.normalizer))
        self.splitter = _describe([step for step in splitters if step.get("use_regex", True)])
        self.model_name = type(backend.model).__name__ + " on bytes" * self._on_bytes
        # Special tokens are read as text, but the library always picks out the other added ones.
        added = backend.get_added_tokens_decoder().items()
        self._reserved = {token.content: id_ for id_, token in added if not token.special}

    def normalize(self, text: str) -> str:
        normalizer = self._backend.normalizer
        return text if normalizer is None else str(normalizer.normalize_str(text))

    def pre_split(self, text: str) -> list[Word]:
        return cut_out(self._reserved, text, self._split)

    @cached_property
    def model(self) -> Model | None:
        settings = json.loads(self._backend.model.__getstate__())
        match settings["type"]:
            case "BPE":
                return _bpe(settings)
            case "WordPiece":
                return _wordpiece(settings)
            case "Unigram":
                return _unigram(settings)
        return None

    def _split(self, text: str) -> list[Word]:
        text, splitter = self.normalize(text), self._backend.pre_tokenizer
        pieces = [text] if splitter is None else [p for p, _ in splitter.pre_tokenize_str(text)]
        return [Word(self._readable(piece), piece) for piece in pieces if piece]

    def _readable(self, spelling: str) -> str:
        if self._on_bytes and set(spelling) <= BYTE_OF_LETTER.keys():
            return bytes(BYTE_OF_LETTER[letter] for letter in spelling).decode(errors="replace")
        return spelling


def _describe(parts: list[Settings]) -> str | None:
    names = (_IN_PLAIN_WORDS.get(part["type"]) or str(part["type"]) for part in parts)
    return ", then ".join(dict.fromkeys(names)) or None


def _bpe(settings: Settings) -> BpeModel:
    ids: dict[str, int] = settings["vocab"]
    mark = settings["continuing_subword_prefix"] or ""
    ending = settings["end_of_word_suffix"] or ""
    unknown = ids.get(settings["unk_token"])
    merges = {
        (ids[left], ids[right]): Merge(rank, ids[left + right[len(mark) :]])
        for rank, (left, right) in enumerate(settings["merges"])
    }

    def smallest_tokens(word: str) -> list[int]:
        letters = [word[0], *(mark + letter for letter in word[1:])]
        letters[-1] += ending
        tokens = [t for letter in letters for t in _look_up(letter, ids, unknown, settings)]
        return _fused(tokens, unknown) if settings["fuse_unk"] else tokens

    return BpeModel(
        smallest_tokens,
        find_merge=lambda left, right: merges.get((left, right)),
        find_whole=lambda word: ids.get(word) if settings["ignore_merges"] else None,
    )


def _wordpiece(settings: Settings) -> WordPieceModel:
    ids = settings["vocab"]
    return WordPieceModel(
        ids,
        mark=settings["continuing_subword_prefix"],
        unknown=ids.get(settings["unk_token"]),
        longest_word=settings["max_input_chars_per_word"],
    )


def _unigram(settings: Settings) -> UnigramModel:
    scores: dict[str, float] = dict(settings["vocab"])
    ids = {piece: token for token, (piece, _) in enumerate(settings["vocab"])}
    unknown, unknown_score = settings["unk_id"], min(scores.values()) - _UNKNOWN_PENALTY

    def to_ids(pieces: tuple[str, ...]) -> list[int]:
        runs = groupby(pieces, lambda piece: ids.get(piece, unknown) == unknown)
        fused = [piece for lost, run in runs for piece in (["".join(run)] if lost else run)]
        return [token for piece in fused for token in _look_up(piece, ids, unknown, settings)]

    return UnigramModel(lambda p: scores.get(p, unknown_score if len(p) == 1 else None), to_ids)


def _look_up(piece: str, ids: dict[str, int], unknown: int | None, settings: Settings) -> list[int]:
    """A piece's token; failing that its bytes, the unknown token, or nothing."""
    if piece in ids:
        return [ids[piece]]
    fallback = [f"<0x{byte:02X}>" for byte in piece.encode()]
    if settings["byte_fallback"] and all(byte in ids for byte in fallback):
        return [ids[byte] for byte in fallback]
    return [] if unknown is None else [unknown]


def _fused(tokens: list[int], unknown: int | None) -> list[int]:
    """The tokens, with each run of unknown ones made one."""
    return [t for token, run in groupby(tokens) for t in ([token] if token == unknown else run)]
