"""The live view's WebSocket. docs/live-view.md lists its messages."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Protocol
from urllib.parse import urlsplit

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from components.server import access, static
from tokenprism.limits import MAX_PAGE_CHARACTERS

# The longest text, if JSON had to escape every character of it.
MAX_MESSAGE_CHARACTERS = 6 * MAX_PAGE_CHARACTERS + 10_000
_POLICY_VIOLATION, _TOO_BIG = 1008, 1009


class LiveSession(Protocol):
    """One browser's end of a live page."""

    async def receive(self, message: dict[str, Any]) -> None: ...

    async def paint_forever(self) -> None: ...

    def close(self) -> None: ...


OpenSession = Callable[[Callable[[str], Awaitable[None]]], LiveSession]
"""Takes the function that sends a message."""


def live_route(path: str, open_session: OpenSession) -> WebSocketRoute:
    return WebSocketRoute(static.url(path), partial(_serve, open_session))


async def _serve(open_session: OpenSession, socket: WebSocket) -> None:
    if not _from_own_page(socket):
        await socket.close(_POLICY_VIOLATION)
        return
    await socket.accept()
    session = open_session(socket.send_text)
    # Not a TaskGroup, which waits for its tasks and so raises a second cancellation of its own.
    jobs = (session.paint_forever(), _listen(socket, session.receive))
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    except (WebSocketDisconnect, RuntimeError):
        pass  # the tab closed, perhaps while a frame was on its way
    finally:
        for task in tasks:
            task.cancel()
        session.close()


async def _listen(socket: WebSocket, receive: Callable[[Any], Awaitable[None]]) -> None:
    try:
        while len(message := await socket.receive_text()) <= MAX_MESSAGE_CHARACTERS:
            await receive(json.loads(message))
        await socket.close(_TOO_BIG, "The message is over the limit.")
    except WebSocketDisconnect:
        pass
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        # Not logged, as the message holds the user's text. The page reconnects and starts over.
        await socket.close(_POLICY_VIOLATION, "The message is malformed.")


def _from_own_page(socket: WebSocket) -> bool:
    host, origin = socket.headers.get("host", ""), socket.headers.get("origin")
    try:
        # Browsers always name their origin; a script that names none has no visitor to act for.
        same_origin = origin is None or urlsplit(origin).netloc == host
        return same_origin and access.answers_to(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False
