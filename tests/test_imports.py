"""Imports point one way, with no circles, and one name means one class."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest

from tests.conftest import ROOT

PAGES = ["compare", "languages", "images", "prompt", "files", "learn"]
PAGE_PARTS = [f"components.{page}" for page in PAGES]
OUTSIDE = ["pages", "app", "tests", "benchmarks", "scripts"]
FEATURES = [f"tokenprism.{name}" for name in ["cli", "languages", "learn", "live", "prompts"]]
FORBIDDEN = {
    "pages": OUTSIDE,
    "components": OUTSIDE,
    "components.widgets": PAGE_PARTS,
    "components.state": PAGE_PARTS,
    "components.server": [*PAGE_PARTS, "components.widgets", "components.state"],
    "tokenprism": [*OUTSIDE, "streamlit", "components"],
    "tokenprism.tokenizers": [*FEATURES, "tokenprism.requests"],
    "tokenprism.models": FEATURES,
    "tokenprism.requests": FEATURES,
}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for folder in ("tokenprism", "components", "pages")
    for path in (ROOT / folder).rglob("*.py")
}


def imported(node):
    """The modules that the code imports when it runs, inside functions too."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        for name in (f"{node.module}.{alias.name}" for alias in node.names):
            yield name if name in MODULES else node.module
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported(child)


def is_within(module, package):
    return f"{module}.".startswith(f"{package}.")


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_no_layer_imports_one_above_it(layer):
    inside = [name for name in MODULES if is_within(name, layer)]
    wrong = [
        f"{name} imports {module}"
        for name in inside
        for module in imported(MODULES[name])
        if any(is_within(module, above) for above in FORBIDDEN[layer])
    ]
    assert inside
    assert wrong == []


def test_there_is_no_circle():
    graph = {name: set(imported(tree)) & MODULES.keys() for name, tree in MODULES.items()}
    assert set(TopologicalSorter(graph).static_order()) == MODULES.keys()


def test_a_lazy_import_is_seen():
    source = "def late():\n    from components.server import static"
    assert list(imported(ast.parse(source))) == ["components.server.static"]


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for name, tree in MODULES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(name)
    assert {name: found for name, found in homes.items() if len(found) > 1} == {}
