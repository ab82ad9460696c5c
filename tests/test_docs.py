"""The examples in the docs and docstrings run, and their links lead somewhere."""

import doctest
import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tokenprism
from tests.conftest import ROOT

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [p for p in sorted((ROOT / "tokenprism").rglob("*.py")) if ">>>" in p.read_text("utf-8")]


def blocks(path, language):
    return re.findall(rf"^```{language}\n(.*?)^```", path.read_text("utf-8"), re.S | re.M)


@pytest.mark.parametrize("path", [p for p in DOCS if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_examples(path, shared):
    example = doctest.DocTestParser().get_doctest("\n".join(blocks(path, "pycon")), {}, "", "", 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("path", [p for p in DOCS if blocks(p, "sh")], ids=lambda p: p.name)
def test_shell_examples(path, shared, tmp_path):
    search = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", "\n".join(blocks(path, "sh"))],
        cwd=tmp_path,
        env=os.environ | {"PATH": search},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout


@pytest.mark.parametrize("path", MODULES, ids=lambda p: str(p.relative_to(ROOT)))
def test_docstring_examples(path, shared):
    name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    names = {"load": tokenprism.load, "tokenprism": tokenprism}
    failed, tried = doctest.testmod(importlib.import_module(name), extraglobs=names)
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("path", DOCS, ids=lambda p: p.name)
def test_links(path):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        target = path.parent / file if file else path
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
