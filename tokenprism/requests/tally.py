"""Collect a request's parts as they are counted."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from tokenprism.errors import TokenprismError
from tokenprism.images import image_tokens
from tokenprism.prompts.models import is_openai
from tokenprism.requests.layout import headings
from tokenprism.requests.parts import Kind, Part, RequestCount
from tokenprism.requests.request import Block, Document, Image, Request, Text, ToolCall, Uncounted

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from tokenprism.tokenizers.base import Tokenizer


class Tally:
    """Without `sections`, messages stay whole, which is quicker when only the total matters."""

    def __init__(
        self,
        request: Request,
        tokenizer: Tokenizer,
        proxy_reason: str | None,
        sections: bool,
        known: dict[str, int] | None,
    ) -> None:
        self.request = request
        self.tokenizer = tokenizer
        self.sections = sections
        self.by_proxy = bool(proxy_reason)
        self.parts: list[Part] = []
        self.framing: Counter[str] = Counter()
        self.reasons = [proxy_reason] if proxy_reason else []
        self.uncounted = list(request.uncounted)
        self.notes: list[str] = []
        self._known = {} if known is None else known

    def count(self, text: str) -> int:
        if text not in self._known:
            self._known[text] = self.tokenizer.count(text)
        return self._known[text]

    def add(self, kind: Kind, label: str, text: str, note: str = "") -> int:
        """Count a text as one part."""
        self.parts.append(Part(kind, label, self.count(text), text, note))
        return self.parts[-1].tokens

    def add_block(self, label: str, block: Block) -> None:
        match block:
            case Text(text):
                self.add_text(label, text)
            case ToolCall():
                self.add(Kind.MESSAGE, f"{label} › call {block.name}", block.arguments)
            case Document():
                self.add(Kind.FILE, f"{label} › {block.name}", block.text)
        self.add_unwritten(label, block)

    def add_text(self, label: str, text: str, starts: NDArray[np.int64] | None = None) -> None:
        """Count a message by Markdown section. `starts` are its tokens' places, if known."""
        titles = headings(text) if self.sections else []
        if not titles:
            tokens = self.count(text) if starts is None else len(starts)
            self.parts.append(Part(Kind.MESSAGE, label, tokens, text))
            return
        if starts is None:
            starts = self.tokenizer.tokenize(text).starts
        if titles[0][0]:
            titles.insert(0, (0, "(opening)"))
        # Each token goes to the section that it starts in, so the sections add up to the whole.
        places = [place for place, _ in titles]
        sizes = np.diff([0, *np.searchsorted(starts, places[1:]), len(starts)])
        prefix = f"{label} › " if self.request.has_messages else ""
        for (start, title), end, size in zip(titles, [*places[1:], None], sizes, strict=True):
            self.parts.append(Part(Kind.SECTION, prefix + title[:80], int(size), text[start:end]))

    def add_unwritten(self, label: str, block: Block) -> None:
        """Count what a block holds besides text: pixels, or something that we cannot see."""
        match block:
            case Image(_, width, height, detail):
                size = f"{width}×{height}"
                note = f"Counted by its {size} pixels. The Images page shows how."
                sizes = ((width, height),)
                self._add_pixels(Kind.IMAGE, f"{label} › image {size}", sizes, detail, note)
            case Document(name, _, pages) if pages:
                note = "A PDF counts as its text and a picture of each page, at a guessed size."
                self._add_pixels(Kind.FILE, f"{label} › {name}, page images", pages, None, note)
                self.reasons.append(note)
            case Uncounted():
                self.uncounted.append(block)

    def finish(self, rendered: str | None = None) -> RequestCount:
        framing = [
            Part(Kind.FRAMING, label, tokens, note="Added around your text by the provider.")
            for label, tokens in self.framing.items()
            if tokens
        ]
        return RequestCount(
            request=self.request,
            tokenizer=self.tokenizer,
            parts=(*self.parts, *framing),
            estimated_because=tuple(dict.fromkeys(self.reasons)),
            uncounted=tuple(self.uncounted),
            notes=tuple(self.notes),
            by_proxy=self.by_proxy,
            rendered=rendered,
        )

    def _add_pixels(
        self,
        kind: Kind,
        label: str,
        sizes: tuple[tuple[int, int], ...],
        detail: str | None,
        note: str,
    ) -> None:
        model = self.request.model
        detail = detail if is_openai(model) else None
        try:
            counts = [image_tokens(width, height, model, detail) for width, height in sizes]
        except TokenprismError as error:
            self.uncounted.append(Uncounted(label, str(error).rstrip(".")))
            return
        self.parts.append(Part(kind, label, sum(count.tokens for count in counts), note=note))
        self.reasons += [count.estimate for count in counts if count.estimate]
