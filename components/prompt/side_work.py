"""Runs one tab's slower work (see surroundings.py) a job at a time, always on the latest draft."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from components.prompt.surroundings import Moment, Surroundings
from tokenprism.errors import TokenprismError

Message = dict[str, Any]
Job = Callable[[Surroundings, Moment], Message]

# The outline waits for the key to be painted, and the savings for a pause in the typing.
_OUTLINE_SECONDS, _SAVINGS_SECONDS = 0.03, 0.35


class SideWork:
    def __init__(self, reply: Callable[[Message], Awaitable[None]]) -> None:
        self._reply = reply
        self._latest: tuple[Surroundings, Moment] | None = None
        self._jobs: dict[str, Job] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._has_jobs = asyncio.Event()

    def follow(self, surroundings: Surroundings, moment: Moment) -> None:
        """Take a new frame's draft. Scrolling makes frames too, and changes nothing here."""
        last, self._latest = self._latest, (surroundings, moment)
        self._has_jobs.set()
        if last and last[0] is surroundings and last[1]._replace(column=moment.column) == moment:
            return
        self.want("outline", Surroundings.outline, _OUTLINE_SECONDS if last else 0)
        if moment.settings.shows_savings:
            self.want("savings", Surroundings.savings, _SAVINGS_SECONDS if last else 0)

    def want(self, name: str, job: Job, seconds: float = 0) -> None:
        """A job takes the place of an earlier one of its name that has not begun."""

        def queue() -> None:
            self._jobs[name] = job
            self._has_jobs.set()

        if name in self._timers:
            self._timers[name].cancel()
        self._timers[name] = asyncio.get_running_loop().call_later(seconds, queue)

    def pause(self) -> None:
        self._latest = None

    async def run_forever(self) -> None:
        while True:
            await self._has_jobs.wait()
            self._has_jobs.clear()
            while self._jobs and self._latest:
                job = self._jobs.pop(next(iter(self._jobs)))
                try:
                    answer = await asyncio.to_thread(job, *self._latest)
                except TokenprismError:
                    continue  # the frame says why
                except Exception as error:
                    answer = {"type": "refused", "message": explained(error)}
                await self._reply(answer)


def explained(error: Exception) -> str:
    if isinstance(error, TokenprismError):
        return str(error)
    return f"Something went wrong in tokenprism ({type(error).__name__}). Your prompt is safe."
