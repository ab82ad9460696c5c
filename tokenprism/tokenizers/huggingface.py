"""The adapter for Hugging Face's tokenizers library."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import tokenizers

from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import decode_text
from tokenprism.text import repair_surrogates
from tokenprism.tokenizers import cuts, inner_models, pipelines, repairs
from tokenprism.tokenizers.base import Pickled, Tokenizer
from tokenprism.tokenizers.stages import InnerModel, StageNames, Word, cut_out
from tokenprism.tokenizers.tokenization import (
    Integers,
    Tokenization,
    length_table,
    places_from_lengths,
)

if TYPE_CHECKING:
    from tokenprism.tokenizers.bulk import BulkCounter

_BYTE_PIECE = re.compile("<0x([0-9A-F]{2})>")
_MAX_ID = 10_000_000
# Precompiled normalizers shift every offset when they erase the first characters of a stretch.
_LEADING_CONTROLS = re.compile(r"(?:^|(?<=[>\]]))[\x01-\x08\x0b\x0e-\x1f\x7f\x8f\x9f]+")


class HuggingFaceTokenizer(Tokenizer):
    def __init__(self, name: str, backend: Any) -> None:
        """Takes `backend` over: it no longer pads, truncates, adds or matches special tokens."""
        self.name = name
        self.backend = backend
        repairs.drop_training_settings(backend)
        repairs.drop_outer_whitespace(backend)
        self.added_before, self.added_after = _added_ids(backend)
        backend.post_processor = None  # it also trims spaces off the offsets
        self._added = backend.get_added_tokens_decoder()
        self.special_ids = frozenset(i for i, token in self._added.items() if token.special)
        self.unknown_id = _unknown_id(backend)
        self.drops_unknown = self.unknown_id is None
        # The switch is state, and threads share this object: keep one backend for each setting.
        self._matching_special = _sharing_vocabulary(backend)
        backend.encode_special_tokens = True

        steps = [*pipelines.steps(backend.pre_tokenizer), *pipelines.steps(backend.decoder)]
        self._byte_level = any(step["type"] == "ByteLevel" for step in steps)
        self._byte_fallback = bool(getattr(backend.model, "byte_fallback", False))
        self._prefix = getattr(backend.model, "continuing_subword_prefix", None) or ""
        self._suffix = getattr(backend.model, "end_of_word_suffix", None) or ""
        self._proof = pipelines.prove_cuts(backend)
        self._marks_start = self._proof.marks_start
        self._rules: dict[bool, re.Pattern[str] | None] = {}
        self._counting_rules: dict[bool, re.Pattern[str] | None] = {}

    @classmethod
    def from_json(cls, name: str, data: bytes, config: pipelines.Settings | None = None) -> Self:
        """Read the bytes of a tokenizer.json, with the settings of its tokenizer_config.json."""
        if not data.startswith(b"{") or b"\0" in data[:4]:  # saved with a BOM, or as UTF-16
            with contextlib.suppress(TokenprismError):
                data = decode_text(data, name).text.encode()
        try:
            backend = tokenizers.Tokenizer.from_buffer(data)
            repairs.apply_config(backend, config or {})
            return cls(name, backend)
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # the library raises bare Exceptions, and panics
            cause = str(error).removeprefix("Cannot instantiate Tokenizer from buffer: ")
            raise TokenprismError(f"{name} is not a valid tokenizer.json: {cause}") from None

    def _encode(self, text: str, special: bool) -> list[int]:
        ids: list[int] = self._run([text], special)[0].ids
        return ids

    def _count(self, text: str, special: bool) -> int:
        return len(self._run([text], special)[0])

    def _count_each(self, texts: list[str], special: bool) -> list[int]:
        return list(map(len, self._run(texts, special)))

    def _load_bulk_counter(self) -> BulkCounter | None:
        if not pipelines.suits_gigatoken(self.backend):
            return None
        from tokenprism.tokenizers import bulk

        controls = [token.content for token in self._added.values() if token.special]
        composes = {"type": "NFC"} in pipelines.steps(self.backend.normalizer)
        return bulk.from_json(self.backend.to_str, controls, composes)

    def _pickled_whole(self) -> Pickled:
        added = {"added_before": self.added_before, "added_after": self.added_after}
        return type(self), (self.name, self.backend), added

    def encode_many(self, texts: Sequence[str]) -> list[list[int]]:
        return [
            encoding.ids
            for encoding in self._run([repair_surrogates(text) for text in texts], False)
        ]

    def _tokenize(self, text: str, special: bool) -> Tokenization:
        if self._byte_level:
            ids = self._encode(text, special)
            if b"".join(map(self._bytes.__getitem__, ids)) == text.encode():
                id_array = np.array(ids, np.int64)
                places = places_from_lengths(text, self._lengths[id_array])
                return Tokenization(self, text, id_array, *places, verbatim=True)
        encoding = self._run([text], special, offsets=True)[0]
        spaced = _LEADING_CONTROLS.sub(lambda found: " " * len(found[0]), text)
        if spaced != text:
            repaired = self._run([spaced], special, offsets=True)[0]
            encoding = repaired if repaired.ids == encoding.ids else encoding
        id_array = np.array(encoding.ids, np.int64)
        return Tokenization(self, text, id_array, *_places(text, encoding), verbatim=False)

    def cut_rule(self, special: bool) -> re.Pattern[str] | None:
        if special not in self._rules:
            self._rules[special] = pipelines.cut_rule(self.backend, self._proof, special)
        return self._rules[special]

    def counting_rule(self, special: bool) -> re.Pattern[str] | None:
        if (rule := self.cut_rule(special)) is None or not self._proof.cuts_words:
            return rule
        if special not in self._counting_rules:
            more = cuts.compile_unspanned(
                cuts.CLAUSE_STOPS,
                self.backend.get_vocab(with_added_tokens=False).keys(),
                lambda text: "".join(word.spelling for word in self._words(text)),
                [token.content for token in self._added.values() if special or not token.special],
            )
            self._counting_rules[special] = more and re.compile(f"{rule.pattern}|{more.pattern}")
        return self._counting_rules[special] or rule

    def _lead_in(self, block: str, special: bool, continued: bool) -> str:
        if continued and self._proof.cuts_words and block.startswith((*cuts.CLAUSE_STOPS,)):
            return "a"
        return super()._lead_in(block, special, continued)

    def token_bytes(self, token_id: int) -> bytes:
        return self._spelt_bytes(token_id, self.spelling(token_id))

    def spelling(self, token_id: int) -> str:
        spelling: str | None = self.backend.id_to_token(token_id) if token_id >> 32 == 0 else None
        if spelling is None:
            raise KeyError(token_id)
        return spelling

    def vocabulary(self) -> dict[int, bytes]:
        return dict(self._bytes)

    def decode(self, ids: Sequence[int]) -> str:
        # Only the file's decoder knows where WordPiece's spaces go.
        return str(self.backend.decode(list(ids), skip_special_tokens=False))

    @property
    def stage_names(self) -> StageNames:
        model = type(self.backend.model).__name__ + " on bytes" * self._byte_level
        normalizer = pipelines.in_plain_words(self.backend.normalizer)
        return StageNames(normalizer, pipelines.in_plain_words(self.backend.pre_tokenizer), model)

    def normalize(self, text: str) -> str:
        normalizer = self.backend.normalizer
        return text if normalizer is None else str(normalizer.normalize_str(text))

    def pre_split(self, text: str) -> list[Word]:
        # Special tokens are read as text, but the library always picks out the other added ones.
        reserved = {token.content: i for i, token in self._added.items() if not token.special}
        return cut_out(reserved, text, self._words)

    @cached_property
    def inner_model(self) -> InnerModel | None:
        return inner_models.from_settings(json.loads(self.backend.model.__getstate__()))

    def _words(self, text: str) -> list[Word]:
        text, splitter = self.normalize(text), self.backend.pre_tokenizer
        pieces = [text] if splitter is None else [p for p, _ in splitter.pre_tokenize_str(text)]
        return [
            Word(data.decode(errors="replace") if (data := self._as_bytes(p)) else p, p)
            for p in pieces
            if p
        ]

    def _as_bytes(self, spelling: str) -> bytes | None:
        if self._byte_level and set(spelling) <= pipelines.BYTE_OF_LETTER.keys():
            return bytes(map(pipelines.BYTE_OF_LETTER.__getitem__, spelling))
        return None

    def _run(self, texts: list[str], special: bool, *, offsets: bool = False) -> list[Any]:
        backend = self._matching_special if special else self.backend
        # Only the batch calls release the GIL.
        encode = backend.encode_batch if offsets else backend.encode_batch_fast
        try:
            encodings: list[Any] = encode(texts, add_special_tokens=False)
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:
            raise TokenprismError(f"{self.name} cannot tokenize this text: {error}") from None
        return encodings

    def _spelt_bytes(self, token_id: int, spelling: str) -> bytes:
        # Gemma lists its runs of spaces, "▁▁" and longer, as added tokens.
        if token_id in self._added and spelling.strip("▁"):
            return spelling.encode()
        if self._byte_fallback and (byte := _BYTE_PIECE.fullmatch(spelling)):
            return bytes.fromhex(byte[1])
        bare = spelling.removeprefix(self._prefix).removesuffix(self._suffix) or spelling
        return self._as_bytes(bare) or bare.replace("▁", " ").encode()

    @cached_property
    def _bytes(self) -> dict[int, bytes]:
        spellings = {i: spelling for spelling, i in self.backend.get_vocab().items()}
        return {i: self._spelt_bytes(i, spellings[i]) for i in sorted(spellings)}

    @cached_property
    def _lengths(self) -> Integers:
        if max(self._bytes, default=0) > _MAX_ID:
            raise TokenprismError(f"{self.name} has IDs above the limit of {_MAX_ID:,}.")
        return length_table(self._bytes)


def _places(text: str, encoding: Any) -> tuple[Integers, Integers]:
    starts, ends, covered = [], [], 0
    for spelling, (start, end) in zip(encoding.tokens, encoding.offsets, strict=True):
        if spelling.startswith("▁") and start < len(text) and not text[start].isspace():
            # The word marker stands for the space before the word, where there is one.
            if spelling == "▁" and text[start] != "▁":
                end = start
            if start > covered and text[start - 1].isspace():
                start -= 1
        starts.append(start)
        ends.append(end)
        covered = max(covered, end)
    ascending = np.maximum.accumulate(np.array([starts, ends], np.int64), axis=1)
    return ascending[0], ascending.max(axis=0)


def _added_ids(backend: Any) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """What the post-processor puts before and after a text."""
    stand_in = tokenizers.Tokenizer(tokenizers.models.WordLevel({"x": 0}, unk_token="x"))
    encoding = backend.post_process(stand_in.encode("x"))
    place = encoding.special_tokens_mask.index(0)
    return tuple(encoding.ids[:place]), tuple(encoding.ids[place + 1 :])


def _unknown_id(backend: Any) -> int | None:
    unknown_id: int | None = None
    if isinstance(backend.model, tokenizers.models.Unigram):
        unknown_id = json.loads(backend.model.__getstate__())["unk_id"]
    elif unknown := backend.model.unk_token:
        unknown_id = backend.token_to_id(unknown)
    return unknown_id


def _sharing_vocabulary(backend: Any) -> Any:
    twin = tokenizers.Tokenizer(backend.model)
    twin.normalizer, twin.pre_tokenizer = backend.normalizer, backend.pre_tokenizer
    added = backend.get_added_tokens_decoder()
    twin.add_tokens([added[token_id] for token_id in sorted(added)])
    return twin
