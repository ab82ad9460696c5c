import sys

import pytest

from tests.requests.samples import TIDE, TIDE_SCHEMA, TIDE_TOOL, chat, png
from tests.requests.sdk_types import misfit
from tokenprism.requests.providers import ProviderError, ask_provider
from tokenprism.requests.reading import read_request

RESPONSES = {"model": "gpt-5", "input": "Hi", "instructions": "Be brief."}
CLAUDE = chat("Hi", "claude-sonnet-5", system="Be brief.")
both = pytest.mark.parametrize("body", [RESPONSES, CLAUDE], ids=["openai", "anthropic"])


@pytest.mark.parametrize(
    ("body", "path", "exact"),
    [(RESPONSES, "/v1/responses/input_tokens", True), (CLAUDE, "/v1/messages/count_tokens", False)],
)
def test_success(sent, body, path, exact):
    answer = ask_provider(read_request(body | {"temperature": 1, "stream": True}), "good")
    assert (answer.tokens, answer.exact) == (42, exact)
    assert [each[:2] for each in sent] == [(path, body)]


def sent_to_openai(sent, body):
    from openai.types.responses import InputTokenCountParams

    answer = ask_provider(read_request(body), "good")
    assert misfit(sent[-1][1], InputTokenCountParams) is None
    return answer, sent[-1][1]


def test_a_chat_body_is_converted_whole(sent):
    url = f"data:image/png;base64,{png(2, 2)}"
    grammar = {"syntax": "regex", "definition": "select .*"}
    custom = {"name": "sql", "format": {"type": "grammar", "grammar": grammar}}
    strict = {"type": "function", "function": {"name": "s", "parameters": {}, "strict": True}}
    shape = {"name": "a", "description": "An answer", "schema": TIDE_SCHEMA, "strict": True}
    allowed = {"mode": "required", "tools": [{"type": "function", "function": {"name": "s"}}]}
    body = chat(
        [{"type": "image_url", "image_url": {"url": url}}],
        "openai/gpt-5",
        tools=[TIDE_TOOL, strict, {"type": "custom", "custom": custom}],
        tool_choice={"type": "allowed_tools", "allowed_tools": allowed},
        response_format={"type": "json_schema", "json_schema": shape},
        reasoning_effort="low",
        verbosity="high",
        temperature=1,
    )
    call = {"id": "c", "type": "custom", "custom": {"name": "sql", "input": "select 1"}}
    body["messages"] += [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": "1"},
    ]
    answer, converted = sent_to_openai(sent, body)
    assert (answer.exact, answer.left_out) == (False, ())
    image = {"type": "input_image", "image_url": url, "detail": "auto"}
    assert converted == {
        "model": "gpt-5",
        "input": [
            {"role": "user", "content": [image]},
            {"type": "custom_tool_call", "call_id": "c", "name": "sql", "input": "select 1"},
            {"type": "custom_tool_call_output", "call_id": "c", "output": "1"},
        ],
        "tools": [
            {"type": "function", **TIDE, "parameters": TIDE_SCHEMA, "strict": False},
            {"type": "function", "name": "s", "parameters": {}, "strict": True},
            {"type": "custom", "name": "sql", "format": {"type": "grammar", **grammar}},
        ],
        "tool_choice": {
            "type": "allowed_tools",
            "mode": "required",
            "tools": [{"type": "function", "name": "s"}],
        },
        "text": {"format": {"type": "json_schema", **shape}, "verbosity": "high"},
        "reasoning": {"effort": "low"},
    }


def test_what_cannot_be_carried_over_is_said(sent):
    audio = {"type": "input_audio", "input_audio": {"data": "AAAA", "format": "wav"}}
    body = chat([{"type": "text", "text": "Hi"}, audio], "gpt-5")
    body["messages"][0]["name"] = "Ada"
    answer, _ = sent_to_openai(sent, body)
    assert answer.left_out == ("messages[0].name", "messages[0].content[1]")
    assert answer.figure.at_least
    assert "Not carried over: messages[0].name" in answer.reason


def test_the_check_of_types_finds_a_misfit():
    from openai.types.responses import InputTokenCountParams

    assert misfit({"temperature": 1}, InputTokenCountParams)
    assert misfit({"tools": [TIDE_TOOL]}, InputTokenCountParams)


def test_beta_fields_go_to_the_beta_endpoint(sent):
    from anthropic.types.beta import MessageCountTokensParams

    fields = {
        "mcp_servers": [{"type": "url", "name": "a", "url": "https://example.invalid"}],
        "context_management": {"edits": [{"type": "clear_tool_uses_20250919"}]},
    }
    body = CLAUDE | fields | {"model": "anthropic/claude-sonnet-5", "container": "container_1"}
    answer = ask_provider(read_request(body), "good")
    [(path, received, headers)] = sent
    assert (path, received) == ("/v1/messages/count_tokens", CLAUDE | fields)
    assert misfit(received, MessageCountTokensParams) is None
    assert "mcp-client-2025-04-04,context-management-2025-06-27" in headers
    assert answer.left_out == ("container",)


def test_a_chat_body_with_tools_is_converted_for_claude(sent):
    from anthropic.types import MessageCountTokensParams

    body = chat("Hi", "claude-sonnet-5", tools=[TIDE_TOOL], tool_choice="required")
    ask_provider(read_request(body), "good")
    assert misfit(sent[0][1], MessageCountTokensParams) is None
    assert sent[0][1]["tools"] == [{**TIDE, "input_schema": TIDE_SCHEMA}]
    assert sent[0][1]["tool_choice"] == {"type": "any"}


@both
@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("bad", "did not accept the API key"),
        ("busy", "rate or spending limit"),
        ("slow", "did not answer within 0.2 seconds"),
        ("wrong-model", "refused the request: No model"),
        ("down", r"has a fault of its own \(status 500\)"),
        ("portal", "not with a count"),
    ],
)
def test_failures(sent, body, key, message):
    with pytest.raises(ProviderError, match=message):
        ask_provider(read_request(body), key, timeout=0.2 if key == "slow" else 20)
    assert len(sent) <= 1


@both
def test_no_key_comes_from_the_environment(sent, body, monkeypatch):
    for name in "OPENAI", "ANTHROPIC":
        monkeypatch.setenv(f"{name}_API_KEY", "the-hosts-own")
        monkeypatch.setenv(f"{name}_CUSTOM_HEADERS", "Authorization: Bearer the-hosts-own")
    with pytest.raises(ProviderError, match="needs an API key"):
        ask_provider(read_request(body), " ")
    ask_provider(read_request(body), "good")
    [(_, _, headers)] = sent
    assert "the-hosts-own" not in headers


@pytest.mark.parametrize(
    "model", ["llama3", "gemini-3.8-flash", "gpt-oss-20b", "someone/gpt-4-ish"]
)
def test_other_makers_requests_are_not_sent(sent, model):
    with pytest.raises(ProviderError, match="neither"):
        ask_provider(read_request(chat("Hi", model)), "good")
    assert not sent


def test_a_missing_sdk_says_what_to_install(sent, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(ProviderError, match=r"tokenprism\[providers\]"):
        ask_provider(read_request(RESPONSES), "good")
