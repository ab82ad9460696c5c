"""A shared server: what one visitor's heaviest work does to memory and to another's keys."""

import asyncio
import json
import random
import string
import sys
import time
from collections.abc import Awaitable
from urllib.parse import urljoin

import psutil

from benchmarks.common import THREE, sample
from benchmarks.route import Typist, p95
from tests.servers import serve

MEMORY_CAP_MB = 2_000
TIME_CAP_SECONDS = 120
_READING_SECONDS = 8
# In a process of its own, so that reading does not delay this one's clock.
_READER = """
import sys, time, urllib.request
size, end = 0, time.monotonic() + float(sys.argv[2])
with urllib.request.urlopen(sys.argv[1]) as file:
    while time.monotonic() < end and (data := file.read(1 << 20)):
        size += len(data)
print(size)
"""


class Watch:
    """The server with its child processes."""

    def __init__(self, pid: int) -> None:
        self.process = psutil.Process(pid)

    def megabytes(self) -> float:
        try:
            family = [self.process, *self.process.children()]
            return sum(member.memory_info().rss for member in family) / 1e6
        except psutil.NoSuchProcess:
            return self.megabytes()

    async def busy_share(self) -> float:
        """How much of one core it uses, from a second after now."""
        await asyncio.sleep(1)
        before = sum(self.process.cpu_times()[:2])
        await asyncio.sleep(1)
        return sum(self.process.cpu_times()[:2]) - before + len(self.process.children())


async def beside(
    title: str, work: Awaitable[str], other: Typist, idle: float, watch: Watch
) -> None:
    start = peak = watch.megabytes()
    task, times = asyncio.ensure_future(work), []
    while not task.done():
        await asyncio.sleep(random.uniform(0.05, 0.15))
        times.append(await other.key())
        peak = max(peak, watch.megabytes())
        if peak > MEMORY_CAP_MB:
            raise MemoryError(f"{title}: the server passed {MEMORY_CAP_MB} MB")
    print(
        f"{title}: {task.result()}; {peak - start:.0f} MB more (500); another's keys p95"
        f" {p95(times):.1f} ms, {p95(times) / idle:.1f}x idle (5x), worst {max(times):.0f} ms;"
        f" {await watch.busy_share():.0%} of a core after leaving",
        flush=True,
    )


async def export(url: str, visitor: Typist) -> str:
    """Reads a JSON export for a while, and leaves in the middle of it."""
    asked = {"type": "export", "request": 1, "format": "json", "name": THREE[1]}
    await visitor.socket.send(json.dumps(asked))
    while (reply := json.loads(await visitor.socket.recv()))["type"] != "export":
        pass
    arguments = [urljoin(url, reply["address"]), str(_READING_SECONDS)]
    start = time.perf_counter()
    reader = await asyncio.create_subprocess_exec(
        sys.executable, "-c", _READER, *arguments, stdout=asyncio.subprocess.PIPE
    )
    size = int((await reader.communicate())[0])
    await visitor.socket.close()
    return f"{size / 1e6:.0f} MB in {time.perf_counter() - start:.1f} s"


async def reconnect(url: str, message: str, times: int) -> str:
    for _ in range(times):
        visitor = await Typist().open(url, THREE, "")
        await visitor.socket.send(message)
        await asyncio.sleep(1.5)
        await visitor.socket.close()
    return f"{times} times"


async def crowd(url: str, watch: Watch) -> None:
    other = await Typist().open(url, THREE, sample("prose", 2_000))
    await other.type_for(8)  # the server is still warming up for the other pages
    idle = p95(await other.type_for(10))
    print(f"idle: p95 {idle:.1f} ms, {watch.megabytes():.0f} MB", flush=True)
    for title, kind in [("Chinese", "zho_Hans"), ("English", "prose")]:
        visitor = await Typist().open(url, THREE, sample(kind, 5_000_000))
        await beside(f"JSON of 5 million, {title}", export(url, visitor), other, idle, watch)
    letters = "".join(random.Random(0).choices(string.ascii_lowercase, k=4_600_000))
    message = json.dumps({"type": "text", "text": letters, "version": 2})
    await beside(
        "reconnecting with 4.6 million letters", reconnect(url, message, 6), other, idle, watch
    )


def main() -> None:
    with serve() as server:
        work = crowd(server.url, Watch(server.process.pid))
        asyncio.run(asyncio.wait_for(work, TIME_CAP_SECONDS))


if __name__ == "__main__":
    main()
