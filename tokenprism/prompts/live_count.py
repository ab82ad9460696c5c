"""A draft's count, kept up to date key by key."""

from __future__ import annotations

from tokenprism.live.column import Column
from tokenprism.live.edited_text import check_length
from tokenprism.models import Model
from tokenprism.prompts.draft import Draft
from tokenprism.requests import RequestCount, RequestCounter
from tokenprism.requests.json_fields import Path
from tokenprism.tokenizers.base import Tokenizer


class LiveCount:
    """Each count equals that of the saved body, but only what has changed is tokenized again."""

    def __init__(self, model: Model, tokenizer: Tokenizer) -> None:
        self.model = model
        self.counter = RequestCounter(model, tokenizer, self._count_text)
        self._column = Column(tokenizer)
        self._last: tuple[Draft, RequestCount] | None = None
        self._text_paths: set[Path] = set()

    def count(self, draft: Draft, column: Column | None = None) -> RequestCount:
        """`column` holds the text that is being typed, already counted."""
        if column:
            self.know(column)
        if self._last is None or (retyped := self.retyped_texts(draft)) is None:
            request = draft.read(self.model.name)
            check_length(request.characters)
            count = self.counter.count(request, sections=False)
            self._text_paths = {block.path for _, block in request.texts() if block.text.strip()}
        else:
            count = self._last[1]
            for path, text in retyped.items():
                count = self.counter.recount(count, path, text)
        self._last = draft, count
        return count

    def know(self, column: Column) -> None:
        self._column = column

    def retyped_texts(self, draft: Draft) -> dict[Path, str] | None:
        """The new texts by their paths in the body, if nothing else differs from the last count."""
        last = self._last[0] if self._last else None
        if last is None or last.parsed is not draft.parsed or last.off != draft.off:
            return None
        texts = {}
        for path in draft.edits.keys() | last.edits.keys():
            text = draft.value_at(path)
            if text is last.value_at(path) or (in_body := draft.path_in_body(path)) is None:
                continue
            # An empty system prompt or description is read as none at all.
            if in_body not in self._text_paths or not isinstance(text, str) or not text.strip():
                return None
            texts[in_body] = text
        return texts

    def _count_text(self, text: str) -> int:
        column = self._column
        return column.count if text == column.text else column.tokenizer.count(text)
