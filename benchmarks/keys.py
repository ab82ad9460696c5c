"""Keystroke and paste to paint in Chromium, by ../shared/tools/latency.py."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import SHARED
from benchmarks.common import source
from tests.servers import serve

SIZES = {
    "prose": [1_000, 10_000, 100_000, 1_000_000],
    "zho_Hans": [1_000, 100_000],
    "arb_Arab": [1_000, 100_000],
    "code": [1_000, 100_000],
    "json": [100_000],
    "base64": [100_000],
}


def main() -> None:
    with serve() as server, tempfile.TemporaryDirectory() as folder:
        for kind in sys.argv[1:] or SIZES:
            path = Path(folder, kind)
            path.write_text(source(kind), "utf-8")
            print(kind, flush=True)
            tool = [sys.executable, SHARED / "tools" / "latency.py", server.url, "--text", path]
            # The baseline takes many seconds a key on the denser texts.
            keys = [] if kind == "prose" else ["--keys", "3", "--pastes", "3"]
            subprocess.run([*tool, *keys, "--sizes", *map(str, SIZES[kind])], check=True)


if __name__ == "__main__":
    main()
