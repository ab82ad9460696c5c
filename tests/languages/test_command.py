import json
import sys

import pytest
import tiktoken

from tests.languages.conftest import archive_of
from tests.languages.files import DE, EN, ROWS, delimited
from tokenprism.cli import main
from tokenprism.languages.shipped import shipped_totals


@pytest.fixture
def run(shared, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tokenprism", "languages", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def count(texts):
    return sum(len(tiktoken.get_encoding("cl100k_base").encode_ordinary(text)) for text in texts)


def totals(output):
    return {one["language"]: (one["tokens"], one["characters"]) for one in json.loads(output)}


def test_with_no_path_the_shipped_figures(run):
    status, output, _ = run("-t", "gpt-4", "--json")
    assert status == 0
    assert totals(output) == {
        code: own[:2] for code, own in shipped_totals()["cl100k_base"].items()
    }
    assert {one["text"] for one in json.loads(output)} == {"FLORES-200"}


def test_the_table_ranks_tokenizers_and_credits_the_text(run):
    _, output, notes = run("-l", "Hindi", "--all")
    lines = output.splitlines()[1:]
    assert len(lines) == len(shipped_totals())
    assert "xlm-roberta" in lines[0]
    assert "% unknown" in lines[-1]
    assert "NLLB Team" in notes


def test_own_files_count_beside_one_that_cannot_be_read(run, tmp_path):
    (tmp_path / "app.csv").write_text(delimited(ROWS, ";"), encoding="utf-16")
    (tmp_path / "fr.json").write_text("{")
    (tmp_path / "~$app.xlsx").write_text("lock")
    status, output, notes = run(tmp_path, tmp_path / "gone.po", "-t", "cl100k_base", "--json")
    assert status == 2
    assert totals(output) == {
        "en": (count(EN), len("".join(EN))),
        "de": (count(DE), len("".join(DE))),
    }
    assert "fr.json: It is not valid JSON" in notes
    assert "gone.po: No such file" in notes
    assert "~$" not in notes


def test_costliest_strings_are_printed_literally(run, tmp_path):
    (tmp_path / "app.csv").write_text("key,en,de\nred,Red,Ein sehr \x1b[31mrotes Rot\nok,OK,OK")
    _, output, _ = run(tmp_path / "app.csv", "-t", "cl100k_base", "--strings", 5)
    assert len(output.splitlines()) == 2
    assert r"\x1b[31mrotes" in output


def test_a_column_is_found_by_its_language(run, tmp_path):
    (tmp_path / "app.csv").write_text("English (en-US),German (de-DE),fr\nSave,Sichern,Sauver")
    _, output, _ = run(tmp_path / "app.csv", "-t", "cl100k_base", "-l", "German", "--json")
    assert totals(output) == {"German (de-DE)": (count(["Sichern"]), 7)}


def test_an_archive_is_counted(run, tmp_path, small_flores):
    (tmp_path / "part.tar.gz").write_bytes(archive_of(small_flores))
    _, output, _ = run(tmp_path / "part.tar.gz", "-t", "cl100k_base", "--json")
    assert totals(output)["spa_Latn"][0] == count(
        ["El tren llega tarde.", "Hace frío.", "Gracias."]
    )


def test_a_tokenizer_without_figures_moves_all_to_the_sample(run, shared):
    status, output, notes = run(
        "-t", shared / "vocab" / "voyage-stand-in.json", "-t", "cl100k_base", "--json"
    )
    assert status == 0
    assert len(json.loads(output)) == 80
    assert {one["text"] for one in json.loads(output)} == {"Built-in sample (model-translated)"}
    assert "--download" in notes


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-l", "Elvish"], "not a language of this text"),
        (["--script", "Runic"], "Try Arabic"),
        (["-t", "o200k"], "Did you mean o200k_base"),
        (["missing.tar.gz"], "No such file"),
    ],
)
def test_bad_input(run, arguments, cause):
    status, output, notes = run(*arguments)
    assert (status, output) == (2, "")
    assert cause in notes
