import json
import sys

import pytest

from tests.requests.samples import chat
from tokenprism.cli import main

HELLO = json.dumps(chat("hello", "gpt-3.5-turbo"))  # the API reported 8 tokens
TEXT = "The tide is high.\r\n\r\nBoats wait for 🦉."


@pytest.fixture
def run(tmp_path, monkeypatch, capsysbinary):
    def run(command, text, *options, encoding="utf-8"):
        (tmp_path / "in").write_bytes(text.encode(encoding))
        monkeypatch.setattr(sys, "argv", ["tokenprism", command, str(tmp_path / "in"), *options])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *(stream.decode() for stream in capsysbinary.readouterr())

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_request_as_json(run, encoding):
    status, out, _ = run("request", HELLO, "--json", encoding=encoding)
    [record] = json.loads(out)
    assert (status, record["tokens"], record["model"], record["exact"]) == (
        *(0, 8, "gpt-3.5-turbo", False),
    )
    parts = json.loads(run("request", HELLO, "--json", "--parts")[1])
    assert sum(part["tokens"] for part in parts) == 8


def test_max_guards_a_budget(run):
    assert [run("request", HELLO, "--max", limit)[0] for limit in ("8", "7")] == [0, 1]
    status, _, error = run("request", HELLO[:-1])
    assert status == 2
    assert "line 1, column" in error


def test_a_total_that_may_be_over_the_budget_fails_unless_allowed(run):
    body = json.dumps({"model": "gpt-5", "input": "Go on.", "previous_response_id": "resp_1"})
    status, _, error = run("request", body, "--max", "100")
    assert (status, "previous_response_id" in error) == (1, True)
    allowed = [run("request", body, "--max", most, "--allow-uncounted")[0] for most in ("100", "1")]
    assert (allowed, run("request", body)[0]) == ([0, 1], 0)


def test_a_plain_prompt_is_pointed_to_count(run):
    status, _, error = run("request", TEXT)
    assert (status, "tokenprism count" in error) == (2, True)


def test_the_report_cannot_drive_the_terminal(run):
    status, out, _ = run("request", json.dumps(chat("# \x1b[31mRed\nText")))
    assert status == 0
    assert "\\x1b[31mRed" in out
    assert "\x1b" not in out


def test_the_provider_is_asked_only_on_request(run, sent, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "good")
    run("request", HELLO)
    assert not sent
    status, out, error = run("request", HELLO, "--ask-provider", "--json", "--max", "41")
    assert (status, json.loads(out)[0]["tokens"]) == (1, 42)
    assert "leaves this machine" in error


def test_trim_prints_the_exact_prefix(run):
    assert run("trim", TEXT, "--max", "5")[:2] == (0, "The tide is high.\r\n\r\n")


def test_split_loses_nothing(run, tmp_path):
    records = json.loads(run("split", TEXT, "--max", "6", "--json", "--out", str(tmp_path))[1])
    assert "".join(record["text"] for record in records) == TEXT
    assert b"".join(p.read_bytes() for p in sorted(tmp_path.glob("chunk-*"))) == TEXT.encode()
    assert run("split", TEXT, "--max", "6", "--out", str(tmp_path))[0] == 2
    assert run("split", TEXT, "--max", "6", "--overlap", "6")[0] == 2
