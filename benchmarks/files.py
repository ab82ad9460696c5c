"""Folders and data sets, from process start, against other tools; and the memory of streams.

    python -m benchmarks.files [--scale 0.1] [folder] [dataset] [memory]

Set REPOMIX to repomix's executable (`npm install repomix`) to compare with it. Every total is
checked against the reference library's.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import SHARED
from benchmarks.common import source

TOKENPRISM = [sys.executable, "-m", "tokenprism"]
QWEN = "Qwen/Qwen3-8B"
TIKTOKEN = "import sys, json, pathlib, tiktoken; e = tiktoken.get_encoding('o200k_base')\n"
FOLDER_LOOP = TIKTOKEN + (
    "files = pathlib.Path(sys.argv[1]).rglob('*.py')\n"
    "print(sum(len(e.encode_ordinary(f.read_bytes().decode())) for f in files))"
)
ROW_LOOP = TIKTOKEN + (
    "print(sum(len(e.encode_ordinary(json.loads(row)['text'])) for row in open(sys.argv[1], 'rb')))"
)
ROW_BATCHES = f"""
import itertools, json, sys, huggingface_hub, tokenizers
path = huggingface_hub.try_to_load_from_cache({QWEN!r}, "tokenizer.json")
t, rows, total = tokenizers.Tokenizer.from_file(path), open(sys.argv[1], "rb"), 0
t.encode_special_tokens = True
while batch := [json.loads(row)["text"] for row in itertools.islice(rows, 1000)]:
    total += sum(map(len, t.encode_batch_fast(batch, add_special_tokens=False)))
print(total)
"""
# A child's peak memory starts at its parent's, so a small process stands in between.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"
)


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


def run(*command: object, runs: int = 1, **options: object) -> Timed:
    results = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-S", "-c", PEAK, *map(str, command)],
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )
        assert done.returncode == 0, done.stderr.decode()
        peak = int(done.stderr.split()[-1]) * (1e-6 if sys.platform == "darwin" else 1024e-6)
        results.append(Timed(time.perf_counter() - start, peak, done.stdout))
    return min(results)


def report(job: str, ours: Timed, other: str, theirs: Timed, target: int) -> None:
    print(
        f"{job}: {ours.seconds:.2f} s, {ours.megabytes:.0f} MB; {other} {theirs.seconds:.2f} s;"
        f" {theirs.seconds / ours.seconds:.1f}x (target {target}x)",
        flush=True,
    )


def check_total(ours: Timed, reference: Timed) -> None:
    total = sum(record["tokens"] for record in json.loads(ours.output))
    assert total == int(reference.output), (total, reference.output)


def copy_source(folder: Path, size: float) -> int:
    """Python files from the installed packages, about 16 kB each. None is copied twice."""
    files = sorted(Path(sysconfig.get_path("purelib")).rglob("*.py"))
    random.Random(0).shuffle(files)
    count = 0
    for file in files:
        data = file.read_bytes()
        if size > 0 and 500 < len(data) < 200_000 and data.decode(errors="ignore").encode() == data:
            (folder / f"part{count % 40}").mkdir(parents=True, exist_ok=True)
            (folder / f"part{count % 40}" / f"{count}.py").write_bytes(data)
            size, count = size - len(data), count + 1
    return count


def texts(size: float) -> list[str]:
    """Rows of about a kilobyte: stretches of installed source, with prose in between."""
    chance, prose = random.Random(0), source("prose")
    files = sorted(Path(sysconfig.get_path("purelib")).rglob("*.py"))
    chance.shuffle(files)
    found = []
    while size > 0:
        file = files.pop()
        files.insert(0, file)
        text = file.read_text("utf-8", "ignore")[:100_000]
        for at in range(0, len(text), 1_000):
            start = chance.randrange(len(prose))
            found += [text[at : at + 1_000], prose[start : start + chance.randrange(100, 2_000)]]
            size -= len(found[-1]) + len(found[-2]) + 120
    return found


def folder(work: Path, scale: float) -> None:
    for megabytes in (30 * scale, 60 * scale):
        path = work / f"source-{megabytes:g}"
        job = f"{megabytes:g} MB in {copy_source(path, megabytes * 1e6):,} files"
        ours = run(*TOKENPRISM, "count", path, "--json", runs=3)
        if megabytes > 30 * scale:
            check_total(ours, loop := run(sys.executable, "-c", FOLDER_LOOP, path, runs=2))
            report(job, ours, "a tiktoken loop", loop, 2)
        elif repomix := os.environ.get("REPOMIX") or shutil.which("repomix"):
            options = ["--no-security-check", "--quiet", "-o", work / "packed.xml"]
            report(job, ours, "repomix", run(repomix, path, *options, runs=2), 2)
        else:
            print(f"{job}: {ours.seconds:.2f} s; set REPOMIX to compare")


def dataset(work: Path, scale: float) -> None:
    path = work / "rows.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for number, text in enumerate(texts(100e6 * scale)):
            print(json.dumps({"id": number, "text": text}, ensure_ascii=False), file=file)
    for name, other, script, target in (
        (QWEN, "tokenizers in batches", ROW_BATCHES, 6),
        ("o200k_base", "a tiktoken loop", ROW_LOOP, 3),
    ):
        ours = run(*TOKENPRISM, "dataset", path, "-t", name, "--json", runs=2)
        check_total(ours, theirs := run(sys.executable, "-c", script, path))
        report(f"{path.stat().st_size / 1e6:.0f} MB of JSONL, {name}", ours, other, theirs, target)


def memory(work: Path, scale: float) -> None:
    log, text = work / "large.log", work / "large.txt"
    chance, words = random.Random(0), source("prose").split()
    with log.open("w", encoding="utf-8") as file:
        lines = [" ".join(chance.choices(words, k=12)) for _ in range(50_000)]
        while file.tell() < 1e9 * scale:
            file.writelines(f"{chance.getrandbits(40):x} INFO {line}\n" for line in lines)
    with log.open("rb") as file:
        text.write_bytes(b"".join(file.readlines(int(1e8 * scale))))
    byte_level = SHARED / "cases" / "faults" / "tokenizers" / "bytelevel-default.json"
    for label, path, arguments in (
        ("count", log, ["count"]),
        ("trim --max 20", log, ["trim", "--max", 20]),
        ("split --json", text, ["split", "--max", 512, "--json"]),
        ("count, a default ByteLevel tokenizer", text, ["count", "-t", byte_level]),
    ):
        with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as pipe:
            done = run(*TOKENPRISM, *arguments, stdin=pipe.stdout, stdout=subprocess.DEVNULL)
        print(
            f"{label}, {path.stat().st_size / 1e6:,.0f} MB from a pipe: {done.seconds:.1f} s,"
            f" {done.megabytes:.0f} MB (limit 500)",
            flush=True,
        )


def main() -> None:
    jobs = {"folder": folder, "dataset": dataset, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="A share of the full sizes.")
    parser.add_argument("jobs", nargs="*", help=", ".join(jobs))
    options = parser.parse_args()
    for name in options.jobs or jobs:
        with tempfile.TemporaryDirectory() as work:
            jobs[name](Path(work), options.scale)


if __name__ == "__main__":
    main()
