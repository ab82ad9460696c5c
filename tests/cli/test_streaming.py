"""Memory does not follow the input, and a terminal gets a progress bar."""

import gzip
import json
import os
import pty
import subprocess
import sys
import tracemalloc
from contextlib import suppress

import pytest

from tests.conftest import ROOT
from tests.files.reference import llama3

LINE = "The ferry leaves at nine, and comes back at ten.\n"


@pytest.mark.parametrize("command", ["count", "dataset", "trim"])
def test_ten_times_the_input_takes_no_more_memory(run, tmp_path, monkeypatch, command):
    monkeypatch.setattr("tokenprism.files.decoding.CHUNK_BYTES", 20_000)
    monkeypatch.setattr("tokenprism.files.counting.BATCH_CHARACTERS", 20_000)
    monkeypatch.setattr("tokenprism.tokenizers.base._BATCH_CHARACTERS", 20_000)
    row = json.dumps({"text": LINE * 20}) + "\n"
    peaks = []
    for rows in (5_000, 500, 5_000):  # The first run loads what the others need.
        data = (row * rows).encode()
        (tmp_path / "a").write_bytes(gzip.compress(data, 1) if command == "dataset" else data)
        if rows == 500:
            tracemalloc.start()
        tracemalloc.reset_peak()
        budget = 20 if command == "trim" else 10**9
        done = run(command, tmp_path / "a", "-t", "llama3", "--json", "--max", budget)
        peaks.append(tracemalloc.get_traced_memory())
    tracemalloc.stop()
    each = {"count": llama3(row) * rows, "dataset": llama3(LINE * 20) * rows, "trim": 20}
    assert done.records[0]["tokens"] == each[command]
    small, large = (peak - kept for kept, peak in peaks[1:])
    assert large - small < len(data) / 4


def test_the_progress_bar_stays_out_of_the_output(tmp_path):
    text = (LINE * 90_000).encode()
    (tmp_path / "a.txt").write_bytes(text)
    terminal, screen = pty.openpty()
    with (tmp_path / "out").open("wb") as out:
        command = ["split", tmp_path / "a.txt", "-t", "llama3", "--max", "50000", "--json"]
        process = subprocess.Popen(
            [sys.executable, "-m", "tokenprism", *command],
            cwd=ROOT,
            env=os.environ | {"TERM": "xterm", "COLUMNS": "200"},
            stdout=out,
            stderr=screen,
        )
    os.close(screen)
    shown = b""
    with suppress(OSError):  # Linux ends a terminal with an error.
        while data := os.read(terminal, 1 << 16):
            shown += data
    os.close(terminal)
    assert (process.wait(), b"Reading" in shown, b"%" in shown) == (0, True, True)
    chunks = json.loads((tmp_path / "out").read_text())
    assert "".join(chunk["text"] for chunk in chunks).encode() == text
