import json
from pathlib import Path

import pytest
import tiktoken
from hypothesis import given
from hypothesis import strategies as st

from tests.requests.samples import TIDE, TIDE_SCHEMA, TIDE_TOOL, chat, counted, pdf, png
from tests.stand_ins import put_in_hub_cache
from tokenprism import TokenprismError, request_tokens
from tokenprism.requests.request import Api
from tokenprism.tokenizers.hub import hub_file

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def o200k(text):
    return len(tiktoken.get_encoding("o200k_base").encode(text, disallowed_special=()))


def parts(count, kind):
    return [part for part in count.parts if part.kind == kind]


@pytest.fixture(scope="module")
def reports(shared):
    cases = json.loads((shared / "cases" / "user-reports.json").read_text())
    return {case["kind"]: case for case in cases}


def test_requests_that_the_api_counted(shared):
    cases = json.loads((shared / "cases" / "chat-cases.json").read_text())["cases"]
    misses = {}
    for case in cases:
        body = {k: v for k, v in case.items() if k not in ("id", "source", "prompt_tokens", "api")}
        if case.get("api") == "responses":
            body["input"] = body.pop("messages")
        count = request_tokens(body)
        assert not count.exact
        assert min(part.tokens for part in count.parts) >= 0
        if abs(error := count.tokens - case["prompt_tokens"]) > 2:
            misses[case["id"]] = error
    assert len(misses) <= 0.05 * len(cases), misses


def test_chat_overhead_is_itemised(reports):
    case = reports["chat overhead missing from count"]
    count = request_tokens(chat(case["input"], "gpt-4"))
    assert count.tokens == case["extra"]["chat_estimate"]
    assert [(part.kind, part.tokens) for part in count.parts] == [("message", 6), ("framing", 7)]
    alone, _ = counted(case["input"], "gpt-4")
    assert (alone.tokens, alone.exact) == (case["count"], True)


def test_tools_are_counted(reports):
    case = reports["tool definitions not counted"]
    count = request_tokens(json.loads(case["input"]))
    assert abs(count.tokens - case["count"]) <= 1
    assert parts(count, "tool")[0].text in case["extra"]["rendered_tools"]


def test_an_image_counts_by_its_pixels_in_every_api(reports):
    url, expected = f"data:image/png;base64,{png()}", reports["base64 image counted as text"]
    source = {"type": "base64", "media_type": "image/png", "data": png()}
    bodies = [
        chat([{"type": "image_url", "image_url": {"url": url, "detail": "high"}}]),
        {
            "model": "gpt-4o",
            "input": [{"role": "user", "content": [{"type": "input_image", "image_url": url}]}],
        },
        chat([{"type": "image", "source": source}]),
    ]
    for body in bodies:
        assert [part.tokens for part in parts(request_tokens(body), "image")] == [expected["count"]]
    as_text, _ = counted(url)
    assert as_text.tokens == o200k(url)
    assert "counted as text" in as_text.notes[0]


def test_a_pdf_counts_by_its_text_and_pages():
    file = {"filename": "a.pdf", "file_data": f"data:application/pdf;base64,{pdf('High', 'Low')}"}
    count = request_tokens(chat([{"type": "file", "file": file}]))
    # A letter page at 100 dpi takes four tiles: 85 + 4 * 170.
    assert [part.tokens for part in parts(count, "file")] == [o200k("High\nLow"), 2 * 765]
    assert "PDF" in count.reason


def test_what_cannot_be_seen_is_listed():
    content = [
        {"type": "input_image", "image_url": "https://example.invalid/a.png"},
        {"type": "input_file", "file_id": "file-1"},
    ]
    count = request_tokens(
        {
            "model": "gpt-5",
            "previous_response_id": "resp_1",
            "tools": [{"type": "web_search"}],
            "input": [{"role": "user", "content": content}, {"type": "reasoning", "id": "rs_1"}],
        }
    )
    assert {each.where for each in count.uncounted} == {
        *("previous_response_id", "tools[0]", "input[1]"),
        *("input[0].content[0]", "input[0].content[1]"),
    }
    assert count.total.startswith("at least")


def test_sections_add_up_and_skip_code():
    text = "Hello.\n# One\nText.\n```sh\n# not a heading\n```\n## Two 🦉\nMore."
    count, _ = counted(text)
    assert [part.label for part in count.parts] == ["(opening)", "One", "Two 🦉"]
    assert "".join(part.text for part in count.parts) == text
    assert count.tokens == o200k(text)


