"""The adapter for tiktoken: byte-pair vocabularies in which a token's rank is its ID."""

from __future__ import annotations

import re
import threading
from binascii import a2b_base64
from functools import cache, cached_property
from typing import TYPE_CHECKING

import tiktoken

from tokenprism.errors import TokenprismError
from tokenprism.tokenizers import cuts
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.stages import BpeModel, Merge, StageNames, Word

if TYPE_CHECKING:
    from tokenprism.tokenizers.bulk import BulkCounter
    from tokenprism.tokenizers.tokenization import Integers, Tokenization

_WORTH_NUMPY = 20_000
_NEVER_ASSIGNED = "\uffff"


class TiktokenTokenizer(Tokenizer):
    characters_per_ms = 8_000
    stage_names = StageNames(None, "a regular expression", "BPE on bytes")

    def __init__(
        self,
        name: str,
        rank_file: bytes,
        pattern: str,
        special_tokens: dict[str, int],
        *,
        added_before: tuple[int, ...] = (),
        first_id: int = 0,
        encoding: tiktoken.Encoding | None = None,
    ) -> None:
        """`rank_file` is a .tiktoken file's bytes, and `first_id` the ID of its rank 0.

        Pass `encoding` if one is built already. Otherwise it is built at first use, which a
        count in bulk may never come to.
        """
        self.name = name
        self.pattern = pattern
        self.special_ids = frozenset(special_tokens.values())
        self.added_before = added_before
        self._rank_file, self._first_id = rank_file, first_id
        self._special_tokens = special_tokens
        self._markers = frozenset(special_tokens)
        self._built, self._building = encoding, threading.Lock()

    @cached_property
    def ranks(self) -> dict[bytes, int]:
        fields = self._rank_file.split()
        ids = map(self._first_id.__add__, map(int, fields[1::2]))
        return dict(zip(map(a2b_base64, fields[::2]), ids, strict=True))

    @property
    def _encoding(self) -> tiktoken.Encoding:
        with self._building:
            self._built = self._built or tiktoken.Encoding(
                self.name,
                pat_str=self.pattern,
                mergeable_ranks=self.ranks,
                special_tokens=self._special_tokens,
            )
        return self._built

    def _encode(self, text: str, special: bool) -> list[int]:
        allowed = self._allowed(special)
        try:
            # Not encode_ordinary, which panics where this raises.
            return self._encoding.encode(text, allowed_special=allowed, disallowed_special=())
        except ValueError:
            raise self._run_too_long() from None

    def _count(self, text: str, special: bool) -> int:
        if len(text) < _WORTH_NUMPY:
            return len(self._encode(text, special))
        return len(self._id_buffer(text, self._allowed(special)))

    def _count_each(self, texts: list[str], special: bool) -> list[int]:
        # One call for all of them: tiktoken starts afresh after a control token.
        marker = min(self._markers)
        if special or len(texts) < 10 or any(marker in text for text in texts):
            return super()._count_each(texts, special)
        import numpy as np

        ids = self._id_buffer(marker.join(texts), frozenset([marker]))
        between = np.flatnonzero(ids == self._special_tokens[marker])
        counts: list[int] = (np.diff(between, prepend=-1, append=len(ids)) - 1).tolist()
        return counts

    def _load_bulk_counter(self) -> BulkCounter | None:
        from tokenprism.tokenizers import bulk

        return bulk.from_ranks(self._rank_file, self.pattern, self._markers)

    def _tokenize(self, text: str, special: bool) -> Tokenization:
        from tokenprism.tokenizers.tokenization import Tokenization, places_from_lengths

        ids = self._id_buffer(text, self._allowed(special))
        lengths = self._lengths[ids]
        if special and self._lengths_are_ambiguous:
            self._measure_markers(text, ids, lengths)
        return Tokenization(self, text, ids, *places_from_lengths(text, lengths), verbatim=True)

    def cut_rule(self, special: bool) -> re.Pattern[str] | None:
        return self._rules[special]

    def token_bytes(self, token_id: int) -> bytes:
        if not 0 <= token_id <= self._encoding.max_token_value:
            raise KeyError(token_id)
        return self._encoding.decode_single_token_bytes(token_id)

    def spelling(self, token_id: int) -> str:
        return self.token_bytes(token_id).decode(errors="backslashreplace")

    def vocabulary(self) -> dict[int, bytes]:
        tokens = dict(zip(self.ranks.values(), self.ranks, strict=True))
        return tokens | {token_id: self.token_bytes(token_id) for token_id in self.special_ids}

    def pre_split(self, text: str) -> list[Word]:
        import regex

        # To tiktoken, a letter that it has not heard of is no letter: hide it from `regex` too.
        masked = "".join(c if _assigned().encode_ordinary(c) else _NEVER_ASSIGNED for c in text)
        words = (text[slice(*match.span())] for match in regex.finditer(self.pattern, masked))
        return [Word(word, word) for word in words]

    @cached_property
    def inner_model(self) -> BpeModel:
        ranks = self.ranks

        def find_merge(left: int, right: int) -> Merge | None:
            # There is no separate list of merges: a token's ID is the rank of making it.
            rank = ranks.get(self.token_bytes(left) + self.token_bytes(right))
            return None if rank is None else Merge(rank, token=rank)

        return BpeModel(
            smallest_tokens=lambda word: [ranks[bytes([byte])] for byte in word.encode()],
            find_merge=find_merge,
            find_whole=lambda word: ranks.get(word.encode()),
        )

    def _allowed(self, special: bool) -> frozenset[str]:
        return self._markers if special else frozenset()

    def _id_buffer(self, text: str, allowed: frozenset[str]) -> Integers:
        # A buffer, unlike a list, is filled without holding the GIL.
        try:
            ids = self._encoding.encode_to_numpy(
                text, allowed_special=allowed, disallowed_special=()
            )
        except ValueError:
            raise self._run_too_long() from None
        return ids.astype("int64")

    def _run_too_long(self) -> TokenprismError:
        return TokenprismError(
            f"A run of about a million like characters is too long for {self.name}'s pattern."
        )

    @property
    def _lengths_are_ambiguous(self) -> bool:
        # o200k_harmony gives two markers of different lengths the same ID.
        return len(self.special_ids) < len(self._markers)

    def _measure_markers(self, text: str, ids: Integers, lengths: Integers) -> None:
        import numpy as np

        places = np.flatnonzero(np.isin(ids, list(self.special_ids)))
        written = (m for m in re.findall(r"<\|\w+\|>", text) if m in self._markers)
        lengths[places] = [len(marker) for marker in written]

    @cached_property
    def _lengths(self) -> Integers:
        from tokenprism.tokenizers.tokenization import length_table

        return length_table(self.vocabulary())

    @cached_property
    def _rules(self) -> dict[bool, re.Pattern[str] | None]:
        return {s: cuts.compile_rules(cuts.GPT_RULES, self._allowed(s)) for s in (False, True)}


@cache
def _assigned() -> tiktoken.Encoding:
    """Gives no tokens for a character that is newer than tiktoken's Unicode tables."""
    ranks = {bytes([byte]): byte for byte in range(256)}
    return tiktoken.Encoding("known", pat_str=r"\P{Cn}", mergeable_ranks=ranks, special_tokens={})
