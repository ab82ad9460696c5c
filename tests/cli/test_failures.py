"""Status 1 means "over budget", so no failure may end with it."""

import os
import resource
import signal
import subprocess
import sys

import pytest

from tests.conftest import ROOT

TEXT = b"The ferry leaves at nine.\n" * 20_000
TRIM = ["trim", "-t", "mistral-v3", "--max", "1000000"]


def start(*arguments, file_size=None, **options):
    def limit():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if file_size:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))

    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(
        [sys.executable, "-B", "-m", "tokenprism", *map(str, arguments)],
        cwd=ROOT,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
        preexec_fn=limit,
        **pipes | options,
    )


def test_output_that_is_cut_short(tmp_path):
    with (tmp_path / "out").open("wb") as out:
        process = start(*TRIM, stdout=out, file_size=1000)
        _, errors = process.communicate(TEXT)
    assert process.returncode == 2
    assert errors == b"tokenprism: The output cannot be written: File too large.\n"


@pytest.mark.parametrize("arguments", [TRIM, ["count", "--help"]], ids=["trim", "help"])
def test_a_reader_that_has_left(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(*arguments, stdout=writer)
    os.close(writer)
    assert (process.communicate(TEXT)[1], process.returncode) == (b"", 2)


def test_ctrl_c():
    process = start("count", "-t", "mistral-v3")
    process.stdin.write(TEXT)  # More than a pipe holds, so the command is reading when this ends.
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"tokenprism: Interrupted.\n", 2)


def test_running_out_of_memory(run, monkeypatch):
    monkeypatch.setattr("tokenprism.files.counting.count_files", lambda *_, **__: bytes(1 << 60))
    done = run("count", "-t", "llama3")
    assert (done.returncode, done.stderr) == (2, "tokenprism: Out of memory.\n")


def test_a_failed_split_leaves_nothing_and_can_be_repeated(run, tmp_path):
    text = b"Short.\n\n" * 600 + b"Extraordinarily lengthy expressions everywhere.\n\n" * 300
    split = ["split", "-t", "mistral-v3", "--max", 1000, "--out", tmp_path]
    process = start(*split, file_size=2500)
    assert b"cannot be written: File too large" in process.communicate(text)[1]
    assert (process.returncode, list(tmp_path.iterdir())) == (2, [])

    assert run(*split, stdin=text).returncode == 0
    assert b"".join(path.read_bytes() for path in sorted(tmp_path.iterdir())) == text
    assert "already holds chunks" in run(*split, stdin=b"Other").stderr
    assert b"".join(path.read_bytes() for path in sorted(tmp_path.iterdir())) == text
