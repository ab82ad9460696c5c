"""The page without a browser, on its examples."""

import json

from components.files.examples import example_dataset, example_folder
from tests.components.apps import open_app, rerun
from tests.conftest import need
from tests.files.reference import llama3
from tokenprism.files.folders import SourceFile


def text(file):
    with file.open() as data:
        return data.read().decode()


def test_the_folder_and_its_types():
    left_out = ("dist/app.js", "server.log", "logo.ico")
    counts = {f.path: llama3(text(f)) for f in example_folder() if not f.path.endswith(left_out)}
    app = open_app("files", address=["llama-3.3-70b"])
    assert app.subheader[0].value == f"{sum(counts.values()):,} tokens"
    app.pills(key="files_types").set_value([".md"])
    markdown = sum(count for path, count in counts.items() if path.endswith(".md"))
    assert rerun(app).subheader[0].value == f"{markdown:,} tokens"


def test_the_data_set_and_its_limit():
    counts = [llama3(json.loads(row)["text"]) for row in text(example_dataset()).splitlines()]
    app = open_app("files", address=["llama-3.3-70b"])
    app.session_state["files_tab"] = "dataset"
    rerun(app).slider(key="files_limit_slider").set_value(300)
    over = [count - 300 for count in counts if count > 300]
    said = " ".join(one.value for one in rerun(app).markdown)
    assert f"**{len(over)} of 800 rows**" in said
    assert f"drops **{sum(over):,} tokens**" in said
    assert app.number_input(key="files_limit_field").value == 300
    assert app.table[0].value["Too long"][0].startswith("0\xa0over")


def test_an_embedding_model_starts_at_its_context():
    need("minilm")
    app = open_app("files", address=["llama3", "minilm"])
    app.session_state["files_tab"] = "dataset"
    rerun(app).slider(key="files_limit_slider").set_value(300)
    rerun(app).selectbox(key="files_model").set_value("minilm")
    assert rerun(app).number_input(key="files_limit_field").value == 256


def test_claude_is_marked_and_lends_no_ids(monkeypatch):
    small = SourceFile.from_bytes("a.jsonl", b'{"messages": [{"role": "user", "content": "Hi"}]}')
    monkeypatch.setattr("components.files.dataset_input.example_dataset", lambda: small)
    monkeypatch.setattr("components.files.folder.example_folder", lambda: [small])
    app = open_app("files", address=["claude-opus-4-5"])
    assert app.subheader[0].value.startswith("≈ ")
    app.session_state["files_tab"] = "dataset"
    assert rerun(app).table[0].value["Tokens"][0].startswith("≈")
    assert not app.error
    assert not any("data-id=" in one.proto.body for one in app.get("html")[1:])
