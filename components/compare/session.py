"""One browser's live view: its text, its columns and what it has been sent."""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from typing import Any

from components.compare import details, headers
from components.compare.exports import Export
from components.compare.frames import Painter, column_headers
from components.compare.switches import Switches
from components.server import download_route, pool
from components.widgets.editor import held
from components.widgets.editor.updater import ColumnUpdater
from tokenprism.errors import TokenprismError
from tokenprism.limits import MAX_COLUMNS
from tokenprism.live.column import Window
from tokenprism.live.edited_text import EditedText
from tokenprism.live.rows import window_edges
from tokenprism.text import repair_surrogates

_LARGE_EDIT = 200_000
_WORTH_TWO_FRAMES = 4_000
_GRACE_SECONDS = 0.02
_POLL_SECONDS = 0.15


class Session:
    def __init__(self, send: Callable[[str], Awaitable[None]]) -> None:
        self._send = send
        self._changed = asyncio.Event()
        self._edited: EditedText | None = None
        self._updaters: list[ColumnUpdater] = []
        self._switches = Switches()
        self._painter = Painter()
        self._version = self._view = self._anchor = 0
        self._width, self._lines = 45, 12
        self._spare = True
        """Whether to send rows beyond the view. After a paste they can follow a moment later."""
        self._caret: int | None = None
        self._edges = [0, 0]
        self._repaired = False

    async def receive(self, message: dict[str, Any]) -> None:
        kind = message["type"]
        if kind == "settings":
            self._configure(message)
            if self._edited is None and self._version:
                await self._reply(type="resend")
        elif kind == "text":
            self._edited = EditedText()
            await self._edit(message | {"start": 0, "removed": 0})
        elif self._edited is None:
            await self._reply(type="resend")
        elif kind == "edit":
            await self._edit(message)
        elif kind == "view":
            self._view, self._anchor = int(message["view"]), int(message["anchor"])
            self._spare = True
            self._caret = self._anchor if message.get("reveal") else None
            self._changed.set()
        elif kind == "inspect":
            found = details.inspect(self._painter, message)
            await self._reply(type="details", request=message["request"], **found)
        elif kind == "export":
            offered = self._export(self._edited, message)
            await self._reply(type="export", request=message["request"], **offered)
        elif kind == "retry":
            pool.find(str(message["name"]), retry=True)
            self._changed.set()

    async def paint_forever(self) -> None:
        """Send a frame whenever something changes. Edits that arrive meanwhile share one."""
        while True:
            await self._changed.wait()
            self._changed.clear()
            if self._edited is None:
                continue
            started = self._advance(self._edited)
            if started:
                # A column that is only a little slow joins this frame instead of flickering.
                await asyncio.wait(started, timeout=_GRACE_SECONDS)
                if self._edited is None:
                    continue
                self._advance(self._edited)
            await self._paint(self._edited)

    def forget(self) -> None:
        self._edited = None
        self._painter = Painter()
        for updater in self._updaters:
            updater.stop()
        self._updaters = [
            ColumnUpdater(updater.name, updater.handle, self._changed.set)
            for updater in self._updaters
        ]

    def close(self) -> None:
        held.release(self)
        self.forget()

    def _configure(self, message: dict[str, Any]) -> None:
        self._switches = Switches(*(bool(message.get(name)) for name in Switches._fields))
        self._width = min(max(int(message["width"]), 5), 400)
        self._lines = min(max(int(message["lines"]), 4), 80)
        known = {(updater.name, updater.handle): updater for updater in self._updaters}
        wanted = [(str(name), handle and str(handle)) for name, handle in message["columns"]]
        self._updaters = [
            known.pop(key) if key in known else ColumnUpdater(*key, self._changed.set)
            for key in dict.fromkeys(wanted[:MAX_COLUMNS])
        ]
        for removed in known.values():
            removed.stop()
        if message.get("anchor") is not None:
            self._anchor, self._spare = int(message["anchor"]), True
        self._changed.set()

    async def _edit(self, message: dict[str, Any]) -> None:
        assert self._edited is not None
        start, removed = int(message["start"]), int(message["removed"])
        inserted = repair_surrogates(message["text"])
        edit = (start, removed, inserted)
        try:
            if removed + len(inserted) > _LARGE_EDIT:
                # No frame is painted from the old text meanwhile.
                old, self._edited = self._edited, None
                edited, unchanged = await asyncio.to_thread(old.edited, *edit)
            else:
                edited, unchanged = self._edited.edited(*edit)
        except TokenprismError as error:
            self.forget()
            await self._reply(type="refused", message=str(error))
            return
        self._edited, self._version = edited, int(message["version"])
        self._repaired = inserted is not message["text"] or (self._repaired and any(unchanged))
        for updater in self._updaters:
            updater.note_edit(unchanged)
        if self._anchor > start:
            self._anchor = max(start, self._anchor - removed + len(inserted))
        self._caret = None if message.get("caret") is None else int(message["caret"])
        if "anchor" in message:
            self._anchor = int(message["anchor"])
        elif self._caret is not None and len(inserted) > self._width * self._lines:
            self._anchor, self._spare = self._caret, False
            if message.get("waiting") and len(inserted) > _WORTH_TWO_FRAMES:
                await self._paint_rows_first(edited.text)
        self._changed.set()

    def _advance(self, edited: EditedText) -> list[asyncio.Future[Any]]:
        """Lay out the window, and bring each column up to date or set it working."""
        self._edges = self._window(edited.text)
        if self._caret is not None and not self._shows(self._caret, edited.text):
            self._anchor, self._spare = self._caret, False
            self._edges = self._window(edited.text)
        window = (self._edges[0], self._edges[-1])
        special = self._switches.special
        jobs = [updater.advance(edited.text, special, *window) for updater in self._updaters]
        return [job for job in jobs if job is not None]

    def _window(self, text: str) -> list[int]:
        self._anchor = min(max(self._anchor, 0), len(text))
        above, below = self._lines + 2, 2 * self._lines + 4
        if not self._spare:
            above = self._lines - 2 if self._anchor == len(text) else self._lines // 2
            below = self._lines
        return window_edges(text, self._anchor, self._width, above, below)

    def _shows(self, at: int, text: str) -> bool:
        return self._edges[0] <= at < self._edges[-1] or at == self._edges[-1] == len(text)

    async def _paint(self, edited: EditedText) -> None:
        self._changed.clear()
        added, (start, *_, stop) = self._switches.added, self._edges
        windows = {
            u: u.current.window(start, stop, added) if u.current else None for u in self._updaters
        }
        frame = self._frame(edited.text, windows)
        for column, header in zip(
            frame["columns"], column_headers(self._updaters, added), strict=True
        ):
            column |= header
        self._caret = None
        if any(updater.is_loading for updater in self._updaters):
            asyncio.get_running_loop().call_later(_POLL_SECONDS, self._changed.set)
        weight = sys.getsizeof(edited.text) + sum(updater.weight for updater in self._updaters)
        held.hold(self, weight)
        hints = headers.hints(edited.text, self._repaired)
        await self._reply(**frame, totals=headers.totals(edited), hints=hints)

    async def _paint_rows_first(self, text: str) -> None:
        """After a paste, the browser lays out the tokens in view while the rest is counted."""
        self._edges = self._window(text)
        added, (start, *_, stop) = self._switches.added, self._edges
        windows = {updater: updater.peek(text, start, stop, added) for updater in self._updaters}
        if all(windows.values()):
            await self._reply(**self._frame(text, windows), more=True)

    def _frame(self, text: str, windows: dict[ColumnUpdater, Window | None]) -> dict[str, Any]:
        rows = self._painter.rows(text, windows, self._edges, self._switches)
        place = {"view": self._view, "anchor": self._anchor, "caret": self._caret}
        return {"type": "frame", "version": self._version, **place, **rows}

    def _export(self, edited: EditedText, message: dict[str, Any]) -> dict[str, str]:
        columns = [
            (updater.name, updater.source, updater.counted)
            for updater in self._updaters
            if message.get("name") in (None, updater.name)
            and updater.source.tokenizer
            and not updater.error
        ]
        in_view = (int(message.get("start", 0)), int(message.get("stop", 0)))
        try:
            export = Export(str(message["format"]), edited, columns, self._switches, in_view)
        except TokenprismError as error:
            return {"error": str(error)}
        return {"address": download_route.offer(export.file_name, export.pieces())}

    async def _reply(self, **message: Any) -> None:
        await self._send(json.dumps(message, ensure_ascii=False, separators=(",", ":")))
