"""The page under AppTest: what each view says, and what its CSV holds."""

import csv
import io
import json

import pytest

from components.languages import texts, views
from components.server import pool
from components.state import links
from components.widgets.uploads import Upload
from tests.components import conftest
from tests.components.apps import open_app, rerun
from tests.languages.files import count
from tokenprism.languages.names import flores_names

offline = conftest.offline


@pytest.fixture
def downloaded(monkeypatch):
    """The rows of the CSV that the last run offered."""
    offers = []
    monkeypatch.setattr(views, "download_button", lambda _, make, *a, **k: offers.append(make))
    return lambda: list(csv.DictReader(io.StringIO(offers[-1]().decode("utf-8-sig"))))


@pytest.fixture
def uploads(monkeypatch):
    files = {}

    def given():
        return [Upload(name, text.encode(), f"{name}{text}") for name, text in files.items()], None

    monkeypatch.setattr(texts, "_uploads", given)
    return files


def open_languages(*names, **values):
    link = links.pack({f"languages_{key}": value for key, value in values.items()})
    return open_app("languages", link, list(names))


def said(app):
    return " ".join(one.value for one in app.markdown).replace("\\", "")


def press(app, label):
    next(button for button in app.button if button.label == label).click()
    return rerun(app)


def test_it_opens_with_gpt_and_claude_and_loads_no_vocabulary(downloaded, monkeypatch):
    monkeypatch.setattr(pool, "find", lambda name, *_: pytest.fail(f"{name} was loaded"))
    open_languages()
    rows = downloaded()
    assert {row["tokenizer"].split("-")[0] for row in rows} >= {"gpt", "claude"}
    assert len(rows) == 15 * 3


def test_the_headline_the_dialog_and_the_table_give_one_answer():
    names = ("llama3", "xlm-roberta", "mistral-tekken")
    app = open_languages(*names, flores_chosen=["kaz_Cyrl"])
    answer = "among the 2 chosen that are not encoders, for Kazakh: mistral-tekken"
    assert said(app).count(answer) == 1
    app = open_languages(*names[::2], flores_chosen=["kaz_Cyrl"])
    assert said(press(app, "See a sentence")).count("for Kazakh: mistral-tekken") == 2
    table = open_languages(*names, tab="table", search="kazakh").dataframe[0].value
    assert list(table["Fewest of your models"]) == ["mistral-tekken"]


def test_the_scatters_csv_and_sentence_follow_its_axes_and_search(downloaded):
    axes = {"flores_across": "claude-v3", "flores_up": "llama4"}
    app = open_languages("llama3", tab="one_against_another", search="kazakh, greek", **axes)
    assert {(row["language"], row["tokenizer"]) for row in downloaded()} == {
        (language, name) for language in ("kaz_Cyrl", "ell_Grek") for name in axes.values()
    }
    assert "Greek in llama3" in said(press(app, "See a sentence"))


def test_every_language_of_the_users_files_counts(uploads, downloaded):
    codes = ["eng_Latn", *list(flores_names())[:39]]
    costly = "A much longer text than any of the others"
    uploads["a.csv"] = f"key,{','.join(codes)}\nk,{'Hi,' * 39}{costly}"
    app = open_languages("llama3", text="own", tab="costliest_strings")
    assert sorted(app.multiselect(key="languages_own_chosen").value) == sorted(codes)
    [row] = downloaded()
    assert (row["language"], int(row["tokens"])) == (codes[-1], count([costly]))


def test_adding_a_file_keeps_the_choices_and_adds_its_language(uploads):
    uploads |= {f"{code}.json": json.dumps({"a": code}) for code in ("de", "en", "fr")}
    app = open_languages("llama3", text="own")
    app.selectbox(key="languages_own_baseline").set_value("de")
    app.multiselect(key="languages_own_chosen").unselect("fr")
    rerun(app)
    uploads["ja.json"] = '{"a": "ja"}'
    rerun(app)
    assert app.selectbox(key="languages_own_baseline").value == "de"
    assert app.multiselect(key="languages_own_chosen").value == ["en", "de", "ja"]


def test_an_unclear_file_is_a_question_and_not_an_error(uploads):
    uploads |= {f"{name}.json": '{"a": "Save"}' for name in ("en", "de", "pirate")}
    app = open_languages("llama3", text="own")
    assert not app.error
    assert "pirate" in app.warning[0].value


def test_a_language_that_shares_no_row_is_not_called_unknown(uploads):
    uploads |= {"en.json": '{"a": "Save"}', "de.json": '{"b": "Ende"}'}
    table = open_languages("llama3", text="own", tab="table").dataframe[-1].value
    assert list(table["Why a cell is empty"]) == ["", "no row in common with the baseline"]
    app = open_languages("llama3", "llama4", text="own", tab="one_against_another")
    assert "with no row in common with the baseline: 1 of 2" in said(app)
    assert "unknown" not in said(app)


def test_with_no_network_the_sample_has_a_built_in_model_under_its_own_name(offline, downloaded):
    assert not open_languages(text="sample").error
    names = {row["tokenizer"] for row in downloaded()}
    assert names == {"llama-4-maverick", "claude-opus-5-6", "mistral-small-2603"}
