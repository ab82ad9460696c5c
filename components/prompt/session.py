"""One browser's end of the Prompt page's live route. docs/prompts.md lists its messages."""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import PurePath
from typing import Any

from components.prompt import actions, frames, wire
from components.prompt.bar import OwnFigures
from components.prompt.editing import Editing
from components.prompt.frames import FrameMaker, PageSettings
from components.prompt.surroundings import Moment, Surroundings
from components.server import download_route, pool
from components.widgets.editor.held import hold, release
from tokenprism.errors import TokenprismError

Message = dict[str, Any]
Job = Callable[[Surroundings, Moment], Message]

_SMALL_EDIT = 200_000
_POLL_SECONDS = 0.15
# The outline waits for the key to be painted, and the savings for a pause in the typing.
_OUTLINE_SECONDS, _SAVINGS_SECONDS = 0.03, 0.35
_BYTES_A_CHARACTER = 16  # in the sources, the parsed values and the requests


class PromptSession:
    def __init__(self, send: Callable[[str], Awaitable[None]]) -> None:
        self._send = send
        self._inbox: asyncio.Queue[Message] = asyncio.Queue(64)
        self._settings = PageSettings()
        self._version = 0
        self._editing: Editing | None = None
        self._asked_again = False
        self._makers: tuple[FrameMaker, Surroundings] | None = None
        self._moment: Moment | None = None
        self._jobs: dict[str, Job] = {}
        self._has_jobs = asyncio.Event()
        self._timers: dict[str, asyncio.TimerHandle] = {}

    async def receive(self, message: Message) -> None:
        if not isinstance(message["type"], str):
            raise TypeError("a message needs a type")
        await self._inbox.put(message)

    async def paint_forever(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._follow_messages())
            tasks.create_task(self._work_on_the_side())

    def forget(self) -> None:
        if self._makers:
            self._makers[0].column.work.stop()
        self._editing = self._makers = self._moment = None

    def close(self) -> None:
        release(self)
        for timer in self._timers.values():
            timer.cancel()
        self.forget()

    async def _follow_messages(self) -> None:
        """Messages that arrive while a frame is being made share the next one."""
        while True:
            batch = [await self._inbox.get()]
            batch += [self._inbox.get_nowait() for _ in range(self._inbox.qsize())]
            kinds = [message["type"] for message in batch]
            for message, following in zip(batch, [*kinds[1:], ""], strict=True):
                if not message["type"] == following == "json":
                    await self._handle_or_refuse(message)
            if self._editing and not {"selection", "show", "save"}.issuperset(kinds):
                await self._paint(self._editing)

    async def _handle_or_refuse(self, message: Message) -> None:
        kind = message["type"]
        try:
            await self._handle(kind, message)
        except Exception as error:  # the browser must never be left waiting for its answer
            if kind == "edit":
                self.forget()
                await self._reply(type="resend")
                return
            await self._reply(
                type="refused",
                message=_explained(error),
                answers=kind in ("select", "change") or bool(message.get("load")),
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
            self._editing = await asyncio.to_thread(Editing, message)
            if message.get("load"):
                await self._reply(**self._editing.loaded())
        elif editing is None:
            if not self._asked_again:
                self._asked_again = True
                await self._reply(type="resend")
        elif kind == "edit":
            edit = partial(
                editing.edit, int(message["start"]), int(message["removed"]), message["text"]
            )
            is_json = editing.selected and editing.selected.is_json
            is_small = message["removed"] + len(message["text"]) < _SMALL_EDIT and not is_json
            edit() if is_small else await asyncio.to_thread(edit)
        elif kind == "window":
            editing.look_at(*map(int, message["window"]))
        elif kind == "json":
            await asyncio.to_thread(editing.retype, message["text"])
        elif kind == "select":
            await asyncio.to_thread(
                editing.select, wire.editable_of(message["key"]), message.get("unread")
            )
            await self._reply(**editing.loaded(), at=message.get("at"))
        elif kind == "change":
            await self._reply(**await asyncio.to_thread(actions.act, editing, message))
        elif kind == "save":
            await self._save(editing, message)
        elif kind in ("selection", "show"):
            self._want(kind, lambda side, moment: getattr(side, kind)(message, moment))

    async def _save(self, editing: Editing, message: Message) -> None:
        text, is_json = await asyncio.to_thread(editing.draft.saved), editing.draft.is_json
        if message.get("copy"):
            await self._reply(type="file", text=text)
            return
        name = PurePath(str(message.get("name") or ("request.json" if is_json else "prompt.txt")))
        if is_json and not editing.first.is_json:
            name = name.with_suffix(".json")
        await self._reply(type="file", address=download_route.offer(name.name, text))

    async def _paint(self, editing: Editing) -> None:
        settings, version = self._settings, self._version
        loading = pool.find(editing.model_name)
        model, tokenizer = loading.model, loading.tokenizer
        if model is None or tokenizer is None:
            self._moment = None
            status = "No count" if loading.error else loading.status
            frame = frames.without_count(
                model.title if model else editing.model_name, loading.error or "", status
            )
            await self._reply(type="outline", rows=[])
            if not loading.error:
                self._later("poll", _POLL_SECONDS, self._poll)
        else:
            try:
                if self._makers is None or self._makers[0].model != model:
                    self._makers = FrameMaker(model, tokenizer), Surroundings(model, tokenizer)
                maker = self._makers[0]
                make = partial(maker.frame, editing, settings)
                frame = make() if maker.is_quick(editing) else await asyncio.to_thread(make)
                self._follow(
                    Moment(
                        editing.draft,
                        editing.first,
                        maker.column,
                        editing.titles,
                        settings.largest_first,
                    )
                )
            except Exception as error:  # the editor must go on, so that the text can be changed
                self._makers = self._moment = None
                frame = frames.without_count(model.title, _explained(error))
        await self._reply(type="frame", version=version, **frame, **frames.about_the_draft(editing))
        size = len(editing.draft.source) + len(editing.first.source) + len(editing.text.text)
        hold(self, _BYTES_A_CHARACTER * size)

    def _follow(self, moment: Moment) -> None:
        last, self._moment = self._moment, moment
        self._has_jobs.set()
        seen = (moment.draft, moment.column.tokenizer, self._makers, self._settings)
        if last is None or seen != self._seen:
            self._later(
                "outline",
                _OUTLINE_SECONDS if last else 0,
                partial(self._want, "outline", Surroundings.outline),
            )
            if self._settings.shows_savings:
                self._later(
                    "savings",
                    _SAVINGS_SECONDS if last else 0,
                    partial(self._want, "savings", Surroundings.savings),
                )
        self._seen: object = seen

    def _poll(self) -> None:
        with contextlib.suppress(asyncio.QueueFull):
            self._inbox.put_nowait({"type": "poll"})

    def _later(self, name: str, seconds: float, call: Callable[[], None]) -> None:
        if name in self._timers:
            self._timers[name].cancel()
        self._timers[name] = asyncio.get_running_loop().call_later(seconds, call)

    def _want(self, name: str, job: Job) -> None:
        self._jobs[name] = job
        self._has_jobs.set()

    async def _work_on_the_side(self) -> None:
        while True:
            await self._has_jobs.wait()
            self._has_jobs.clear()
            while self._jobs and self._makers and self._moment:
                job = self._jobs.pop(next(iter(self._jobs)))
                try:
                    answer = await asyncio.to_thread(job, self._makers[1], self._moment)
                except TokenprismError:
                    continue  # the frame says why
                except Exception as error:
                    answer = {"type": "refused", "message": _explained(error)}
                await self._reply(**answer)

    async def _reply(self, **message: Any) -> None:
        await self._send(json.dumps(message, separators=(",", ":")))


def _explained(error: Exception) -> str:
    if isinstance(error, TokenprismError):
        return str(error)
    return f"Something went wrong in tokenprism ({type(error).__name__}). Your prompt is safe."
