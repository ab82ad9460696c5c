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
from tests.conftest import ROOT, need
from tokenprism.models import MODELS

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [p for p in sorted((ROOT / "tokenprism").rglob("*.py")) if ">>>" in p.read_text("utf-8")]


def blocks(path, language):
    return re.findall(rf"^```{language}\n(.*?)^```", path.read_text("utf-8"), re.S | re.M)


def need_downloads_of(path, examples):
    """Examples may name a model whose vocabulary is a download, but not the README's."""
    named = set(re.findall(r"\w[\w.-]*", examples.lower())) & MODELS.keys()
    if path.name != "README.md":
        need(*{MODELS[name].tokenizer.name for name in named})


@pytest.mark.parametrize("path", [p for p in DOCS if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_examples(path):
    source = "\n".join(blocks(path, "pycon"))
    need_downloads_of(path, source)
    example = doctest.DocTestParser().get_doctest(source, {}, "", "", 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("path", [p for p in DOCS if blocks(p, "sh")], ids=lambda p: p.name)
def test_shell_examples(path, tmp_path):
    need_downloads_of(path, "\n".join(blocks(path, "sh")))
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
def test_docstring_examples(path):
    need_downloads_of(path, "\n".join(re.findall(r">>> .*", path.read_text("utf-8"))))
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
