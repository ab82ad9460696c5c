"""Bounds the memory that uploads take, and gives it back when their visitors have gone.

Streamlit limits the size of one file only, and has no public way to see or free what it holds.
"""

import asyncio
import gc
import re
from collections import Counter
from typing import Any

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import runtime
from streamlit.runtime import forward_msg_queue
from streamlit.runtime.app_session import AppSession

from components.server import allocator, download_route

MAX_BYTES_A_VISITOR = 500_000_000
MAX_BYTES_IN_ALL = 2_000_000_000
REFUSAL = (
    f"The upload was refused: this server holds at most {MAX_BYTES_A_VISITOR // 10**6:,} MB for"
    f" each visitor, and {MAX_BYTES_IN_ALL // 10**6:,} MB in all. Remove some of your files, or"
    " try again in a few minutes."
)
_UPLOAD_PATH = re.compile(r"/_stcore/upload_file/([^/]+)/[^/]+$")
_INSUFFICIENT_STORAGE = 507
_SWEEP_SECONDS = 2


class LimitUploads:
    """Refuses an upload that would not fit, before any of it is kept."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._arriving: Counter[str] = Counter()
        MultiPartParser.spool_max_size = MAX_BYTES_A_VISITOR  # never to a temporary file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        upload = scope.get("method") == "PUT" and _UPLOAD_PATH.search(scope["path"])
        if not upload:
            return await self._app(scope, receive, send)
        session = upload[1]
        length = Headers(scope=scope).get("content-length", "")
        size = int(length) if length.isdecimal() else MAX_BYTES_A_VISITOR
        held = _held_bytes() + self._arriving
        if held[session] + size > MAX_BYTES_A_VISITOR or held.total() + size > MAX_BYTES_IN_ALL:
            return await PlainTextResponse(REFUSAL, _INSUFFICIENT_STORAGE)(scope, receive, send)
        allocator.keep_little_in_reserve()
        self._arriving += Counter({session: size})
        try:
            await self._app(scope, receive, send)
        finally:
            self._arriving -= Counter({session: size})


def keep_upload_addresses() -> None:
    """Streamlit empties its outbox when a run starts, and would drop the address for an upload.

    The browser then waits for ever, and shows nothing. A run starts at each reconnection, and when
    a click on an uploader takes the focus from a field.
    """
    forward_msg_queue._LIFECYCLE_MSG_TYPES |= {"file_urls_response"}


def free(file_id: str) -> None:
    """Streamlit frees a file only when the user removes it from its uploader."""
    for session, files in _held_files().items():
        if file_id in files:
            runtime.get_instance().uploaded_file_mgr.remove_file(session, file_id)  # type: ignore[attr-defined]


async def sweep_forever() -> None:
    uploaders: dict[str, AppSession] = {}
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        download_route.drop_expired()
        if _close_ended_sessions(uploaders):
            # Sessions are cycles of references. Collecting holds up typing, so only on need.
            gc.collect()
            await asyncio.to_thread(allocator.return_free_memory)


def _close_ended_sessions(uploaders: dict[str, AppSession]) -> bool:
    """Streamlit leaves that to the collector, and itself holds on to the last one."""
    # Listing the sessions is also what makes Streamlit drop the expired ones.
    live = {i.session.id: i.session for i in runtime.get_instance()._session_mgr.list_sessions()}
    ended = uploaders.keys() - live.keys()
    for session_id in ended:
        session = uploaders.pop(session_id)
        session.shutdown()
        session.session_state.clear()
    uploaders.update({session_id: live[session_id] for session_id in _held_files().keys() & live})
    return bool(ended)


def _held_bytes() -> Counter[str]:
    held = _held_files().items()
    return Counter({who: sum(len(f.data) for f in list(files.values())) for who, files in held})


def _held_files() -> dict[str, dict[str, Any]]:
    if not runtime.exists():
        return {}
    return dict(getattr(runtime.get_instance().uploaded_file_mgr, "file_storage", {}))
