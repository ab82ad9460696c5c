"""The live route over loopback: slow tokenizers, a class of typists, and memory."""

import asyncio
import json
import random
import statistics
import time

import psutil
from websockets.asyncio.client import connect

from benchmarks.common import THREE, sample
from tests.servers import serve

HUB = ["gpt2", "smollm2", "bert", "xlm-roberta", "t5", "qwen3", "gemma", "deepseek-v3"]
CLAUDE = ["claude-v3", "claude-v4.7"]


class Typist:
    """Speaks to the route as the page does."""

    async def open(self, url: str, names: list[str], text: str) -> "Typist":
        self.socket = await connect(url.replace("http", "ws") + "/live", max_size=None)
        self.version = 0
        columns = [[name, None] for name in names]
        await self.socket.send(
            json.dumps({"type": "settings", "columns": columns, "width": 45, "lines": 16})
        )
        await self.paste(text)
        return self

    async def paste(self, text: str) -> float:
        self.caret = len(text) // 2
        return await self.timed({"type": "text", "text": text})

    async def key(self) -> float:
        self.caret += 1
        key = "the quick fox "[self.version % 14]
        return await self.timed(
            {"type": "edit", "start": self.caret - 1, "removed": 0, "text": key}
        )

    async def timed(self, message: dict) -> float:
        self.version += 1
        data = json.dumps(message | {"version": self.version, "caret": self.caret})
        start = time.perf_counter()
        await self.socket.send(data)
        while True:
            frame = json.loads(await self.socket.recv())
            states = {column["state"] for column in frame["columns"]}
            assert "error" not in states, frame
            if frame["version"] == self.version and states == {"ready"}:
                return 1000 * (time.perf_counter() - start)

    async def type_for(self, seconds: int) -> list[float]:
        times = []
        for _ in range(5 * seconds):
            await asyncio.sleep(random.uniform(0.1, 0.3))
            times.append(await self.key())
        return times


def p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


async def slow_kinds(url: str) -> None:
    medians = {}
    for name in ["o200k_base", "mistral-v3", *HUB, *CLAUDE]:
        typist = await Typist().open(url, [name], sample("prose", 100_000))
        medians[name] = statistics.median([await typist.key() for _ in range(200)])
        await typist.socket.close()
        ratio = medians[name] / medians["o200k_base"]
        target = 10 if name in CLAUDE else 3
        print(f"key in 100,000, {name}: {medians[name]:.2f} ms, {ratio:.1f}x tiktoken ({target}x)")


async def classroom(url: str) -> None:
    pupils = [await Typist().open(url, THREE, sample("prose", 2_000, n)) for n in range(50)]

    async def lesson() -> list[float]:
        return [
            t for times in await asyncio.gather(*(p.type_for(10) for p in pupils)) for t in times
        ]

    lone, together = p95(await pupils[0].type_for(15)), p95(await lesson())
    print(f"p95: alone {lone:.1f} ms, 50 typing {together:.1f} ms, {together / lone:.1f}x (5x)")

    paster = await Typist().open(url, ["o200k_base", "gpt2", "bert"], "")
    texts = [sample("prose", 1_000_000, n) for n in range(3)]
    typing = asyncio.create_task(lesson())
    for text in texts:
        await asyncio.sleep(1)
        await paster.paste(text)
    times = await typing
    print(f"beside million-character pastes: p95 {p95(times):.1f} ms, worst {max(times):.0f} ms")


async def memory(url: str, process: psutil.Process) -> None:
    typist = await Typist().open(url, THREE, sample("prose", 100_000))
    before = process.memory_info().rss
    for _ in range(10_000):
        await typist.key()
    # Each on a connection that stays open, as 20 visitors' would.
    others = [await Typist().open(url, THREE, sample("prose", 1_000_000, n)) for n in range(20)]
    growth = (process.memory_info().rss - before) / 1e6
    print(f"growth after 10,000 edits and {len(others)} long texts: {growth:.0f} MB (300 MB)")


def main() -> None:
    with serve() as server:
        asyncio.run(memory(server.url, psutil.Process(server.process.pid)))
        asyncio.run(slow_kinds(server.url))
        asyncio.run(classroom(server.url))


if __name__ == "__main__":
    main()
