import os
import sys
import tarfile
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests import stand_ins

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
if SHARED.is_dir():
    os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(SHARED / "vocab" / "tiktoken"))
    os.environ["HF_HUB_CACHE"] = str(stand_ins.hub_cache(SHARED / "vocab"))

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.register_profile("deep", settings.get_profile("quick"), max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_addoption(parser):
    parser.addoption("--most-skipped", type=float, help="fail if a larger share of tests skips")


def pytest_sessionfinish(session):
    most = session.config.getoption("--most-skipped")
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if most is not None and not hasattr(session.config, "workerinput"):
        skipped, passed = (len(reporter.stats.get(kind, [])) for kind in ("skipped", "passed"))
        if skipped > most * (skipped + passed):
            reporter.write_line(f"\nOver {most:.0%} of the tests were skipped.", red=True)
            session.exitstatus = pytest.ExitCode.TESTS_FAILED


def missing(reason):
    """Skip for want of something outside the project, except in CI, which must have it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need(*names):
    """Skip unless these tokenizers can be had. The built-in ones always can."""
    for name in names:
        if _unavailable(name):
            missing(f"needs {name}, which is not built in and cannot be downloaded")


@cache
def _unavailable(name):
    import tokenprism
    from tokenprism.errors import UnavailableError

    try:
        tokenprism.load(name)
    except UnavailableError:
        return True
    return False


@pytest.fixture(scope="session")
def load():
    """tokenprism.load, but the test skips if the vocabulary cannot be had."""
    import tokenprism

    def load(name):
        need(name)
        return tokenprism.load(name)

    return load


needs_ctok = pytest.mark.skipif(sys.version_info < (3, 12), reason="ctok needs Python 3.12")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        missing("needs the reference data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def flores(shared):
    """Each FLORES-200 code with its dev and devtest sentences."""
    parts = {}
    with tarfile.open(shared / "flores" / "flores200_dataset.tar.gz", "r|gz") as archive:
        for member in archive:
            path = Path(member.name)
            if path.suffix in (".dev", ".devtest"):
                lines = archive.extractfile(member).read().decode().removesuffix("\n").split("\n")
                parts[path.stem, path.suffix] = lines
    return {code: parts[code, ".dev"] + parts[code, ".devtest"] for code, _ in sorted(parts)}
