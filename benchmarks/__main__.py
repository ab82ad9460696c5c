"""Every benchmark, or those named: `python -m benchmarks keys route`. Use an idle machine."""

import subprocess
import sys

AREAS = [
    "keys",
    "route",
    "crowd",
    "uploads",
    "start",
    "files",
    "cluster",
    "requests",
    "prompts",
    "languages",
    "images",
    "learn",
    "features",
]

for area in sys.argv[1:] or AREAS:
    print(f"\n== {area}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{area}"], check=True)
