"""Headers that let a page on localhost share memory with its worker (see connection.js)."""

from starlette.datastructures import URL, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from components.server.access import is_loopback

_HEADERS = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
}


class IsolateLocalPages:
    """Only on localhost: a reply from further away is too slow for the page to wait for."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_isolated(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        local = scope["type"] == "http" and is_loopback(URL(scope=scope).hostname)
        await self._app(scope, receive, send_isolated if local else send)
