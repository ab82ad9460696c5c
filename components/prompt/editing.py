"""The server's copy of one tab's prompt, and of the text that is selected in it."""

import contextlib
from collections.abc import Mapping
from typing import Any

from components.prompt import wire
from tokenprism.errors import TokenprismError
from tokenprism.live.edited_text import EditedText, Unchanged, check_length
from tokenprism.prompts.draft import Draft, Editable
from tokenprism.prompts.outline import editables
from tokenprism.text import plural, repair_surrogates

_FIRST_WINDOW = 4000
_WIDEST_WINDOW = 60_000


class Editing:
    def __init__(self, state: Mapping[str, Any]) -> None:
        self.first = wire.draft_of(state["first"])
        self.model_name = str(state["model"])
        self.draft = wire.draft_of(state["draft"])
        self.titles: dict[Editable, str] = {}
        self.unread: dict[str, str] = {}
        """Why each unfinished piece of JSON cannot be counted, by its key."""
        self.selected: Editable | None = None
        self.text = EditedText()
        self.unchanged: Unchanged | None = None
        """What the edits since the last frame have left of the selected text."""
        self.window = (0, _FIRST_WINDOW)
        self.read_as = "Plain text"
        with contextlib.suppress(TokenprismError):  # the frame says why; the JSON can be mended
            self.use(self.draft)
        self._restore(state)

    @property
    def title(self) -> str:
        if self.selected is None:
            return "No text"
        is_on = self.draft.is_on(self.selected.path)
        return self.titles[self.selected] + ("" if is_on else " (switched off)")

    def use(self, draft: Draft, model_name: str = "") -> None:
        """Take another draft, and a model for it if it names none, unless it cannot be read."""
        request = draft.read(model_name or self.model_name, with_off=True)
        check_length(request.characters)
        if draft.off:
            draft.read(request.model)
        self.draft, self.model_name, self.read_as = draft, request.model, str(request.api)
        self.titles = dict(editables(draft, request))

    def select(self, wanted: Editable | None, unread: str | None = None) -> None:
        """`unread` is what the user had typed there, if it is not valid JSON yet."""
        place = wanted if wanted in self.titles else next(iter(self.titles), None)
        text = self.draft.text_of(place) if place else ""
        if unread is not None and place == wanted:
            text = repair_surrogates(unread)
        if text != self.text.text or self.selected is None:
            self.text, self.unchanged = EditedText().edited(0, 0, text)
            self.window = (0, _FIRST_WINDOW)
        self.selected = place

    def edit(self, start: int, removed: int, inserted: str) -> None:
        if self.selected is None:
            raise IndexError("no text is selected")
        self.text, unchanged = self.text.edited(start, removed, repair_surrogates(inserted))
        self.unchanged = self.unchanged.then(unchanged) if self.unchanged else unchanged
        caret, (low, high) = start + len(inserted), self.window
        high += len(inserted) - removed
        if not low <= start <= caret <= high or len(inserted) > _FIRST_WINDOW:
            low, high = caret - _FIRST_WINDOW, caret + _FIRST_WINDOW // 2
        self.look_at(low, high)
        self._take(self.selected, self.text.text)

    def look_at(self, start: int, stop: int) -> None:
        start = min(max(start, 0), len(self.text.text))
        self.window = start, min(max(stop, start), start + _WIDEST_WINDOW)

    def retype(self, source: str) -> None:
        """The whole body, from the JSON view. One that cannot be read changes nothing."""
        try:
            self.use(self.draft.retyped(source))
        except TokenprismError as error:
            self.unread[wire.WHOLE] = f"{error} The last valid JSON is still counted."
        else:
            self.unread.pop(wire.WHOLE, None)
            self.select(self.selected)

    def loaded(self) -> dict[str, Any]:
        """What the browser needs to show the selected text."""
        off = len(self.draft.off)
        note = f"Read as {self.read_as}."
        if off:
            note += f" Saving leaves out {off:,} switched-off {plural(off, 'item')}."
        if not self.draft.is_json:
            note = "This is plain text, with no body. Add a message or a tool to make it a request."
        return {
            "type": "loaded",
            "key": self.selected and wire.editable_key(self.selected),
            "isJson": bool(self.selected and self.selected.is_json),
            "text": self.text.text,
            "note": note,
        }

    def accepted(self) -> dict[str, Any]:
        """What the browser needs to know about the JSON that it has sent."""
        off = wire.off_keys(self.draft)
        return {"unread": dict(self.unread), "off": off, "model": self.model_name}

    def _take(self, place: Editable, text: str) -> None:
        if not place.is_json:
            self.draft = self.draft.with_values({place.path: text})
            return
        key = wire.editable_key(place)
        try:
            self.use(self.draft.with_values({place.path: place.parse(text)}))
            self.unread.pop(key, None)
        except TokenprismError as error:
            title = self.titles.get(place, "").removesuffix(", as JSON")
            self.unread[key] = f"{title}. {error} The last valid version is still counted."

    def _restore(self, state: Mapping[str, Any]) -> None:
        unread = dict(state["unread"])
        if wire.WHOLE in unread:
            self.retype(unread.pop(wire.WHOLE))
        for key, text in unread.items():
            self._take(wire.editable_of(key), text)
        key = state.get("selected")
        self.select(wire.editable_of(key) if key else None, unread.get(key))
        if state.get("window") and not state.get("load"):
            self.look_at(*map(int, state["window"]))
