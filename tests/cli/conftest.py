import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT


@pytest.fixture
def run():
    def run(*arguments, stdin=b"", **env):
        done = subprocess.run(
            [sys.executable, "-m", "tokenprism", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            cwd=ROOT,
            env=os.environ | env,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr
        return done

    return run
