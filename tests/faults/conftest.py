import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.faults.hosts import cut_off, running_host


@pytest.fixture
def host():
    with running_host() as host:
        yield host


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("tokenprism.downloads.STALL_SECONDS", 0.5)


@pytest.fixture
def start(host, tmp_path):
    """start(*arguments) runs the command line in a new process that can reach only `host`."""

    def start(*arguments, before=""):
        return subprocess.Popen(
            [sys.executable, "-c", f"{before}\nimport tokenprism.__main__", *arguments],
            cwd=ROOT,
            env=os.environ | cut_off(host, tmp_path),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start
