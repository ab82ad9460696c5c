"""Running code in a process whose memory and time are capped."""

import resource
import subprocess
import sys

from tests.conftest import ROOT

MEMORY_BYTES = 1_500_000_000
CPU_SECONDS = 20


def _cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def capped(*arguments):
    """Run `python ARGUMENTS`. The caps stop a runaway; they are too loose to be a timed test."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        preexec_fn=_cap,
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode >= 0, f"stopped by signal {-done.returncode}"
    return done


def refusal(*arguments):
    """The message with which `tokenprism ARGUMENTS` refuses its input, under the caps."""
    done = capped("-m", "tokenprism", *arguments)
    assert done.returncode == 2, done.stdout[:500]
    return done.stderr
