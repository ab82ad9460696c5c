"""Benchmarks. They need the reference data in ../shared, and an idle machine."""

import os
from pathlib import Path

SHARED = Path(__file__).parents[2] / "shared"
os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(SHARED / "vocab" / "tiktoken"))