def test_an_anthropic_request():
    use = {"type": "tool_use", "id": "t1", "name": "tide_height", "input": {"port": "Hull"}}
    result = {"type": "tool_result", "tool_use_id": "t1", "content": "4.2 m"}
    count = request_tokens(
        {
            "model": "claude-sonnet-4-5",
            "system": [{"type": "text", "text": "Be brief."}],
            "tools": [{**TIDE, "input_schema": TIDE_SCHEMA}],
            "output_config": {"format": {"type": "json_schema", "schema": TIDE_SCHEMA}},
            "messages": [
                {"role": "assistant", "content": [use]},
                {"role": "user", "content": [result]},
            ],
        }
    )
    assert count.request.api is Api.ANTHROPIC
    assert [each.text for each in parts(count, "message")] == [
        "Be brief.",
        '{"port":"Hull"}',
        "4.2 m",
    ]
    assert len(parts(count, "tool")) == len(parts(count, "schema")) == 1
    assert count.by_proxy
    assert "o200k_base" in count.reason


def test_schema_references_are_written_out_once():
    node = {"type": "object", "properties": {"leaf": {"type": "string"}}}
    node["properties"] |= {side: {"$ref": "#/$defs/Node"} for side in ("left", "right")}
    schema = {"properties": {"tree": {"$ref": "#/$defs/Node"}}, "$defs": {"Node": node}}
    count = request_tokens(chat("", tools=[{"name": "plant", "parameters": schema}]))
    assert "tree?: {\n  leaf?: string,\n  left?: Node," in parts(count, "tool")[0].text


def test_an_open_model_goes_through_its_template(reports):
    case = reports["chat template counted wrongly"]
    count = request_tokens(json.loads(case["input"]), SMOL)
    assert (count.tokens, count.exact) == (case["count"], True)
    assert count.rendered == case["extra"]["rendered"]
    assert parts(count, "message")[0].tokens == 6
    with_tools = request_tokens(chat("Name one river in Peru.", SMOL, tools=[TIDE_TOOL]))
    assert with_tools.tokens == case["count"]
    assert "ignores tools" in with_tools.notes[0]


def test_a_template_that_shows_tools(tmp_path, monkeypatch):
    from huggingface_hub import constants
    from transformers import PreTrainedTokenizerFast

    source = (
        "{{ bos_token }}{% for tool in tools or [] %}{{ tool | tojson }}{% endfor %}"
        "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('No system') }}"
        "{% endif %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>{% endfor %}"
    )
    config = {"chat_template": source, "bos_token": "<|endoftext|>"}
    (tmp_path / "config").write_text(json.dumps(config))
    vocabulary = hub_file(SMOL, "tokenizer.json")
    files = {"tokenizer.json": vocabulary, "tokenizer_config.json": tmp_path / "config"}
    put_in_hub_cache(tmp_path, "test/tools", {n: Path(p).read_bytes() for n, p in files.items()})
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    body = chat("# Tide\nIs it high?", "test/tools", tools=[TIDE_TOOL, TIDE_TOOL])
    reference = PreTrainedTokenizerFast(tokenizer_file=str(vocabulary), **config)
    ids = reference.apply_chat_template(body["messages"], tools=body["tools"])["input_ids"]
    count = request_tokens(body)
    assert (count.tokens, count.exact, len(parts(count, "tool"))) == (len(ids), True, 2)
    with pytest.raises(TokenprismError, match="No system"):
        request_tokens([{"role": "system", "content": "Hi"}], "test/tools")


def test_a_model_name_is_never_a_path():
    with pytest.raises(TokenprismError, match="Unknown"):
        request_tokens(chat("Hi", str(hub_file(SMOL, "tokenizer.json"))))


@given(st.lists(st.sampled_from(["# A\n", "\n", "```\n", "word ", "🦉", "\ud83e", "## B"])))
def test_plain_text_is_always_exact(pieces):
    assert counted("".join(pieces))[0].tokens == o200k("".join(pieces))


WORDS = " word" * 200
DESCRIBED = {"properties": {"sku": {"type": "string", "description": WORDS}}}


@pytest.mark.parametrize("model", ["gpt-5.6-sol", "claude-haiku-4-5", "mistral-nemo"])
@pytest.mark.parametrize(
    "tool",
    [
        {"parameters": {"properties": {"lines": {"type": "array", "items": DESCRIBED}}}},
        {"parameters": {"$ref": "#/$defs/Line", "$defs": {"Line": DESCRIBED}}},
        {"parameters": {"anyOf": [DESCRIBED, TIDE_SCHEMA]}},
        {"input_schema": TIDE_SCHEMA, "input_examples": [{"port": WORDS}]},
        {"type": "custom", "format": {"type": "grammar", "syntax": "lark", "definition": WORDS}},
    ],
    ids=["nested", "root-ref", "root-union", "examples", "grammar"],
)
def test_words_anywhere_in_a_tool_are_counted_once(model, tool):
    [part] = parts(request_tokens(chat("Hi", model, tools=[{"name": "order", **tool}])), "tool")
    assert o200k(WORDS) < part.tokens < 2 * o200k(WORDS)


def test_earlier_reasoning_in_a_chat_message_is_listed():
    turn = {"role": "assistant", "content": "Yes.", "reasoning_content": "Let me see."}
    [missing] = request_tokens([turn], "gpt-5").uncounted
    assert missing.where == "[0].reasoning_content"
