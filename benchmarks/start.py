"""Time from process start: the page's first tokens, and `tokenprism count`."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks import SHARED
from benchmarks.common import sample
from tests.servers import serve

BARE = (
    "import sys, tiktoken; text = open(sys.argv[1], encoding='utf-8').read();"
    " print(len(tiktoken.get_encoding(sys.argv[2]).encode(text, disallowed_special=())))"
)
BASELINE = [sys.executable, "-m", "streamlit", "run", "baseline_app.py", "--server.headless=true"]
BASELINE += ["--server.address=localhost", "--browser.gatherUsageStats=false", "--server.port"]


def first_paint(browser: Browser, selector: str, **how: object) -> float:
    page = browser.new_page()
    start = time.perf_counter()
    with serve(**how) as server:
        page.goto(server.url)
        page.locator(selector).first.wait_for(state="attached")
        elapsed = time.perf_counter() - start
    page.close()
    return elapsed


def page_start() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        # The baseline opens with no text, so its clock stops at its first, empty column.
        pairs = [
            (
                first_paint(browser, "[data-tokenizer] [data-id]"),
                first_paint(browser, "[data-tokenizer]", command=BASELINE, cwd=SHARED / "tools"),
            )
            for _ in range(5)
        ]
    ours, baseline = map(statistics.median, zip(*pairs, strict=True))
    print(f"first tokens: {ours:.2f} s, baseline {baseline:.2f} s, {ours / baseline:.2f}x (1.5x)")


def run(command: list[object]) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def count(path: Path, name: str, runs: int) -> None:
    ours = [Path(sys.executable).with_name("tokenprism"), "count", path, "-t", name]
    pairs = [(run(ours), run([sys.executable, "-c", BARE, path, name])) for _ in range(runs)]
    (time_taken, memory), (bare_time, bare_memory) = map(min, zip(*pairs, strict=True))
    print(
        f"count {path.name}, {name}: {time_taken:.2f} s and {memory:.0f} MB against"
        f" {bare_time:.2f} s and {bare_memory:.0f} MB: {time_taken / bare_time:.2f}x the time,"
        f" {memory / bare_memory:.2f}x the memory"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "2kB"), Path(folder, "100MB")
        small.write_text(sample("prose", 2_000), "utf-8")
        with large.open("w", encoding="utf-8") as file:
            file.writelines(sample("prose", 1_000_000, seed) for seed in range(100))
        for name in ["o200k_base", "cl100k_base"]:
            count(small, name, runs=9)
        count(large, "o200k_base", runs=2)
    page_start()


if __name__ == "__main__":
    main()
