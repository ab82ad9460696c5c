"""A server's memory after sixteen visitors have each uploaded a 113 MB video and left."""

import shutil
import tempfile
import time
from pathlib import Path

import av
import numpy as np
import psutil
from playwright.sync_api import Browser, sync_playwright

from tests.servers import serve

VISITORS = 16
VIDEO_BYTES = 113_000_000
ALLOWED_GROWTH_MB = 150
MEMORY_CAP_MB = 3_000
SESSION_SECONDS = 20
"""How long Streamlit keeps a session that has disconnected. Its default is 120."""
PATIENCE_SECONDS = SESSION_SECONDS + 15


def write_video(path: Path) -> None:
    """Two seconds of 1080p, filled up to its size with a box that players skip."""
    with av.open(path, "w") as file:
        stream = file.add_stream("mpeg4", rate=10, width=1920, height=1080)
        for shade in range(20):
            pixels = np.full((1080, 1920, 3), 10 * shade, np.uint8)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(pixels)))
        file.mux(stream.encode())
    rest = VIDEO_BYTES - path.stat().st_size
    with path.open("ab") as file:
        file.write(rest.to_bytes(4) + b"free")
        file.truncate(VIDEO_BYTES)


def visit(browser: Browser, url: str, video: Path | None) -> None:
    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.goto(f"{url}/images")
        page.get_by_text("example.jpg").first.wait_for()
        if video:
            page.locator("input[type=file]").first.set_input_files(video)
            page.get_by_text("Video frames").wait_for()


def main() -> None:
    env = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(SESSION_SECONDS)}
    with tempfile.TemporaryDirectory() as folder, serve(env=env) as server:
        video, process = Path(folder, "clip.mp4"), psutil.Process(server.process.pid)
        write_video(video)

        def megabytes() -> float:
            used = process.memory_info().rss / 1e6
            if used > MEMORY_CAP_MB:
                raise SystemExit(f"stopped at {used:,.0f} MB, over the cap of {MEMORY_CAP_MB:,}")
            return used

        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            visit(browser, server.url, None)
            start = peak = megabytes()
            for _ in range(VISITORS):
                visit(browser, server.url, video)
                peak = max(peak, megabytes())
        left = time.monotonic()
        while megabytes() - start > ALLOWED_GROWTH_MB / 2:
            if time.monotonic() - left > PATIENCE_SECONDS:
                break
            time.sleep(0.5)
        end = megabytes()
    print(
        f"{VISITORS} uploads of {VIDEO_BYTES / 1e6:.0f} MB: {start:,.0f} MB at the start,"
        f" {peak:,.0f} at most, {end:,.0f} afterwards: {end - start:+,.0f} MB"
        f" ({ALLOWED_GROWTH_MB} allowed)"
    )


if __name__ == "__main__":
    main()
