import json

import pytest
from click.testing import CliRunner

from tests.conftest import needs_ctok
from tests.languages.conftest import archive_of
from tests.languages.files import DE, EN, ROWS, count, delimited
from tests.learn.conftest import wordpiece
from tokenprism.cli import commands
from tokenprism.languages.shipped import shipped_totals


def run(*arguments):
    result = CliRunner().invoke(
        commands, ["languages", *map(str, arguments)], catch_exceptions=False
    )
    return result.exit_code, result.stdout, result.stderr


def totals(output):
    return {one["language"]: (one["tokens"], one["characters"]) for one in json.loads(output)}


def test_with_no_path_the_shipped_figures():
    status, output, _ = run("-t", "gpt-4", "--json")
    assert status == 0
    assert totals(output) == {
        code: own[:2] for code, own in shipped_totals()["cl100k_base"].items()
    }
    assert {one["text"] for one in json.loads(output)} == {"FLORES-200"}


def test_the_table_ranks_tokenizers_and_credits_the_text():
    _, output, notes = run("-l", "Hindi", "--all")
    lines = output.splitlines()[1:]
    assert len(lines) == len(shipped_totals())
    assert "o200k" in lines[0]
    assert "not encoders, for Hindi: o200k_base and o200k_harmony." in notes
    assert "% unknown" in lines[-1]
    assert "NLLB Team" in notes


def test_own_files_count_beside_one_that_cannot_be_read(tmp_path):
    (tmp_path / "app.csv").write_text(delimited(ROWS, ";"), encoding="utf-16")
    (tmp_path / "fr.json").write_text("{")
    (tmp_path / "~$app.xlsx").write_text("lock")
    status, output, notes = run(tmp_path, tmp_path / "gone.po", "-t", "llama3", "--json")
    assert status == 2
    assert totals(output) == {
        "en": (count(EN), len("".join(EN))),
        "de": (count(DE), len("".join(DE))),
    }
    assert "fr.json: It is not valid JSON" in notes
    assert "gone.po: No such file" in notes
    assert "~$" not in notes


def test_costliest_strings_are_printed_literally(tmp_path):
    (tmp_path / "app.csv").write_text("key,en,de\nred,Red,Ein sehr \x1b[31mrotes Rot\nok,OK,OK")
    _, output, _ = run(tmp_path / "app.csv", "-t", "llama3", "--strings", 5)
    assert len(output.splitlines()) == 2
    assert r"\x1b[31mrotes" in output


def test_a_column_is_found_by_its_language(tmp_path):
    (tmp_path / "app.csv").write_text("English (en-US),German (de-DE),fr\nSave,Sichern,Sauver")
    _, output, _ = run(tmp_path / "app.csv", "-t", "llama3", "-l", "German", "--json")
    assert totals(output) == {"German (de-DE)": (count(["Sichern"]), 7)}


def test_an_archive_is_counted(tmp_path, small_flores):
    (tmp_path / "part.tar.gz").write_bytes(archive_of(small_flores))
    _, output, _ = run(tmp_path / "part.tar.gz", "-t", "llama3", "--json")
    assert totals(output)["spa_Latn"][0] == count(
        ["El tren llega tarde.", "Hace frío.", "Gracias."]
    )


def test_a_tokenizer_without_figures_moves_all_to_the_sample(tmp_path):
    (tmp_path / "llama3.json").write_text(wordpiece().backend.to_str())
    status, output, notes = run("-t", tmp_path / "llama3.json", "-t", "llama3", "--json")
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
        (["--map", "a=de"], "give a PATH"),
        (["a.csv", "--map", "de"], "NAME=LANGUAGE"),
    ],
)
def test_bad_input(arguments, cause):
    status, output, notes = run(*arguments)
    assert (status, output) == (2, "")
    assert cause in notes


def test_an_unclear_column_is_asked_about_and_map_answers(tmp_path):
    path = tmp_path / "shop.csv"
    path.write_text("key,en,Titel\nsave,Save,Sichern")
    status, output, notes = run(path, "--reading", "--json")
    assert (status, [one["language"] for one in json.loads(output)]) == (2, ["key", "en", None])
    assert f"--map {path}:Titel=de" in notes

    status, output, notes = run(path, "--map", "Titel=de", "-t", "llama3", "--json")
    assert (status, totals(output)["de"]) == (0, (count(["Sichern"]), 7))
    assert [f"{path}:Titel", "de", "key", "1"] in map(str.split, notes.splitlines())


def test_the_encoding_can_be_named(tmp_path):
    (tmp_path / "a.csv").write_text("en,el\nYes,Ναι", encoding="cp1253")
    _, output, _ = run(tmp_path / "a.csv", "--encoding", "windows-1253", "-t", "llama3", "--json")
    assert totals(output)["el"] == (count(["Ναι"]), 3)


@needs_ctok
def test_claude_is_counted_by_ctok_and_marked(tmp_path):
    import ctok

    (tmp_path / "a.csv").write_text("en,hi\nSave your changes,अपने बदलाव सहेजें", encoding="utf-8")
    _, output, notes = run(tmp_path / "a.csv", "-t", "claude-sonnet-4-5")
    assert f"≈ {ctok.token_count('अपने बदलाव सहेजें', '3.0') - 7} " in output.splitlines()[2]
    assert "unofficial reconstruction" in notes


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["catalog.xlsx"], {"en": 158, "de": 223}),
        (["prefixes"], {"en": 541, "de": 712}),
        (["German.xlsx", "French.xlsx"], {"English": 541, "German": 712}),
    ],
)
def test_files_that_were_once_misread(shared, names, expected):
    paths = [shared / "cases" / "faults" / "translations" / name for name in names]
    _, output, _ = run(*paths, "-t", "o200k_base", "--json")
    assert {language: totals(output)[language][0] for language in expected} == expected
