"""Turns off Streamlit's "Connection error" dialog, which swallows typing and the next click.

The switch is in the settings that Streamlit's page asks its host for, and has no config option.
"""

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_OFF, _ON = b'"blockErrorDialogs":false', b'"blockErrorDialogs":true '  # of one length


class BlockErrorDialogs:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_blocking(message: Message) -> None:
            if message["type"] == "http.response.body":
                message["body"] = message.get("body", b"").replace(_OFF, _ON)
            await send(message)

        wanted = scope.get("path", "").endswith("/_stcore/host-config")
        if wanted:
            MutableHeaders(scope=scope)["accept-encoding"] = "identity"
        await self._app(scope, receive, send_blocking if wanted else send)
