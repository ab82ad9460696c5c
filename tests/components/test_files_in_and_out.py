"""The download route, and the limits on uploads."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.testclient import TestClient

from components.server import download_route, upload_memory
from components.server.upload_memory import MAX_BYTES_A_VISITOR, MAX_BYTES_IN_ALL, LimitUploads


def test_a_file_is_fetched_once_under_its_own_name():
    client = TestClient(Starlette(routes=[download_route.download_route()]))
    first = download_route.offer('сәлем\r\n"a".html', iter(["<b>é", b"</b>"]))
    second = download_route.offer("b.csv", "b")
    assert client.get(second).content == b"b"
    reply = client.get(first)
    assert reply.content == "<b>é</b>".encode()
    assert reply.headers["content-type"] == "application/octet-stream"
    assert reply.headers["content-disposition"] == (
        "attachment; filename*=UTF-8''%D1%81%D3%99%D0%BB%D0%B5%D0%BC%5Cr%5Cn%22a%22.html"
    )
    assert client.get(first).status_code == 404


async def put(limited, session, size):
    path, headers = f"/base/_stcore/upload_file/{session}/f", [(b"content-length", b"%d" % size)]
    sent = []

    async def send(message):
        sent.append(message)

    await limited({"type": "http", "method": "PUT", "path": path, "headers": headers}, None, send)
    return sent[0]["status"]


@pytest.mark.parametrize(
    ("held", "status"),
    [
        ({"me": MAX_BYTES_A_VISITOR - 100}, 204),
        ({"me": MAX_BYTES_A_VISITOR - 99}, 507),
        ({"others": MAX_BYTES_IN_ALL - 100}, 204),
        ({"others": MAX_BYTES_IN_ALL - 99}, 507),
    ],
)
def test_an_upload_must_fit_both_limits(held, status, monkeypatch):
    monkeypatch.setattr(upload_memory, "_held_bytes", lambda: Counter(held))
    assert run(put(LimitUploads(Response(status_code=204)), "me", 100)) == status


def test_uploads_that_are_still_arriving_count():
    async def slow(scope, receive, send):
        await asyncio.sleep(0)
        await Response(status_code=204)(scope, receive, send)

    async def three():
        limited, size = LimitUploads(slow), MAX_BYTES_A_VISITOR * 2 // 3
        together = await asyncio.gather(put(limited, "me", size), put(limited, "me", size))
        return [*together, await put(limited, "me", size)]

    assert run(three()) == [204, 507, 204]


def run(coroutine):
    """On a thread of its own, as Playwright may have left an event loop running on this one."""
    with ThreadPoolExecutor(1) as threads:
        return threads.submit(asyncio.run, coroutine).result()
