"""Keeps one tokenizer's Column up to date. Slow work goes to a thread, and holds up nobody."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from components.server import pool
from tokenprism.errors import TokenprismError
from tokenprism.live.column import Column, Window
from tokenprism.live.edited_text import Unchanged
from tokenprism.live.stoppable import Stoppable

_INLINE_MS = 3
_workers = ThreadPoolExecutor(32, "column")


class ColumnUpdater:
    def __init__(self, name: str, handle: str | None, wake: Callable[[], None]) -> None:
        self.name, self.handle = name, handle
        self.source = pool.Loading()
        self.current: Column | None = None
        """The column, if it is right for the text and the window as they are now."""
        self.error: str | None = None
        self._wake = wake
        self._column: Column | None = None
        self._unchanged: Unchanged | None = None
        self._since_job: Unchanged | None = None
        self._edits = 0
        self._job: asyncio.Future[Column] | None = None
        self._failure: tuple[object, str] | None = None
        self._watched: object = None

    @property
    def is_loading(self) -> bool:
        return not self.source.future.done()

    @property
    def counted(self) -> Column | None:
        """The column, if its count is right, whatever window it has tokens for."""
        return self._column if self._unchanged is None and not self.error else None

    @property
    def weight(self) -> int:
        return self._column.weight if self._column else 0

    def note_edit(self, unchanged: Unchanged) -> None:
        self._unchanged = self._unchanged.then(unchanged) if self._unchanged else unchanged
        self._since_job = self._since_job.then(unchanged) if self._since_job else unchanged
        self._edits += 1
        if not any(unchanged):
            self.stop()

    def stop(self) -> None:
        """Give up the work that is running. Call when nobody waits for it."""
        if self._job and self._column:
            self._column.work.stop()
            self._column = replace(self._column, work=Stoppable())
            self._job = None

    def advance(
        self, text: str, special: bool, start: int, stop: int
    ) -> asyncio.Future[Column] | None:
        """Update now if that is quick. Otherwise return the job that was started, if any."""
        self.current = None
        column = self._prepare(special)
        attempt = (self._edits, special)
        self.error = self._failure_of(attempt) or self.error
        if column is None or self.error or self._job:
            return None
        update = partial(column.updated, text, self._unchanged, start, stop)
        self._since_job = None
        if _is_quick(column, column.characters_to_do(text, self._unchanged, start, stop)):
            self._finish(column, attempt, update)
            self.error = self._failure_of(attempt)
            self.current = self.counted
            return None
        job = self._job = asyncio.get_running_loop().run_in_executor(_workers, update)
        job.add_done_callback(lambda _: self._finish(column, attempt, job.result))
        job.add_done_callback(lambda _: self._wake())
        return job

    def peek(self, text: str, start: int, stop: int, added: bool) -> Window | None:
        """The tokens in view ahead of the count, if the count will follow in a moment."""
        column = self.current
        if column is None or column.context or not _is_quick(column, len(text)):
            return None
        try:
            return column.peek(text, start, stop, added)
        except TokenprismError:
            return None  # `advance` reports it

    def _failure_of(self, attempt: object) -> str | None:
        return self._failure[1] if self._failure and self._failure[0] == attempt else None

    def _prepare(self, special: bool) -> Column | None:
        if self.source.tokenizer is None:
            self.source = pool.find(self.name, self.handle)
            if self.is_loading and self._watched is not self.source.future:
                self._watched, loop = self.source.future, asyncio.get_running_loop()
                self.source.future.add_done_callback(
                    lambda _: loop.call_soon_threadsafe(self._wake)
                )
        self.error = self.source.error
        tokenizer, model = self.source.tokenizer, self.source.model
        if tokenizer and (self._column is None or self._column.special != special):
            self.stop()
            self._column = Column(tokenizer, special, model.context if model else None)
            self._unchanged = Unchanged(0, 0)
        return self._column

    def _finish(self, base: Column, attempt: object, result: Callable[[], Column]) -> None:
        wanted = self._column is base
        if wanted:
            self._job = None
        try:
            updated = result()
        except Exception as error:  # one column's fault must not stop the others
            known = isinstance(error, TokenprismError)
            message = str(error) if known else f"Failed: {type(error).__name__}."
            self._failure = (attempt, message) if wanted else self._failure
            return
        if wanted:
            self._column, self._unchanged = updated, self._since_job


def _is_quick(column: Column, characters: int) -> bool:
    # A pipeline with no proven cut is unfamiliar, and could take any time at all.
    familiar = column.tokenizer.cut_rule(column.special) is not None
    return characters <= familiar * _INLINE_MS * column.tokenizer.characters_per_ms
