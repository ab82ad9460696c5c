import json

import pytest
from click.testing import CliRunner

from tests.conftest import need
from tests.requests.samples import LLAMA, TIDE, TIDE_SCHEMA, TIDE_TOOL, chat
from tokenprism import request_tokens
from tokenprism.cli import commands

# Meta's format: BOS, a header of 4, the word, the turn's end, and a header of 4 for the reply.
HELLO = json.dumps(chat("hello"))
MCP = {"tools": [{"name": "ping", "inputSchema": {}}, {**TIDE, "inputSchema": TIDE_SCHEMA}]}


@pytest.fixture
def run(tmp_path):
    def run(body, *options, encoding="utf-8", **files):
        arguments = ["request", *options]
        for name, content in {"body": body, **files}.items():
            if content is not None:
                text = content if isinstance(content, str) else json.dumps(content)
                (tmp_path / name).write_bytes(text.encode(encoding))
                arguments += [f"--{name}"] * (name != "body") + [str(tmp_path / name)]
        result = CliRunner().invoke(commands, arguments)
        return result.exit_code, result.stdout, result.stderr

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_request_as_json(run, encoding):
    status, out, _ = run(HELLO, "--json", encoding=encoding)
    [record] = json.loads(out)
    assert (status, record["tokens"], record["model"], record["exact"]) == (0, 11, LLAMA, True)
    assert [part["tokens"] for part in json.loads(run(HELLO, "--json", "--parts")[1])] == [1, 10]


def test_a_training_example_has_no_reply_prompt(run):
    assert json.loads(run(HELLO, "--json", "--training")[1])[0]["tokens"] == 7


def test_max_guards_a_budget(run):
    assert [run(HELLO, "--max", limit)[0] for limit in ("11", "10")] == [0, 1]
    status, _, error = run(HELLO[:-1])
    assert (status, "line 1, column" in error) == (2, True)


def test_a_total_that_may_be_over_the_budget_fails_unless_allowed(run):
    body = {"model": LLAMA, "input": "Go on.", "previous_response_id": "resp_1"}
    status, _, error = run(body, "--max", "100")
    assert (status, "previous_response_id" in error) == (1, True)
    allowed = [run(body, "--max", most, "--allow-uncounted")[0] for most in ("100", "1")]
    assert (allowed, run(body)[0]) == ([0, 1], 0)


def test_a_plain_prompt_is_pointed_to_the_right_option(run):
    status, _, error = run("The tide is high.")
    assert (status, "--system FILE" in error) == (2, True)


@pytest.mark.parametrize("body", [None, chat("Hi"), chat("Hi")["messages"]])
def test_a_system_prompt_and_tools_from_files(run, body):
    out = run(body, "-m", "mistral-nemo", "--json", system="Be brief.", tools=MCP)[1]
    ping = {"type": "function", "function": {"name": "ping", "parameters": {}}}
    turns = [{"role": "system", "content": "Be brief."}, *(chat("Hi")["messages"] if body else [])]
    whole = request_tokens({"messages": turns, "tools": [ping, TIDE_TOOL]}, "mistral-nemo")
    assert json.loads(out)[0]["tokens"] == whole.tokens


def test_tools_alone_are_listed_largest_first(run):
    rows = run(None, "-m", LLAMA, tools=MCP)[1].splitlines()[1:3]
    assert [row.split()[-1] for row in rows] == ["tide_height", "ping"]
    status, _, error = run(None, tools=MCP)
    assert (status, "-m MODEL" in error) == (2, True)


def test_mcp_tools_keep_their_schemas(run, shared):
    reply = json.loads((shared / "cases" / "mcp-tools-list.json").read_text("utf-8"))
    listed = reply.get("result", reply)["tools"]
    functions = [
        {"name": t["name"], "description": t["description"], "parameters": t["inputSchema"]}
        for t in listed
    ]
    status, out, _ = run(None, "-m", "gpt-4o", "--json", "--max", "10000", tools=reply)
    expected = request_tokens({"messages": [], "functions": functions}, "gpt-4o")
    assert (status, json.loads(out)[0]["tokens"]) == (1, expected.tokens)


def test_the_report_cannot_drive_the_terminal(run):
    status, out, _ = run(chat("# \x1b[31mRed\nText"))
    assert (status, "\\x1b[31mRed" in out, "\x1b" in out) == (0, True, False)


def test_the_provider_is_asked_only_on_request(run, sent, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "good")
    body = chat("hello", "claude-sonnet-5")
    assert (run(body)[0], sent) == (0, [])
    status, out, error = run(body, "--ask-provider", "--json", "--max", "41")
    assert (status, json.loads(out)[0]["tokens"]) == (1, 42)
    assert "leaves this machine" in error


def test_tools_beside_a_prompt_are_listed_largest_first(run):
    out = run(None, "-m", LLAMA, system="Be brief.", tools=MCP)[1]
    assert [row.split()[-1] for row in out.splitlines()[1:4]] == ["tide_height", "ping", "system"]
    assert "assumed, as max_completion_tokens is not set" in out


def test_a_whole_batch_file_is_pointed_to_the_right_command(run):
    status, _, error = run(f"{HELLO}\n{HELLO}\n")
    assert (status, "tokenprism dataset" in error) == (2, True)


def test_a_providers_tool_does_not_let_geminis_other_tools_pass_the_budget(run):
    need("gemini-3-flash-preview")
    options = ("-m", "gemini-3-flash-preview", "--max", "30", "--allow-uncounted")
    for tools in (MCP["tools"], [*MCP["tools"], {"googleSearch": {}}]):
        assert run(None, *options, tools=tools)[0] == 1
