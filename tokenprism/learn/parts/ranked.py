"""OpenAI, Llama and Tekken: no normalizer, one pattern, and BPE on bytes."""

from collections.abc import Mapping
from functools import cached_property

import regex
import tiktoken

from tokenprism.learn.bpe import Merge
from tokenprism.learn.parts.base import BpeModel, Parts, Word

# Gives no tokens for a character that is newer than tiktoken's Unicode tables.
_ASSIGNED = tiktoken.Encoding(
    "assigned",
    pat_str=r"\P{Cn}",
    mergeable_ranks={bytes([byte]): byte for byte in range(256)},
    special_tokens={},
)
_NEVER_ASSIGNED = "\uffff"


class TiktokenParts(Parts):
    splitter = "a regular expression"
    model_name = "BPE on bytes"

    def __init__(self, ranks: Mapping[bytes, int], pattern: str) -> None:
        self._ranks = ranks
        self._pattern = regex.compile(pattern)

    def normalize(self, text: str) -> str:
        return text

    def pre_split(self, text: str) -> list[Word]:
        # To tiktoken, a letter that it has not heard of is no letter: hide it from `regex` too.
        masked = "".join(c if _ASSIGNED.encode_ordinary(c) else _NEVER_ASSIGNED for c in text)
        words = (text[match.start() : match.end()] for match in self._pattern.finditer(masked))
        return [Word(word, word) for word in words]

    @cached_property
    def model(self) -> BpeModel:
        ranks = self._ranks
        bytes_of = {rank: data for data, rank in ranks.items()}

        def find_merge(left: int, right: int) -> Merge | None:
            # There is no separate list of merges: a token's ID is the rank of making it.
            rank = ranks.get(bytes_of[left] + bytes_of[right])
            return None if rank is None else Merge(rank, token=rank)

        return BpeModel(
            smallest_tokens=lambda word: [ranks[bytes([byte])] for byte in word.encode()],
            find_merge=find_merge,
            find_whole=lambda word: ranks.get(word.encode()),
        )
