"""The interface that every tokenizer has."""

from __future__ import annotations

import os
import re
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from tokenprism.text import repair_surrogates
from tokenprism.tokenizers import cuts

if TYPE_CHECKING:
    from tokenprism.tokenizers.tokenization import Tokenization

_BLOCK_CHARACTERS = 50_000
_BLOCKS_WORTH_A_COPY = 100


class Tokenizer(ABC):
    """Cuts text into tokens. Safe to share between threads.

    By default the result is the text's own tokens. `special` reads text such as <|endoftext|>
    as a control token; `added` adds what the model adds (BOS, CLS, SEP).

    An adapter implements the `_block` methods. A block is settled text between two safe cuts;
    `continued` says that it is not the first of its text.
    """

    name: str
    special_ids: frozenset[int]
    unknown_id: int | None = None
    added_before: tuple[int, ...] = ()
    added_after: tuple[int, ...] = ()
    characters_per_ms: int = 1_000
    """A rough speed, for deciding what is too slow to wait for."""

    def __repr__(self) -> str:
        return f"<Tokenizer {self.name!r}>"

    def tokenize(self, text: str, special: bool = False, added: bool = False) -> Tokenization:
        """The IDs and each token's place in the text.

        >>> load("cl100k_base").tokenize(" red").ids
        [2579]
        """
        from tokenprism.tokenizers.tokenization import join

        parts = [self.tokenize_block(b, special, i > 0) for i, b in self._blocks([text], special)]
        return join(parts, added_before=added, added_after=added)

    def encode(self, text: str, special: bool = False, added: bool = False) -> list[int]:
        """The IDs alone."""
        ids = self.encode_block(repair_surrogates(text), special, continued=False)
        return [*self.added_before, *ids, *self.added_after] if added else ids

    def encode_many(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.encode(text) for text in texts]

    def count_many(self, texts: Sequence[str]) -> list[int]:
        return [len(ids) for ids in self.encode_many(texts)]

    def count(self, text: str, special: bool = False, added: bool = False) -> int:
        """How many tokens the text has. Long texts are counted on several cores.

        >>> load("cl100k_base").count("No signal out here.")
        5
        """
        if len(text) < 2 * _BLOCK_CHARACTERS:
            return len(self.encode(text, special, added))
        return sum(self.count_chunks([text], special, added))

    def count_chunks(self, chunks: Iterable[str], special: bool, added: bool) -> Iterator[int]:
        """Counts that add up to the count of the chunks joined, in bounded memory."""
        from concurrent.futures import Future, ThreadPoolExecutor

        yield len(self.added_before + self.added_after) if added else 0
        workers = min(os.cpu_count() or 1, 4)
        local = threading.local()

        def count(index: int, block: str) -> int:
            if index >= _BLOCKS_WORTH_A_COPY * workers and not vars(local):
                local.copy = self.for_one_thread()
            counter: Tokenizer = vars(local).get("copy", self)
            return counter.count_block(block, special, index > 0)

        with ThreadPoolExecutor(workers) as pool:
            running: deque[Future[int]] = deque()
            for index, block in self._blocks(chunks, special):
                running.append(pool.submit(count, index, block))
                if len(running) > 4 * workers:
                    yield running.popleft().result()
            yield from (job.result() for job in running)

    def trim(self, text: str, max_tokens: int) -> str:
        """The start of the text that fits in `max_tokens`, ending on a whole character."""
        from tokenprism.tokenizers import budget

        return budget.trim(self, text, max_tokens)

    def split(self, text: str, max_tokens: int, overlap: int = 0) -> list[str]:
        """The text in parts of at most `max_tokens`, each sharing `overlap` with the last."""
        from tokenprism.tokenizers import budget

        return budget.split(self, text, max_tokens, overlap)

    def for_one_thread(self) -> Tokenizer:
        """A copy for a thread with much to do, where having its own makes it faster."""
        return self

    def count_block(self, text: str, special: bool, continued: bool) -> int:
        return len(self.encode_block(text, special, continued))

    @abstractmethod
    def encode_block(self, text: str, special: bool, continued: bool) -> list[int]: ...

    @abstractmethod
    def tokenize_block(self, text: str, special: bool, continued: bool) -> Tokenization: ...

    @abstractmethod
    def cut_rule(self, special: bool) -> re.Pattern[str] | None:
        """Matches where text can be cut without changing its tokens; None if nowhere is proven."""

    @abstractmethod
    def token_bytes(self, token_id: int) -> bytes:
        """The bytes that a token stands for. Raises KeyError for an unassigned ID."""

    @abstractmethod
    def spelling(self, token_id: int) -> str:
        """The token as its vocabulary writes it, such as "Ġred", "▁red" or "##ing"."""

    @abstractmethod
    def vocabulary(self) -> dict[int, bytes]:
        """Every assigned ID with its bytes."""

    def _blocks(self, chunks: Iterable[str], special: bool) -> Iterator[tuple[int, str]]:
        rule = self.cut_rule(special)
        return enumerate(map(repair_surrogates, cuts.blocks(rule, chunks, _BLOCK_CHARACTERS)))
