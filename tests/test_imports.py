"""Imports point one way: pages, then components, then the engine."""

import ast

import pytest

from tests.conftest import ROOT

FORBIDDEN = {
    "tokenprism": {"streamlit", "components", "pages", "app", "tests", "benchmarks", "scripts"},
    "components": {"pages", "app", "tests", "benchmarks", "scripts"},
    "pages": {"pages", "app", "tests", "benchmarks", "scripts"},
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or ""


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_no_layer_imports_one_above_it(layer):
    files = list((ROOT / layer).rglob("*.py"))
    wrong = [
        f"{path.relative_to(ROOT)} imports {module}"
        for path in files
        for module in imported(path)
        if module.split(".")[0] in FORBIDDEN[layer]
    ]
    assert files
    assert wrong == []
