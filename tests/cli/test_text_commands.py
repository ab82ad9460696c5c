import json

from tests.tokenizers.conftest import reference


def test_count_files_and_the_budget(run, tmp_path):
    text = "Grüße aus Zürich\r\n<|endoftext|>"
    (tmp_path / "a.txt").write_bytes(text.encode("utf-16"))
    done = run("count", tmp_path / "a.txt", "-t", "GPT-4", "-t", "gpt-6-sol", "--json", "--max", 5)
    exact, estimate = json.loads(done.stdout)
    assert (exact["tokenizer"], exact["tokens"]) == ("GPT-4", len(reference("cl100k_base")(text)))
    assert exact["estimate"] is None
    assert "o200k_base" in estimate["estimate"]
    assert done.returncode == 1
    assert "read as UTF-16" in done.stderr


def test_count_streams_a_large_input(run, flores):
    text = "\n".join(line for lines in flores.values() for line in lines[:80])
    assert len(text.encode()) > 2 << 20
    done = run("count", "--json", stdin=text.encode())
    assert json.loads(done.stdout)[0]["tokens"] == len(reference("o200k_base")(text))


def test_a_bad_file_is_named_and_the_others_count(run, tmp_path):
    (tmp_path / "\x1b[2Jphoto").write_bytes(b"\xff\xd8\xff\xe0\0\x10JFIF\0")
    done = run("count", tmp_path / "\x1b[2Jphoto", tmp_path / "gone", "-", stdin=b"Red")
    assert done.returncode == 2
    assert "\\x1b[2Jphoto is not a text file" in done.stderr
    assert "gone cannot be read" in done.stderr
    assert done.stdout.split()[-3:] == ["1", "o200k_base", "stdin"]


def test_show(run):
    done = run("show", "-t", "cl100k_base", "--json", stdin=b"Red red")
    assert json.loads(done.stdout)[0]["ids"] == [6161, 2579]
    plain = run("show", "-t", "gpt-4", stdin=b"Red red\x1b", FORCE_COLOR="1", NO_COLOR="1")
    assert plain.stdout == "gpt-4: 3 tokens\nRed│ red│\\x1b\n"
    assert "\x1b[38;2;" in run("show", stdin=b"Red", FORCE_COLOR="1", NO_COLOR="").stdout


def test_unknown_name_listing_and_download(run):
    done = run("count", "-t", "gpt4o")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean gpt-4o" in done.stderr
    assert "llama3" in [row["tokenizer"] for row in json.loads(run("tokenizers", "--json").stdout)]
    assert run("download", "r50k_base").stdout == "r50k_base is ready.\n"
