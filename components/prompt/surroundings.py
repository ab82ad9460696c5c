"""What follows a key a moment later: the outline, the open view and the savings.

This runs in a thread, on a draft that does not change, so that no key waits for it.
"""

import contextlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from components.prompt import drawings, wire
from components.prompt.frames import PageSettings
from components.prompt.outline_rows import outline_rows, uncounted_rows
from tokenprism.errors import TokenprismError
from tokenprism.live.column import Column
from tokenprism.models import Model
from tokenprism.prompts.draft import Draft, Editable
from tokenprism.prompts.live_count import LiveCount
from tokenprism.prompts.outline import OutlineEntry, outline, with_changes
from tokenprism.prompts.savings.offers import find_savings
from tokenprism.prompts.versions import VersionDiff
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.loading import figure_of

_NO_FORMAT = (
    "How {} frames a chat is not known token by token, so no control tokens are made up here."
    " Llama, Mistral NeMo, Qwen and gpt-oss publish their formats: choose one to see them."
)
_TWO_BOS = "The BOS token is doubled: the format adds one, and your text or template has another."
_OPENS_WITH_BOS = (
    "Warning: this opens with the BOS token that the tokenizer also adds. If you tokenize it"
    " yourself, use add_special_tokens=False, or BOS is doubled."
)


class Moment(NamedTuple):
    """The prompt as it was at one frame."""

    draft: Draft
    first: Draft
    column: Column
    titles: Mapping[Editable, str]
    settings: PageSettings


class Surroundings:
    """For one model. It has a counter of its own, as counters are not shared between threads."""

    def __init__(self, model: Model, tokenizer: Tokenizer) -> None:
        self._model, self._live = model, LiveCount(model, tokenizer)
        self._first: tuple[Draft, list[OutlineEntry]] | None = None

    def outline(self, moment: Moment) -> dict[str, Any]:
        self._live.know(moment.column)
        try:
            groups = self._outline(moment.draft)
        except TokenprismError:  # the frame says why
            return {"type": "outline", "rows": uncounted_rows(moment.draft, self._model.name)}
        with contextlib.suppress(TokenprismError):  # the model may refuse only the first version
            if self._first is None or self._first[0] is not moment.first:
                self._first = moment.first, self._outline(moment.first)
            groups = with_changes(groups, self._first[1])
        return {"type": "outline", "rows": outline_rows(groups, moment.settings.largest_first)}

    def savings(self, moment: Moment) -> dict[str, Any]:
        self._live.know(moment.column)
        found = find_savings(moment.draft, self._live)
        texts = {offer.path: moment.draft.value_at(offer.path) for offer in found.records}
        html = drawings.savings_html(found, self._model, moment.titles, texts)
        return {"type": "savings", "html": html}

    def selection(self, moment: Moment, asked: Mapping[str, Any]) -> dict[str, Any]:
        text = moment.column.text[int(asked["start"]) : int(asked["stop"])]
        count = figure_of(self._model, moment.column.tokenizer.count(text))
        return {"type": "selection", "selection": asked["selection"], "count": str(count)}

    def show(self, moment: Moment, asked: Mapping[str, Any]) -> dict[str, Any]:
        start = int(asked["start"])
        try:
            if asked["view"] == "model":
                html = self._chat(moment.draft, start, bool(asked["training"]), bool(asked["ids"]))
            else:
                other = wire.draft_of(asked["against"]) if asked.get("against") else moment.first
                html = self._changes(other, moment.draft, start)
        except TokenprismError as error:
            html = drawings.paragraph(str(error), "problem")
        return {"type": "show", "view": asked["view"], "start": start, "html": html}

    def _outline(self, draft: Draft) -> list[OutlineEntry]:
        whole = self._live.counter.count(draft.read(self._model.name, with_off=True))
        return outline(draft, whole, self._live.count(draft) if draft.off else whole)

    def _chat(self, draft: Draft, start: int, training: bool, ids: bool) -> str:
        model, counter = self._model, self._live.counter
        request = draft.read(model.name)
        count = counter.count(request, sections=False, training=training)
        # A related tokenizer's IDs must not pass for the model's.
        chat = None if model.estimate else counter.transcript(request, training=training)
        if chat:
            page = drawings.tokens_page(chat.tokens, start, ids)
        else:
            page = "" if model.estimate else drawings.texts_page(count, start, ids)
        if start:
            return page
        about = f"{count.figure} tokens"
        if request.has_messages:
            about += ", as a training example" if training else ", ready for the reply"
        notes = drawings.paragraph(" ".join([f"{about}.", count.reason, *count.notes]))
        if chat is None and request.has_messages:
            return drawings.paragraph(_NO_FORMAT.format(model.title), "warning") + notes + page
        if chat and chat.doubled_bos:
            is_doubled = chat.tokens.ids.count(chat.tokens.ids[0]) > 1
            warning, kind = (_TWO_BOS, "warning") if is_doubled else (_OPENS_WITH_BOS, "aside")
            notes += drawings.paragraph(warning, kind)
        return notes + page

    def _changes(self, before: Draft, after: Draft, start: int) -> str:
        counter = self._live.counter
        old, new = (
            counter.count(d.read(self._model.name), sections=False) for d in (before, after)
        )
        return drawings.changes_page(VersionDiff(old, new, counter), start)
