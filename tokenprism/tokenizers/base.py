"""The interface that every tokenizer has."""

from __future__ import annotations

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from tokenprism.errors import TokenprismError
from tokenprism.figure import Certainty
from tokenprism.text import repair_surrogates
from tokenprism.tokenizers import cuts

if TYPE_CHECKING:
    from tokenprism.tokenizers.bulk import BulkCounter
    from tokenprism.tokenizers.stages import InnerModel, StageNames, Word
    from tokenprism.tokenizers.tokenization import Tokenization

Pickled = tuple[Any, ...]

_BLOCK_CHARACTERS = 50_000
_BATCH_CHARACTERS = 1_000_000
_BULK_LOADING_MS = 400


class Tokenizer(ABC):
    """Cuts text into tokens. Safe to share between threads.

    By default the result is the text's own tokens. `special` reads text such as <|endoftext|>
    as a control token; `added` adds what the model adds (BOS, CLS, SEP).

    A block is settled text between two safe cuts; `continued` says that it is not the first of
    its text. An adapter implements the abstract methods, which take a whole, settled text.
    """

    name: str
    special_ids: frozenset[int]
    unknown_id: int | None = None
    added_before: tuple[int, ...] = ()
    added_after: tuple[int, ...] = ()
    drops_unknown = False
    """Whether it may leave out, without a token, a character that it does not know."""
    has_ids = True
    """If not, a tokenization's `id_array` holds keys that serve only to colour its pieces."""
    certainty = Certainty.EXACT
    estimate: str | None = None
    """Why its counts are not exact."""
    characters_per_ms: int = 1_000
    """A rough speed, for deciding what is too slow to wait for."""
    reload: Pickled | None = None
    """The call that finds this tokenizer in another process, which is all that a pickle holds."""

    _marks_start = False
    """Whether a text's start is special to it, as where it puts a space in front."""
    _characters_counted = 0

    def __repr__(self) -> str:
        return f"<Tokenizer {self.name!r}>"

    def __reduce__(self) -> Pickled:
        return self.reload or self._pickled_whole()

    def tokenize(self, text: str, special: bool = False, added: bool = False) -> Tokenization:
        """The IDs and each token's place in the text.

        >>> load("llama3").tokenize(" red").ids
        [2579]
        """
        from tokenprism.tokenizers.tokenization import join

        parts = list(self.tokenize_chunks([text], special))
        return join(parts, added_before=added, added_after=added)

    def tokenize_chunks(
        self, chunks: Iterable[str], special: bool, *, for_counting: bool = False
    ) -> Iterator[Tokenization]:
        """The tokens of the chunks joined, a block at a time."""
        for index, block in enumerate(self._blocks(chunks, special, for_counting)):
            yield self.tokenize_block(block, special, index > 0)

    def encode(self, text: str, special: bool = False, added: bool = False) -> list[int]:
        """The IDs alone."""
        ids = self._encode(repair_surrogates(text), special)
        return [*self.added_before, *ids, *self.added_after] if added else ids

    def encode_many(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.encode(text) for text in texts]

    def count(self, text: str, special: bool = False, added: bool = False) -> int:
        """How many tokens the text has.

        >>> load("llama3").count("No signal out here.")
        5
        """
        if len(text) < 2 * _BLOCK_CHARACTERS:
            return self._count(repair_surrogates(text), special) + self.added_count(added)
        return sum(self.count_chunks([text], special, added))

    def count_many(
        self, texts: Iterable[str], special: bool = False, added: bool = False
    ) -> list[int]:
        """Each text's count, much faster than one at a time.

        >>> load("llama3").count_many(["No signal", "out here."])
        [2, 3]
        """
        texts, counts = list(texts), []
        long = {i: text for i, text in enumerate(texts) if len(text) >= 2 * _BLOCK_CHARACTERS}
        for index in long:
            texts[index] = ""
        self._characters_counted += sum(map(len, texts))
        for batch in cuts.batches(texts, _BATCH_CHARACTERS):
            counts += self._count_batch(batch, special)
        for index, text in long.items():
            counts[index] = self.count(text, special)
        extra = self.added_count(added)
        return [count + extra for count in counts] if extra else counts

    def count_chunks(
        self, chunks: Iterable[str], special: bool = False, added: bool = False
    ) -> Iterator[int]:
        """Counts that add up to the count of the chunks joined, in bounded memory."""
        yield self.added_count(added)
        continued = False
        blocks = self._blocks(chunks, special, for_counting=True)
        for batch in cuts.batches(blocks, _BATCH_CHARACTERS):
            leads = [self._lead_in(b, special, continued or i > 0) for i, b in enumerate(batch)]
            texts = [lead + block for lead, block in zip(leads, batch, strict=True)]
            self._characters_counted += sum(map(len, texts))
            surplus = sum(self._count(lead, special) for lead in leads if lead)
            yield sum(self._count_batch(texts, special)) - surplus
            continued = True

    def added_count(self, added: bool = True) -> int:
        return len(self.added_before + self.added_after) if added else 0

    def trim(self, text: str, max_tokens: int, *, added: bool = False) -> str:
        """The start of the text that fits in `max_tokens`, ending on a whole character."""
        from tokenprism.tokenizers import budget

        return "".join(budget.trim_stream(self, [text], max_tokens, added))

    def split(
        self, text: str, max_tokens: int, overlap: int = 0, *, added: bool = False
    ) -> list[str]:
        """The text in parts of at most `max_tokens`, each sharing `overlap` with the last."""
        from tokenprism.tokenizers import budget

        return [chunk.text for chunk in budget.chunks(self, text, max_tokens, overlap, added)]

    def count_block(self, text: str, special: bool, continued: bool) -> int:
        lead = self._lead_in(text, special, continued)
        return self._count(lead + text, special) - (self._count(lead, special) if lead else 0)

    def encode_block(self, text: str, special: bool, continued: bool) -> list[int]:
        lead = self._lead_in(text, special, continued)
        ids = self._encode(lead + text, special)
        return ids[self._count(lead, special) :] if lead else ids

    def tokenize_block(self, text: str, special: bool, continued: bool) -> Tokenization:
        lead = self._lead_in(text, special, continued)
        tokens = self._tokenize(lead + text, special)
        return tokens.after(self._count(lead, special), len(lead)) if lead else tokens

    @abstractmethod
    def cut_rule(self, special: bool) -> re.Pattern[str] | None:
        """Matches where text can be cut without changing its tokens; None if nowhere is proven."""

    def counting_rule(self, special: bool) -> re.Pattern[str] | None:
        """`cut_rule`, and the other places where every possible cutting ends a token.

        Those need not keep Unigram's IDs: it adds scores up, and rounding settles its ties.
        """
        return self.cut_rule(special)

    @abstractmethod
    def token_bytes(self, token_id: int) -> bytes:
        """The bytes that a token stands for. Raises KeyError for an unassigned ID."""

    @abstractmethod
    def spelling(self, token_id: int) -> str:
        """The token as its vocabulary writes it, such as "Ġred", "▁red" or "##ing"."""

    @abstractmethod
    def vocabulary(self) -> dict[int, bytes]:
        """Every assigned ID with its bytes."""

    def decode(self, ids: Sequence[int]) -> str:
        """The text of some IDs, with U+FFFD for a part of a character."""
        return b"".join(map(self.token_bytes, ids)).decode(errors="replace")

    @property
    def stage_names(self) -> StageNames:
        raise self._sealed()

    def normalize(self, text: str) -> str:
        return text

    def pre_split(self, text: str) -> list[Word]:
        """Normalize the text, and cut it into the words that the inner model gets."""
        raise self._sealed()

    @cached_property
    def inner_model(self) -> InnerModel | None:
        """None for one that only looks whole words up."""
        raise self._sealed()

    def _sealed(self) -> TokenprismError:
        return TokenprismError(f"{self.name} cannot be taken apart: its stages are unpublished.")

    @abstractmethod
    def _encode(self, text: str, special: bool) -> list[int]: ...

    @abstractmethod
    def _tokenize(self, text: str, special: bool) -> Tokenization: ...

    def _count(self, text: str, special: bool) -> int:
        return len(self._encode(text, special))

    def _count_each(self, texts: list[str], special: bool) -> list[int]:
        return [self._count(text, special) for text in texts]

    def _pickled_whole(self) -> Pickled:
        raise TypeError(f"{self!r} can be pickled only if it comes from tokenprism.load.")

    @cached_property
    def bulk_counter(self) -> BulkCounter | None:
        """gigatoken with this vocabulary, if it is known to give the same IDs."""
        return self._load_bulk_counter()

    def _load_bulk_counter(self) -> BulkCounter | None:
        return None

    def _count_batch(self, texts: list[str], special: bool) -> list[int]:
        # Loading it pays once the reference library would have taken as long.
        worth_it = self._characters_counted > _BULK_LOADING_MS * self.characters_per_ms
        if worth_it and (bulk := self.bulk_counter):
            return bulk.count(texts, special, partial(self._count_on_threads, special=special))
        return self._count_on_threads(texts, special)

    def _count_on_threads(self, texts: list[str], special: bool) -> list[int]:
        count = partial(self._count_each, special=special)
        groups = list(cuts.batches(map(repair_surrogates, texts), _BLOCK_CHARACTERS))
        if len(groups) < 2:
            return count(groups[0]) if groups else []
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
            return [number for counts in pool.map(count, groups) for number in counts]

    def _lead_in(self, block: str, special: bool, continued: bool) -> str:
        rule = self.cut_rule(special) if continued and block and self._marks_start else None
        return (rule and cuts.lead_in(rule, block)) or ""

    def _blocks(self, chunks: Iterable[str], special: bool, for_counting: bool) -> Iterator[str]:
        rule = self.counting_rule if for_counting else self.cut_rule
        found = cuts.blocks(partial(rule, special), chunks, _BLOCK_CHARACTERS)
        return map(repair_surrogates, found)
