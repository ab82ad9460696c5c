"""Downloads that give up when they stall, and a cache that is never left half written."""

import contextlib
import hashlib
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from tokenprism.errors import UnavailableError

Progress = Callable[[int, int | None], None]
"""Called with the bytes received and, if known, the bytes in all."""

STALL_SECONDS = 9.0
T = TypeVar("T")


def cache_folder() -> Path:
    if folder := os.environ.get("TOKENPRISM_CACHE_DIR"):
        return Path(folder)
    import platformdirs

    return platformdirs.user_cache_path("tokenprism")


def fetch(url: str, path: Path, *, sha256: str, progress: Progress | None = None) -> bytes:
    """The file at `path` if its hash is right; otherwise download it and try to keep it there."""
    with contextlib.suppress(OSError):
        data = path.read_bytes()
        if hashlib.sha256(data).hexdigest() == sha256:
            return data
    host = urlsplit(url).netloc
    data = unless_stalled(lambda report: _download(url, host, report), host, progress)
    if hashlib.sha256(data).hexdigest() != sha256:
        raise UnavailableError(f"The download from {host} arrived damaged (wrong checksum).")
    _keep(data, path)
    return data


def unless_stalled(work: Callable[[Progress], T], host: str, progress: Progress | None) -> T:
    """Run `work`, but give up once it has reported nothing for STALL_SECONDS.

    Socket time-outs alone miss name look-ups and a client's own retries. `progress` is called
    on the caller's thread.
    """
    from concurrent.futures import Future, wait

    outcome: Future[T] = Future()
    latest: tuple[float, int, int | None] = (time.monotonic(), 0, None)

    def report(done: int, total: int | None) -> None:
        nonlocal latest
        latest = (time.monotonic(), done, total)

    def run() -> None:
        try:
            outcome.set_result(work(report))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], timeout=0.1).done:
        when, done, total = latest
        if time.monotonic() - when > STALL_SECONDS:
            raise UnavailableError(f"{host} sent nothing for {STALL_SECONDS:g} seconds.")
        if progress and done:
            progress(done, total)
    return outcome.result()


def _download(url: str, host: str, report: Progress) -> bytes:
    import requests

    data = bytearray()
    try:
        with requests.get(url, stream=True, timeout=2 * STALL_SECONDS) as response:
            if not response.ok:
                raise UnavailableError(f"{host} answered {response.status_code}.")
            total = int(response.headers.get("Content-Length", 0)) or None
            for chunk in response.iter_content(1 << 14):
                data += chunk
                report(len(data), total)
    except requests.RequestException:
        cause = f"The download from {host} broke off." if data else f"{host} cannot be reached."
        raise UnavailableError(cause) from None
    return bytes(data)


def _keep(data: bytes, path: Path) -> None:
    # Renamed into place, so another process sees all of it or none.
    partial = path.with_name(f"{path.name}.{os.urandom(6).hex()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
    except OSError:
        # A read-only or full cache costs only another download next time.
        with contextlib.suppress(OSError):
            partial.unlink()
