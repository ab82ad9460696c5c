"""The adapter for Hugging Face's tokenizers library."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import tokenizers

from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import decode_text
from tokenprism.limits import MAX_FILE_BYTES
from tokenprism.text import repair_surrogates
from tokenprism.tokenizers import pipelines
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.tokenization import (
    Integers,
    Tokenization,
    length_table,
    places_from_lengths,
)

_BYTE_PIECE = re.compile("<0x([0-9A-F]{2})>")
_MAX_ID = 10_000_000
# Precompiled normalizers shift every offset when they erase the first characters of a stretch.
_LEADING_CONTROLS = re.compile(r"(?:^|(?<=[>\]]))[\x01-\x08\x0b\x0e-\x1f\x7f\x8f\x9f]+")


class HuggingFaceTokenizer(Tokenizer):
    def __init__(self, name: str, backend: Any) -> None:
        """Takes `backend` over: it no longer pads, truncates, adds or matches special tokens."""
        self.name = name
        self.backend = backend
        backend.no_padding()
        backend.no_truncation()
        self.added_before, self.added_after = _added_ids(backend)
        backend.post_processor = None  # it also trims spaces off the offsets
        self._added = backend.get_added_tokens_decoder()
        self.special_ids = frozenset(i for i, token in self._added.items() if token.special)
        self.unknown_id = _unknown_id(backend)
        # The switch is state, and threads share this object: keep one backend for each setting.
        self._matching_special = _sharing_vocabulary(backend)
        backend.encode_special_tokens = True

        steps = [*pipelines.steps(backend.pre_tokenizer), *pipelines.steps(backend.decoder)]
        self._byte_level = any(step["type"] == "ByteLevel" for step in steps)
        self._byte_fallback = bool(getattr(backend.model, "byte_fallback", False))
        self._prefix = getattr(backend.model, "continuing_subword_prefix", None) or ""
        self._suffix = getattr(backend.model, "end_of_word_suffix", None) or ""
        self._rules = {special: pipelines.cut_rule(backend, special) for special in (False, True)}

    @classmethod
    def from_json(cls, name: str, data: bytes) -> Self:
        """Read the bytes of a tokenizer.json."""
        if len(data) > MAX_FILE_BYTES:
            raise TokenprismError(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
        text = decode_text(data, name).text
        try:
            return cls(name, tokenizers.Tokenizer.from_str(text))
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # the library raises bare Exceptions, and panics
            raise TokenprismError(f"{name} is not a valid tokenizer.json: {error}") from None

    def encode_block(self, text: str, special: bool, continued: bool) -> list[int]:
        ids: list[int] = self._run([text], special)[0].ids
        return ids

    def count_block(self, text: str, special: bool, continued: bool) -> int:
        return len(self._run([text], special)[0])

    def encode_many(self, texts: Sequence[str]) -> list[list[int]]:
        return [
            encoding.ids
            for encoding in self._run([repair_surrogates(text) for text in texts], False)
        ]

    def tokenize_block(self, text: str, special: bool, continued: bool) -> Tokenization:
        if self._byte_level:
            ids = self.encode_block(text, special, continued)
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
        return self._rules[special]

    def token_bytes(self, token_id: int) -> bytes:
        return self._spelt_bytes(token_id, self.spelling(token_id))

    def spelling(self, token_id: int) -> str:
        spelling: str | None = self.backend.id_to_token(token_id) if token_id >> 32 == 0 else None
        if spelling is None:
            raise KeyError(token_id)
        return spelling

    def vocabulary(self) -> dict[int, bytes]:
        return dict(self._bytes)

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
        if token_id in self._added:
            return spelling.encode()
        if self._byte_fallback and (byte := _BYTE_PIECE.fullmatch(spelling)):
            return bytes.fromhex(byte[1])
        bare = spelling.removeprefix(self._prefix).removesuffix(self._suffix) or spelling
        if self._byte_level and set(bare) <= pipelines.BYTE_OF_LETTER.keys():
            return bytes(map(pipelines.BYTE_OF_LETTER.__getitem__, bare))
        return bare.replace("▁", " ").encode()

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
