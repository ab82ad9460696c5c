"""Runs the Ray Data recipe of docs/files.md on a local cluster of two workers; checks the total.

    python -m benchmarks.cluster [--scale 0.1]

Needs `pip install "ray[data]"`, which the product does not.
"""

import argparse
import contextlib
import importlib.util
import os
import pickle
import re
import tempfile
import time
from pathlib import Path

import pyarrow
import pyarrow.compute
import pyarrow.parquet
import tiktoken

import tokenprism
from benchmarks.files import texts

ROOT = Path(__file__).parents[1]
PARTS = 8


def recipe() -> str:
    guide = (ROOT / "docs" / "files.md").read_text("utf-8")
    return re.search(r"^```\w+\n(import ray\n.*?)^```", guide, re.S | re.M)[1]


def keep_ray_local(work: Path) -> None:
    """Ray reads these as it is imported."""
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # On any system, this means loopback.
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ["RAY_DATA_DISABLE_PROGRESS_BARS"] = "1"
    os.environ["PYTHONPATH"] = os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")])
    # Even with its statistics off, Ray asks cloud metadata addresses where it runs, unless this
    # file in the home folder says.
    (work / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    os.environ["HOME"] = str(work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="A share of 100 MB.")
    size = 100e6 * parser.parse_args().scale
    if not importlib.util.find_spec("ray"):
        print('Skipped: needs pip install "ray[data]".')
        return
    rows = texts(size)
    encoding = tiktoken.get_encoding("o200k_base")
    expected = sum(len(encoding.encode_ordinary(text)) for text in rows)
    pickled = len(pickle.dumps(tokenprism.load("gpt-5")))

    with tempfile.TemporaryDirectory() as work, contextlib.chdir(work):
        Path("articles").mkdir()
        for part in range(PARTS):
            table = pyarrow.table({"text": rows[part::PARTS]})
            pyarrow.parquet.write_table(table, f"articles/{part}.parquet")
        keep_ray_local(Path(work))
        import ray

        ray.init("local", num_cpus=2, include_dashboard=False, logging_level="ERROR")
        try:
            start = time.perf_counter()
            exec(recipe(), {})
            seconds = time.perf_counter() - start
        finally:
            ray.shutdown()
        counted = pyarrow.parquet.read_table("counted")
    total = pyarrow.compute.sum(counted["tokens"]).as_py()
    assert (total, counted.num_rows) == (expected, len(rows)), (total, expected)
    print(
        f"Ray {ray.__version__}, two workers: {len(rows):,} rows, {size / 1e6:.0f} MB, in"
        f" {seconds:.1f} s. {total:,} tokens, as tiktoken counts. The pickle is {pickled} bytes."
    )


if __name__ == "__main__":
    main()
