"""Files on their way to a browser. Each is fetched once, from an unguessable address."""

import secrets
import threading
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from cachetools import TTLCache
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from components.server import static
from tokenprism.text import printable

_PATH = "download"


class _OfferedFile(NamedTuple):
    name: str
    chunks: Iterable[bytes | str]


_lock = threading.Lock()
_offered: TTLCache[str, _OfferedFile] = TTLCache(maxsize=256, ttl=60)


def offer(name: str, content: bytes | str | Iterable[bytes | str]) -> str:
    """The address at which the browser can save `content` as `name`, within a minute.

    A generator runs off the event loop, as fast as the browser reads, and stops if it leaves.
    """
    ticket = secrets.token_urlsafe(18)
    chunks = [content] if isinstance(content, bytes | str) else content
    with _lock:
        _offered[ticket] = _OfferedFile(name, chunks)
    return static.url(f"{_PATH}/{ticket}")


def is_waiting(address: str) -> bool:
    with _lock:
        return address.rpartition("/")[2] in _offered


def drop_expired() -> None:
    with _lock:
        _offered.expire()


def download_route() -> Route:
    return Route(static.url(f"{_PATH}/{{ticket}}"), _send)


async def _send(request: Request) -> Response:
    with _lock:
        file = _offered.pop(request.path_params["ticket"], None)
    if file is None:
        return PlainTextResponse("This download has expired. Click its button again.", 404)
    name = quote(printable(file.name), safe="", errors="replace")
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{name}",
        "Cache-Control": "no-store",
        "Content-Encoding": "identity",  # compressing would hold up the event loop
        "X-Content-Type-Options": "nosniff",
    }
    # Never the file's own type: users' text must not open as a page of this site.
    return StreamingResponse(file.chunks, headers=headers, media_type="application/octet-stream")
