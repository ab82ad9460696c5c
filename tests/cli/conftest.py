import json
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from tokenprism.cli import commands


@pytest.fixture
def run():
    """Run a command in this process."""

    def run(*arguments, stdin=b"", **env):
        done = CliRunner().invoke(
            commands, list(map(str, arguments)), input=stdin, env=env, catch_exceptions=False
        )
        assert "Unexpected" not in done.stderr
        stdout = done.stdout_bytes.decode()
        return SimpleNamespace(
            returncode=done.exit_code,
            stdout=stdout,
            stderr=done.stderr,
            records=json.loads(stdout) if stdout and "--json" in arguments else None,
        )

    return run
