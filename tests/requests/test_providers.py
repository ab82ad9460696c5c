import sys

import pytest

from tests.requests.samples import TIDE, TIDE_SCHEMA, TIDE_TOOL, chat, png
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


def test_a_chat_body_is_converted_and_not_exact(sent):
    url = f"data:image/png;base64,{png(2, 2)}"
    body = chat([{"type": "image_url", "image_url": {"url": url}}], tools=[TIDE_TOOL])
    assert not ask_provider(read_request(body), "good").exact
    assert sent[0][1]["tools"] == [{"type": "function", **TIDE, "parameters": TIDE_SCHEMA}]
    image = {"type": "input_image", "image_url": url, "detail": "auto"}
    assert sent[0][1]["input"] == [{"role": "user", "content": [image]}]


@both
@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("bad", "did not accept the API key"),
        ("busy", "rate or spending limit"),
        ("slow", "did not answer within 0.2 seconds"),
        ("wrong-model", "refused the request: No model"),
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
