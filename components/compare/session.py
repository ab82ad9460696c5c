"""One browser's live view: its text, its columns and what it has been sent."""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from cachetools import LRUCache

from components.compare import details, exports
from components.compare.frames import Painter
from components.compare.switches import Switches
from components.server import pool
from components.widgets.editor.updater import ColumnUpdater
from tokenprism.errors import TokenprismError
from tokenprism.limits import MAX_COLUMNS
from tokenprism.live.edited_text import EditedText
from tokenprism.live.rows import window_edges
from tokenprism.text import repair_surrogates

TEXT_BUDGET_BYTES = 150_000_000
_LARGE_EDIT = 200_000
_GRACE_SECONDS = 0.02
_POLL_SECONDS = 0.15
_exporter = ThreadPoolExecutor(1, "export")


class _Held(LRUCache["Session", int]):
    """The sessions that hold a text. One that is pushed out asks its browser for it again."""

    def popitem(self) -> tuple["Session", int]:
        session, size = super().popitem()
        session.forget()
        return session, size


_held = _Held(TEXT_BUDGET_BYTES, getsizeof=int)


class Session:
    def __init__(
        self, send: Callable[[str], Awaitable[None]], send_bytes: Callable[[bytes], Awaitable[None]]
    ) -> None:
        self._send, self._send_bytes = send, send_bytes
        self._changed = asyncio.Event()
        self._document: EditedText | None = None
        self._lanes: list[ColumnUpdater] = []
        self._switches = Switches()
        self._painter = Painter()
        self._exports: set[asyncio.Task[None]] = set()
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
            if self._document is None and self._version:
                await self._reply(type="resend")
        elif kind == "text":
            self._document = EditedText()
            await self._edit(message | {"start": 0, "removed": 0})
        elif self._document is None:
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
            task = asyncio.create_task(self._export(self._document, message))
            self._exports.add(task)
            task.add_done_callback(self._exports.discard)
        elif kind == "retry":
            pool.find(str(message["name"]), retry=True)
            self._changed.set()

    async def paint_forever(self) -> None:
        """Send a frame whenever something changes. Edits that arrive meanwhile share one."""
        while True:
            await self._changed.wait()
            self._changed.clear()
            if self._document is None:
                continue
            started = self._advance(self._document)
            if started:
                # A column that is only a little slow joins this frame instead of flickering.
                await asyncio.wait(started, timeout=_GRACE_SECONDS)
                if self._document is None:
                    continue
                self._advance(self._document)
            await self._paint(self._document)

    def forget(self) -> None:
        self._document = None
        self._painter = Painter()
        for lane in self._lanes:
            lane.stop()
        self._lanes = [
            ColumnUpdater(lane.name, lane.handle, self._changed.set) for lane in self._lanes
        ]

    def close(self) -> None:
        _held.pop(self, None)
        for task in self._exports:
            task.cancel()
        self.forget()

    def _configure(self, message: dict[str, Any]) -> None:
        self._switches = Switches(*(bool(message.get(name)) for name in Switches._fields))
        self._width = min(max(int(message["width"]), 5), 400)
        self._lines = min(max(int(message["lines"]), 4), 80)
        known = {(lane.name, lane.handle): lane for lane in self._lanes}
        wanted = [(str(name), handle and str(handle)) for name, handle in message["columns"]]
        self._lanes = [
            known.get(key) or ColumnUpdater(*key, self._changed.set)
            for key in dict.fromkeys(wanted[:MAX_COLUMNS])
        ]
        self._changed.set()

    async def _edit(self, message: dict[str, Any]) -> None:
        assert self._document is not None
        start, removed = int(message["start"]), int(message["removed"])
        inserted = repair_surrogates(message["text"])
        edit = (start, removed, inserted)
        try:
            if removed + len(inserted) > _LARGE_EDIT:
                # No frame is painted from the old text meanwhile.
                old, self._document = self._document, None
                document, unchanged = await asyncio.to_thread(old.edited, *edit)
            else:
                document, unchanged = self._document.edited(*edit)
        except TokenprismError as error:
            self.forget()
            await self._reply(type="refused", message=str(error))
            return
        self._document, self._version = document, int(message["version"])
        self._repaired = inserted is not message["text"] or (self._repaired and any(unchanged))
        for lane in self._lanes:
            lane.note_edit(unchanged)
        if self._anchor > start:
            self._anchor = max(start, self._anchor - removed + len(inserted))
        self._caret = None if message.get("caret") is None else int(message["caret"])
        if "anchor" in message:
            self._anchor = int(message["anchor"])
        elif self._caret is not None and len(inserted) > self._width * self._lines:
            self._anchor, self._spare = self._caret, False
        self._changed.set()

    def _advance(self, document: EditedText) -> list[asyncio.Future[Any]]:
        """Lay out the window, and bring each column up to date or set it working."""
        self._edges = self._window(document.text)
        if self._caret is not None and not self._shows(self._caret, document.text):
            self._anchor, self._spare = self._caret, False
            self._edges = self._window(document.text)
        window = (self._edges[0], self._edges[-1])
        special = self._switches.special
        jobs = [lane.advance(document.text, special, *window) for lane in self._lanes]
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

    async def _paint(self, document: EditedText) -> None:
        self._changed.clear()
        frame = self._painter.frame(
            document, self._lanes, self._edges, self._switches, repaired=self._repaired
        )
        caret, self._caret = self._caret, None
        if any(lane.loading for lane in self._lanes):
            asyncio.get_running_loop().call_later(_POLL_SECONDS, self._changed.set)
        weight = sys.getsizeof(document.text) + sum(lane.weight for lane in self._lanes)
        _held[self] = min(weight, TEXT_BUDGET_BYTES // 2)
        await self._reply(
            type="frame",
            version=self._version,
            view=self._view,
            anchor=self._anchor,
            caret=caret,
            **frame,
        )

    async def _export(self, document: EditedText, message: dict[str, Any]) -> None:
        lanes = [lane for lane in self._lanes if message.get("name") in (None, lane.name)]
        request = exports.Request(
            str(message.get("format")),
            document,
            [(lane.name, lane.slot) for lane in lanes],
            self._switches,
            self._anchor,
        )
        try:
            file = await asyncio.wrap_future(_exporter.submit(exports.make, request))
        except TokenprismError as error:
            await self._reply(type="notice", message=str(error))
            return
        # One message, so that nothing comes between the file's name and its bytes.
        await self._send_bytes(f"{request.format}\n".encode() + file)

    async def _reply(self, **message: Any) -> None:
        await self._send(json.dumps(message, ensure_ascii=False, separators=(",", ":")))
