"""Every page under AppTest: it opens with no network, and its links open whole."""

import ast

import pytest

from components.state import links
from tests.components.apps import PAGES, VERSION_1_LINKS, open_app, shared_values
from tests.servers import ROOT


@pytest.mark.parametrize("page", PAGES)
def test_a_page_opens_on_an_example_with_no_network(page, offline):
    app = open_app(page)
    assert [error.value for error in app.error] == []
    assert app.session_state["_memory"].on_screen.keys() - {"large_type"}


@pytest.mark.parametrize("name", [n for n in VERSION_1_LINKS if not n.startswith("prompt")])
def test_a_version_1_link_opens_whole(name):
    """Sharing the opened page gives back all that the link held. Prompt's open in the browser."""
    path, fragment = VERSION_1_LINKS[name].split("#")
    held = links.unpack(f"#{fragment}")
    app = open_app(path.strip("/") or "compare", f"#{fragment}")
    on_screen = {key: each.value for key, each in app.session_state["_memory"].on_screen.items()}
    assert {key: on_screen.get(key, "absent") for key in held} == held


def test_a_link_holds_only_what_is_on_the_screen():
    secrets = {"learn_train_text": "marmalade " * 9, "learn_ids_text": "marmalade", "text": "jam"}
    app = open_app("learn", links.pack({"learn_tab": "train_your_own"} | secrets))
    assert "marmalade" in str(shared_values(app, with_text=True))
    app.session_state["_memory"].incoming |= {
        "learn_tab": "lessons",
        "learn_lesson": "case",
        "learn_case_text": "quince",
    }
    held = str(shared_values(app, with_text=True))
    assert "quince" in held
    assert "marmalade" not in held
    assert "jam" not in held
    listed = next(each.value for each in app.caption if each.value.startswith("The link holds"))
    assert "“quince”" in listed


def test_pages_use_the_shared_mechanisms():
    """Each of these works on its first try, and loses a file, a value or memory later."""
    faults = []
    for path in [*(ROOT / "pages").glob("*.py"), *(ROOT / "components").rglob("*.py")]:
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)):
                continue
            options = {option.arg: ast.unparse(option.value) for option in call.keywords}
            declared = options.get("key", "").removeprefix("state.").partition("(")[0]
            forgets = declared in ("choice", "typed", "private") and "persist_state" not in options
            own_way = ast.unparse(call.func) in (
                "st.download_button",
                "st.stop",
                "st.file_uploader",
            )
            if forgets or (own_way and path.name != "uploads.py"):
                faults.append(f"{path.relative_to(ROOT)}:{call.lineno} {ast.unparse(call.func)}")
    assert faults == []
