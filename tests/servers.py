"""Starting the app as a user would. The benchmarks use this too."""

import contextlib
import http.client
import os
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]


class Server(NamedTuple):
    url: str
    port: int
    process: subprocess.Popen


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def serve(*flags, port=None, env=None, command=None, cwd=ROOT, base="", output=None):
    port = port or free_port()
    command = command or [sys.executable, "-m", "tokenprism", "serve", "--no-browser", "--port"]
    process = subprocess.Popen(
        [*command, str(port), *flags],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdout=output or subprocess.DEVNULL,
        stderr=output,
    )
    url = f"http://localhost:{port}{base}"
    try:
        wait_until_up(url, process)
        yield Server(url, port, process)
    finally:
        process.kill()
        process.wait()


def socket_opens(port, path, host):
    """Whether the server on this loopback port opens a WebSocket for a page at `host`."""
    headers = {
        "Host": host,
        "Origin": f"http://{host}",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=20)) as client:
        client.request("GET", path, headers=headers)
        return {101: True, 403: False}[client.getresponse().status]


def wait_until_up(url, process):
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            urllib.request.urlopen(f"{url}/_stcore/health", timeout=2).close()
            return
        time.sleep(0.02)
    raise RuntimeError(f"{url} did not come up")
