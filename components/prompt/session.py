"""One browser's end of the Prompt page's live route. docs/prompts.md lists its messages."""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import PurePath

from components.prompt import actions, frames, wire
from components.prompt.bar import OwnFigures
from components.prompt.editing import Editing
from components.prompt.frames import FrameMaker, PageSettings
from components.prompt.outline_rows import uncounted_rows
from components.prompt.side_work import Message, SideWork, explained
from components.prompt.surroundings import Moment, Surroundings
from components.server import download_route, pool
from components.widgets.editor.held import hold, release

_SMALL_EDIT = 200_000
_POLL_SECONDS = 0.15
_BYTES_A_CHARACTER = 16  # in the sources, the parsed values and the requests
_QUESTIONS = {"selection": Surroundings.selection, "show": Surroundings.show}


class PromptSession:
    def __init__(self, send: Callable[[str], Awaitable[None]]) -> None:
        self._send = send
        self._inbox: asyncio.Queue[Message] = asyncio.Queue(64)
        self._side = SideWork(self._reply)
        self._settings = PageSettings()
        self._version = 0
        self._editing: Editing | None = None
        self._makers: tuple[FrameMaker, Surroundings] | None = None
        self._asked_again = self._is_loading = False

    async def receive(self, message: Message) -> None:
        await self._inbox.put(message | {"type": str(message["type"])})

    async def paint_forever(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._side.run_forever())
            while True:
                await self._answer(await self._next_messages())

    def forget(self) -> None:
        if self._makers:
            self._makers[0].column.work.stop()
        self._editing = self._makers = None
        self._side.pause()

    def close(self) -> None:
        release(self)
        self.forget()

    async def _next_messages(self) -> list[Message]:
        """All that came while the last frame was being made: they share the next one."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_POLL_SECONDS if self._is_loading else None):
                first = await self._inbox.get()
            return [first, *(self._inbox.get_nowait() for _ in range(self._inbox.qsize()))]
        return [{"type": "poll"}]

    async def _answer(self, messages: list[Message]) -> None:
        kinds = [message["type"] for message in messages]
        for message, following in zip(messages, [*kinds[1:], ""], strict=True):
            if not message["type"] == following == "json":
                await self._handle_or_refuse(message)
        was_loading, self._is_loading = self._is_loading, False
        if self._editing and (was_loading or not _QUESTIONS.keys() >= set(kinds)):
            await self._paint(self._editing)
        for message in messages:
            if question := _QUESTIONS.get(message["type"]):
                self._side.want(message["type"], partial(question, asked=message))

    async def _handle_or_refuse(self, message: Message) -> None:
        kind = message["type"]
        try:
            await self._handle(kind, message)
        except Exception as error:  # the browser must never be left waiting for its answer
            if kind == "edit":
                self.forget()
                await self._reply({"type": "resend"})
            else:
                awaited = kind in ("select", "change") or bool(message.get("load"))
                await self._reply(
                    {"type": "refused", "message": explained(error), "answers": awaited}
                )

    async def _handle(self, kind: str, message: Message) -> None:
        self._version = int(message.get("version", self._version))
        editing = self._editing
        if kind == "settings":
            own, target = OwnFigures(**message["own"]), str(message["target"])[:30]
            largest = message["order"] == "largest"
            self._settings = PageSettings(target, largest, bool(message["savings"]), own)
        elif kind == "state":
            self._editing, self._asked_again = None, False
            self._editing = editing = await asyncio.to_thread(Editing, message)
            if message.get("load"):
                await self._reply(editing.loaded())
        elif editing is None:
            if not self._asked_again:
                self._asked_again = True
                await self._reply({"type": "resend"})
        elif kind == "edit":
            await _edit(editing, int(message["start"]), int(message["removed"]), message["text"])
        elif kind == "window":
            editing.look_at(*map(int, message["window"]))
        elif kind == "json":
            await asyncio.to_thread(editing.retype, message["text"])
        elif kind == "select":
            place = wire.editable_of(message["key"])
            await asyncio.to_thread(editing.select, place, message.get("unread"))
            await self._reply(editing.loaded() | {"at": message.get("at")})
        elif kind == "change":
            await self._reply(await asyncio.to_thread(actions.act, editing, message))
        elif kind == "save":
            await self._reply(await asyncio.to_thread(_file, editing, message))

    async def _paint(self, editing: Editing) -> None:
        loading = pool.find(editing.model_name)
        model, tokenizer = loading.model, loading.tokenizer
        title = model.title if model else editing.model_name
        if model is None or tokenizer is None:
            self._is_loading = not loading.error
            self._side.pause()
            problem = f"{loading.error} Choose a model in the bar." if loading.error else ""
            frame = frames.without_count(title, problem, loading.status)
        else:
            if self._makers is None or self._makers[0].model != model:
                self._makers = FrameMaker(model, tokenizer), Surroundings(model, tokenizer)
            try:
                frame = await self._frame(editing, *self._makers)
            except Exception as error:  # the editor must go on, so that the text can be changed
                self._makers = None
                self._side.pause()
                frame = frames.without_count(title, explained(error))
        if "editor" not in frame:
            rows = await asyncio.to_thread(uncounted_rows, editing.draft, editing.model_name)
            frame |= {"rows": rows, "title": editing.title}
        await self._reply({"type": "frame", "version": self._version} | frame | editing.accepted())
        size = len(editing.draft.source) + len(editing.first.source) + len(editing.text.text)
        hold(self, _BYTES_A_CHARACTER * size)

    async def _frame(self, editing: Editing, maker: FrameMaker, side: Surroundings) -> Message:
        make = partial(maker.frame, editing, self._settings)
        frame = make() if maker.is_quick(editing) else await asyncio.to_thread(make)
        moment = Moment(editing.draft, editing.first, maker.column, editing.titles, self._settings)
        self._side.follow(side, moment)
        return frame

    async def _reply(self, message: Message) -> None:
        await self._send(json.dumps(message, separators=(",", ":")))


async def _edit(editing: Editing, start: int, removed: int, text: str) -> None:
    if removed + len(text) > _SMALL_EDIT or (editing.selected and editing.selected.is_json):
        await asyncio.to_thread(editing.edit, start, removed, text)
    else:
        editing.edit(start, removed, text)


def _file(editing: Editing, asked: Message) -> Message:
    text, is_json = editing.draft.saved(), editing.draft.is_json
    if asked.get("copy"):
        return {"type": "file", "text": text}
    name = PurePath(str(asked.get("name") or ("request.json" if is_json else "prompt.txt")))
    if is_json and not editing.first.is_json:
        name = name.with_suffix(".json")
    return {"type": "file", "address": download_route.offer(name.name, text)}
