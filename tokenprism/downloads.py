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
    if (data := kept(path, sha256)) is not None:
        return data
    host = urlsplit(url).netloc
    data = unless_stalled(lambda report: _download(url, host, report), host, progress)
    if hashlib.sha256(data).hexdigest() != sha256:
        raise UnavailableError(f"The download from {host} arrived damaged (wrong checksum).")
    # A read-only or full cache costs only another download next time.
    with contextlib.suppress(OSError):
        keep(data, path)
    return data


def kept(path: Path, sha256: str) -> bytes | None:
    """The file at `path`, unless it is absent or damaged."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    return data if hashlib.sha256(data).hexdigest() == sha256 else None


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
            length = response.headers.get("Content-Length", "")
            total = int(length) if length.isdecimal() else None
            for chunk in response.iter_content(1 << 14):
                data += chunk
                report(len(data), total)
    except requests.exceptions.SSLError:
        raise UnavailableError(
            f"No secure connection to {host} could be made. If a proxy inspects your traffic,"
            " point REQUESTS_CA_BUNDLE at its certificate."
        ) from None
    except OSError:  # the base of requests' own errors
        cause = f"The download from {host} broke off." if data else f"{host} cannot be reached."
        raise UnavailableError(cause) from None
    return bytes(data)


def keep(data: bytes, path: Path) -> None:
    """Write a file so that another process sees all of it or none."""
    partial = path.with_name(f"{path.name}.{os.urandom(6).hex()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
