"""The answer to a key: the bar, and the selected text's count and colours."""

import time
from typing import Any, NamedTuple

from components.prompt.bar import OwnFigures, bar
from components.prompt.editing import Editing
from components.prompt.tints import Tinter, whole_rows
from tokenprism.errors import TokenprismError
from tokenprism.figure import Certainty
from tokenprism.live.column import Column
from tokenprism.live.edited_text import Unchanged
from tokenprism.models import Model
from tokenprism.prompts.draft import Draft
from tokenprism.prompts.live_count import LiveCount
from tokenprism.text import plural
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.loading import figure_of

# Longer work would hold up other visitors, so it goes to a thread.
_INLINE_MS = 8
_BLOCK_CHARACTERS = 4000


class PageSettings(NamedTuple):
    target: str = ""
    largest_first: bool = False
    shows_savings: bool = False
    own: OwnFigures = OwnFigures()


class FrameMaker:
    """For one model."""

    def __init__(self, model: Model, tokenizer: Tokenizer) -> None:
        self.model = model
        self.column = Column(tokenizer, block_size=_BLOCK_CHARACTERS)
        self._live = LiveCount(model, tokenizer)
        self._tinter = Tinter()
        self._first: tuple[Draft, int | None] | None = None
        self._count_ms = 0.0

    def is_quick(self, editing: Editing) -> bool:
        if not self._first or self._first[0] is not editing.first or self._count_ms > _INLINE_MS:
            return False
        column, unchanged = self.column, self._unchanged(editing)
        work = column.characters_to_do(editing.text.text, unchanged, *editing.window)
        is_small = work <= _INLINE_MS * column.tokenizer.characters_per_ms
        has_cuts = column.tokenizer.cut_rule(False) is not None
        return is_small and has_cuts and self._live.retyped_texts(editing.draft) is not None

    def frame(self, editing: Editing, settings: PageSettings) -> dict[str, Any]:
        text = editing.text.text
        start, stop = whole_rows(text, *editing.window)
        column = self.column = self.column.updated(text, self._unchanged(editing), start, stop)
        editing.unchanged = None
        figure = figure_of(self.model, column.count)
        likely = " · likely boundaries" if figure.certainty is Certainty.ESTIMATE else ""
        editor = {
            "title": editing.title,
            "tokenizer": self.model.tokenizer.name,
            "tokens": column.count,
            "count": f"{figure} {plural(column.count, 'token')}{likely}",
            "tints": self._tinter.tints(column, start, stop),
        }
        started = time.thread_time()
        try:
            count = self._live.count(editing.draft, column)
        except TokenprismError as error:
            return {"editor": editor, **without_count(self.model.title, str(error))}
        self._count_ms = (time.thread_time() - started) * 1000
        first = self._first_total(editing.first)
        return {"editor": editor, "bar": bar(count, first, settings.target, settings.own)}

    def _unchanged(self, editing: Editing) -> Unchanged | None:
        return editing.unchanged if self.column.blocks else Unchanged(0, 0)

    def _first_total(self, first: Draft) -> int | None:
        if self._first is None or self._first[0] is not first:
            try:
                request = first.read(self.model.name)
                self._first = first, self._live.counter.count(request, sections=False).tokens
            except TokenprismError:
                self._first = first, None
        return self._first[1]


def without_count(model: str, problem: str, status: str = "") -> dict[str, Any]:
    fit = "No count" if problem else status
    return {
        "bar": {"model": model, "figure": "–", "fit": fit, "tones": {"fit": ""}},
        "problem": problem,
    }
