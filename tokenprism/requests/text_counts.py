"""Counts of texts for one model, kept so that a text is tokenized once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenprism.models import Model
    from tokenprism.tokenizers.base import Tokenizer

_KEPT_CHARACTERS = 20_000_000
_ENTRY_SIZE = 100  # what an entry holds besides its text, in bytes


class TextCounter:
    def __init__(
        self, model: Model, tokenizer: Tokenizer, count_text: Callable[[str], int] | None
    ) -> None:
        self.model, self.tokenizer = model, tokenizer
        self._count_text = count_text or tokenizer.count
        self._known: dict[str, int] = {}
        self._held = 0

    def count(self, text: str) -> int:
        tokens = self._known.get(text)
        if tokens is None:
            tokens = self._count_text(text) if text else 0
            self._make_room(len(text) + _ENTRY_SIZE)
            self._known[text] = tokens
        return tokens

    def prepare(self, texts: Iterable[str]) -> None:
        """Count these in one call, and keep them in place of what was kept."""
        wanted = list(dict.fromkeys(texts))
        self._known = dict(zip(wanted, self.tokenizer.count_many(wanted), strict=True))
        self._held = 0

    def _make_room(self, size: int) -> None:
        if self._held + size > _KEPT_CHARACTERS:
            self._known, self._held = {}, 0
        self._held += size
