"""Sample texts and timing for the benchmarks."""

import base64
import json
import random
import sysconfig
import tarfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from pydoc_data.topics import topics

from benchmarks import SHARED

THREE = ["o200k_base", "cl100k_base", "r50k_base"]


def best_of(runs: int, work: Callable[[], object]) -> float:
    """The shortest time of `work`, in seconds."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


@cache
def source(kind: str) -> str:
    """Lines to draw a text from. Any kind not named here is a FLORES code."""
    chance = random.Random(0)
    if kind == "prose":
        return "".join(topics.values())
    if kind == "code":
        files = sorted(Path(sysconfig.get_path("stdlib"), "asyncio").glob("*.py"))
        return "".join(file.read_text("utf-8") for file in files)
    if kind == "base64":
        return base64.b64encode(chance.randbytes(900_000)).decode()
    if kind == "json":
        words = source("prose").split()
        rows = [{"id": n, "tag": chance.choice(words), "x": chance.random()} for n in range(25_000)]
        return json.dumps(rows, separators=(",", ":"))
    with tarfile.open(SHARED / "flores" / "flores200_dataset.tar.gz", "r|gz") as archive:
        member = next(m for m in archive if m.name.endswith(f"{kind}.devtest"))
        return archive.extractfile(member).read().decode()


def sample(kind: str, size: int, seed: int = 0) -> str:
    lines, chance, parts = source(kind).splitlines(keepends=True), random.Random(seed), []
    while len(parts) * len(source(kind)) < size:
        chance.shuffle(lines)
        parts.append("".join(lines))
    return "".join(parts)[:size]
