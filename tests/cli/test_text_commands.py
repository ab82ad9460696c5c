import pytest

from tests.conftest import need, needs_ctok
from tests.files.reference import llama3, mistral_v3

PROSE = "The ferry to Zürich leaves at 9. Кто опоздал, ждёт. 次の便は十時です。\n"


def test_count_files_and_the_budget(run, tmp_path):
    text = "Grüße aus Zürich\r\n<|endoftext|>"
    (tmp_path / "a.txt").write_bytes(text.encode("utf-16"))
    count = llama3(text)
    done = run("count", tmp_path / "a.txt", "-t", "Llama3", "--json", "--max", count - 1)
    [record] = done.records
    assert (record["tokenizer"], record["tokens"], record["estimate"]) == ("Llama3", count, None)
    assert done.returncode == 1
    assert "read as UTF-16" in done.stderr
    assert run("count", tmp_path / "a.txt", "-t", "llama3", "--max", count).returncode == 0


def test_a_related_tokenizer_is_named_and_lends_no_ids(run):
    need("o200k_base")
    done = run("count", "-t", "gpt-6-luna", stdin=b"Red red")
    assert "≈ 2" in done.stdout
    assert "o200k_base" in done.stderr
    [record] = run("show", "-t", "gpt-6-luna", "--json", stdin=b"Red red").records
    assert (record["tokens"], record["ids"]) == (2, None)
    assert "o200k_base" in record["estimate"]


def test_a_long_pipe_is_counted_by_several_tokenizers_at_once(run, monkeypatch):
    monkeypatch.setattr("tokenprism.files.decoding.CHUNK_BYTES", 10_000)
    text = PROSE * 3_000
    done = run("count", "-t", "llama3", "-t", "mistral-v3", "--json", stdin=text.encode())
    assert [record["tokens"] for record in done.records] == [llama3(text), mistral_v3(text)]


def test_a_bad_file_is_named_and_the_others_count(run, tmp_path):
    photo = tmp_path / "\x1b[2Jphoto"
    photo.write_bytes(b"\xff\xd8\xff\xe0\0\x10JFIF\0")
    done = run("count", photo, tmp_path / "gone", "-", "-t", "llama3", stdin=b"Red")
    assert done.returncode == 2
    assert "\\x1b[2Jphoto is not a text file" in done.stderr
    assert "gone cannot be read" in done.stderr
    assert done.stdout.split()[-3:] == ["1", "llama3", "stdin"]


def test_columns_line_up_in_terminal_cells(capsys):
    from tokenprism.cli.output import print_table

    print_table([("name", ["港口", "ก่อน", "👩‍👩‍👧"]), ("n", [1, 2, 3])])
    assert capsys.readouterr().out == "name  n\n港口  1\nก่อน   2\n👩‍👩‍👧    3\n"


@pytest.mark.parametrize(
    "command", [["count"], ["show"], ["trim", "--max", 99], ["split", "--max", 99]]
)
def test_every_text_command_takes_an_encoding(run, command):
    text, options = "id,price\n1,£5\n2,£6\n", [*command, "-t", "llama3", "--json"]
    asked = run(*options, stdin=text.encode("cp1252"))
    assert (asked.returncode, "--encoding" in asked.stderr) == (2, True)
    done = run(*options, "--encoding", "cp1252", stdin=text.encode("cp1252"))
    assert done.records[0]["tokens"] == llama3(text)
    assert "not a text encoding" in run(*options, "--encoding", "klingon").stderr


def test_show(run):
    done = run("show", "-t", "llama3", "--json", stdin=b"Red red")
    assert done.records[0]["ids"] == [6161, 2579]
    plain = run("show", "-t", "llama3", stdin=b"Red red\x1b", FORCE_COLOR="1", NO_COLOR="1")
    assert plain.stdout == "llama3: 3 tokens\nRed│ red│\\x1b\n"
    coloured = run("show", "-t", "llama3", stdin=b"Red", FORCE_COLOR="1", NO_COLOR="")
    assert "\x1b[38;2;" in coloured.stdout


def test_trim_and_split_leave_room_for_added_tokens(run):
    text, options = (PROSE * 9).encode(), ["-t", "mistral-v3", "--max", 20, "--added"]
    trimmed = run("trim", *options, stdin=text).stdout
    assert mistral_v3(trimmed) + 1 == 20
    chunks = run("split", *options, "--json", stdin=text).records
    assert "".join(chunk["text"] for chunk in chunks).encode() == text
    assert all(chunk["tokens"] == mistral_v3(chunk["text"]) + 1 <= 20 for chunk in chunks)


@needs_ctok
def test_claude_has_one_count_and_no_ids(run):
    import ctok

    text, options = PROSE.strip(), ["-t", "claude-opus-4-5", "--json"]
    commands = [["count"], ["show"], ["trim", "--max", 500], ["split", "--max", 500]]
    records = [run(*command, *options, stdin=text.encode()).records[0] for command in commands]
    assert {record["tokens"] for record in records} == {ctok.token_count(text, "3.0") - 7}
    assert all("unofficial" in record["estimate"] for record in records)
    assert records[1]["ids"] is None
    shown = run("show", "-t", "claude-opus-4-5", "--ids", stdin=b"ferry").stdout
    assert shown.splitlines()[-1].replace("│", "") == "ferry"


@pytest.mark.parametrize(
    "command", [["count", "--max"], ["count", "--max-total"], ["trim", "--max"], ["split", "--max"]]
)
def test_a_rough_count_does_not_pass_a_budget_unasked(run, monkeypatch, command):
    from tokenprism.figure import Certainty, Figure

    rough = lambda model, tokens: Figure(tokens, Certainty.ROUGH, ("Install more.",))  # noqa: E731
    monkeypatch.setattr("tokenprism.tokenizers.loading.figure_of", rough)
    done = run(*command, 500, "-t", "llama3", stdin=b"Red")
    assert (done.returncode, "Install more." in done.stderr) == (1, True)
    assert run(*command, 500, "-t", "llama3", "--allow-uncounted", stdin=b"Red").returncode == 0


def test_unknown_name_listing_and_help(run):
    done = run("count", "-t", "gpt-4oo")
    assert (done.returncode, done.stdout) == (2, "")
    assert "gpt-4o" in done.stderr.replace("gpt-4oo", "")
    assert "llama3" in [row["tokenizer"] for row in run("tokenizers", "--json").records]
    assert run("download", "llama3").stdout == "llama3 is ready.\n"
    assert {"count", "dataset", "models"} <= set(run("--help").stdout.split())
