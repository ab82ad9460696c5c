import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.requests.samples import LLAMA, TIDE, TIDE_SCHEMA, TIDE_TOOL, chat, png
from tokenprism import TokenprismError, request_tokens
from tokenprism.requests import RequestError, read_request
from tokenprism.requests.json_fields import parse_json
from tokenprism.requests.provider_bodies import anthropic_body, responses_body
from tokenprism.requests.request import Api, Image


def image(url):
    return chat([{"type": "image_url", "image_url": {"url": url}}])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('{\n  "a": 1,\n}', "line 3, column 1: the comma"),
        ("[1, ]", "line 1, column 5: the comma"),
        ("{'a': 1}", "line 1, column 2: JSON needs straight double quotes"),
        ('{"a": 1}\n{"a": 2}', "line 2, column 1: more follows"),
        ('{"a": 1, "a": 2}', "'a' appears twice"),
        ("[" * 100_000, "nested"),
        ("1" * 5000, "too many digits"),
        (" ", "empty"),
    ],
    ids=range(8),
)
def test_bad_json_says_where(source, message):
    with pytest.raises(RequestError, match=message):
        parse_json(source)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (chat(5), "messages[0].content should be text or a list of parts, not a number"),
        (chat([{"type": "text"}]), "messages[0].content[0].text is missing"),
        (chat("", messages=[{"role": "usr", "content": ""}]), "messages[0].role should be one of"),
        (chat("", tools=[{"function": {}}]), "tools[0].function.name is missing"),
        (chat("", Tools=[]), 'Tools should be spelt "tools"'),
        (chat("", max_tokens="9"), "max_tokens should be a whole number"),
        (chat("", best_of=2), "best_of belongs to the legacy Completions endpoint"),
        ({"model": "gpt-5", "input": "", "n": 2}, "n is not a parameter of OpenAI Responses"),
        (image("data:image/png;base64,!"), "content[0].image_url.url is not valid base64"),
        (image("data:image/png;base64,AAAA"), "image_url.url is not a readable image"),
        (
            chat([{"type": "file", "file": {"filename": "a.pdf", "file_data": "AAAA"}}]),
            "file.file_data is not a readable PDF",
        ),
        ({"messages": []}, "names no model"),
        ({"model": "gpt-5"}, "not a request"),
        (chat("", extra=json.loads("[" * 200 + "]" * 200)), "nested more than 100"),
    ],
)
def test_a_wrong_field_is_named(body, message):
    with pytest.raises(RequestError) as raised:
        request_tokens(body)
    assert message in str(raised.value)


def test_json_copied_with_its_markdown_fence():
    assert parse_json('```json\r\n{"a": "```"}\r\n```\r\n') == {"a": "```"}


HI = [{"role": "user", "content": "Hi"}]
GEMINI = {"contents": [{"role": "user", "parts": [{"text": "Hi"}]}]}
CLAUDE = "claude-opus-4-8"


def at(value, path):
    for step in path:
        value = value[step]
    return value


@pytest.mark.parametrize(
    ("body", "api"),
    [
        (chat("Hi", tool_choice="any", random_seed=1), Api.CHAT),
        (chat("Hi", CLAUDE), Api.ANTHROPIC),
        (chat("", CLAUDE, messages=[*HI, {"role": "system", "content": "Hi"}]), Api.ANTHROPIC),
        (chat("", CLAUDE, messages=[*HI, {"role": "system", "output_config": {}}]), Api.ANTHROPIC),
        (chat("Hi", CLAUDE, tools=[TIDE_TOOL]), Api.CHAT),
        (chat("Hi", options={"num_predict": -1}), Api.OLLAMA),
        ({"model": LLAMA, "prompt": "Hi", "system": "Hi"}, Api.OLLAMA),
        ({"model": "llama3.3:70b", "prompt": "Hi"}, Api.OLLAMA),
        ({"model": "llama3.2", "prompt": "Hi"}, Api.OLLAMA),
        (chat("Hi", "llama3.1:8b"), Api.OLLAMA),
        (chat("Hi", "llama3.1:8b", n=2), Api.CHAT),
        ({"model": LLAMA, "prompt": "Hi"}, Api.COMPLETIONS),
        ({"model": LLAMA, "prompt": "Hi", "raw": True}, Api.COMPLETIONS),
        ({"model": "gpt-5", "input": [{"id": "msg_1"}, *HI]}, Api.RESPONSES),
        ({"model": "text-embedding-3-small", "input": "Hi"}, Api.EMBEDDINGS),
        ({"model": "someone/embedder", "input": ["Hi", "Hi"]}, Api.EMBEDDINGS),
        (GEMINI, Api.GEMINI),
        (GEMINI["contents"], Api.GEMINI),
        ({"contents": "Hi", "config": {"system_instruction": "Hi"}}, Api.GEMINI),
        (HI, Api.CHAT),
        ({"custom_id": "1", "method": "POST", "url": "/v1/x", "body": chat("Hi")}, Api.CHAT),
        ({"custom_id": "1", "params": chat("Hi", CLAUDE)}, Api.ANTHROPIC),
        ({"key": "1", "request": GEMINI}, Api.GEMINI),
    ],
)
def test_the_api_is_found_and_each_path_leads_to_its_text(body, api):
    request = read_request(body, fallback_model=LLAMA)
    assert request.api is api
    assert {at(body, block.path) for label, block in request.texts() if "tool" not in label} == {
        "Hi"
    }
    assert not request.uncounted


@pytest.mark.parametrize(
    "tools",
    [
        [TIDE_TOOL],
        [{"type": "function", **TIDE, "parameters": TIDE_SCHEMA}],
        [{**TIDE, "input_schema": TIDE_SCHEMA}],
        [{"functionDeclarations": [{**TIDE, "parametersJsonSchema": TIDE_SCHEMA}]}],
        {"tools": [{**TIDE, "inputSchema": TIDE_SCHEMA, "annotations": {"readOnlyHint": True}}]},
        {"jsonrpc": "2.0", "id": 1, "result": {"tools": [{**TIDE, "inputSchema": TIDE_SCHEMA}]}},
    ],
)
def test_a_tool_is_the_same_in_every_shape(tools):
    request = read_request(tools, LLAMA)
    [tool] = request.tools
    assert (tool.name, tool.schema, request.uncounted) == (TIDE["name"], TIDE_SCHEMA, ())
    assert at(tools, tool.description_path) == TIDE["description"]
    assert at(tools, tool.schema_path) == TIDE_SCHEMA


def test_gemini_reads_the_same_in_either_case():
    def body(system, call, result, inline, kind, config, most):
        turns = [
            {"role": "user", "parts": [{inline: {kind: "image/png", "data": png(4, 2)}}]},
            {"role": "model", "parts": [{call: {"name": "f", "args": {"port_name": 1}}}]},
            {"role": "user", "parts": [{result: {"name": "f", "response": {"isHigh": 1}}}]},
        ]
        return {system: {"parts": [{"text": "Hi"}]}, "contents": turns, config: {most: 7}}

    camel = "systemInstruction functionCall functionResponse inlineData mimeType generationConfig"
    snake = "system_instruction function_call function_response inline_data mime_type"
    for keys in (f"{camel} maxOutputTokens", f"{snake} generation_config max_output_tokens"):
        request = read_request(body(*keys.split()), "gemini-2.5-flash")
        system, user, call, result = request.messages
        assert (system.text, user.blocks[0].width, request.max_output) == ("Hi", 4, 7)
        assert call.calls[0].arguments == '{"port_name":1}'
        assert (result.tool_name, result.text, request.uncounted) == ("f", '{"isHigh":1}', ())


def test_an_empty_batch_to_embed_is_no_chat():
    assert read_request({"model": "text-embedding-3-small", "input": []}).api is Api.EMBEDDINGS


def test_ollamas_images_are_read():
    [message] = read_request(chat("", messages=[{**HI[0], "images": [png(4, 2)]}])).messages
    assert [(each.width, each.height) for each in message.blocks if isinstance(each, Image)] == [
        (4, 2)
    ]


def with_part(part, **fields):
    return chat([part], **fields)


@pytest.mark.parametrize(
    ("body", "where"),
    [
        (chat("Hi", novel="words"), "novel"),
        (chat("Hi", safe_prompt=True), "safe_prompt"),
        (chat("Hi", web_search_options={}), "web_search_options"),
        (chat("", messages=[{**HI[0], "novel": "words"}]), "messages[0].novel"),
        (
            chat("", messages=[{**HI[0], "reasoning_content": "Hm"}]),
            "messages[0].reasoning_content",
        ),
        (with_part({"type": "text", "text": "", "novel": 1}), "messages[0].content[0].novel"),
        (with_part({"type": "novel"}), "messages[0].content[0]"),
        (image("https://example.invalid/a.png"), "messages[0].content[0]"),
        (with_part({"type": "file", "file": {"file_id": "f"}}), "messages[0].content[0]"),
        (chat("Hi", tools=[{**TIDE, "novel": "words"}]), "tools[0].novel"),
        (chat("Hi", tools=[{"type": "web_search"}]), "tools[0]"),
        (chat("Hi", thread={"type": "continue"}), "thread"),
        (chat("Hi", container={"skills": [{"skill_id": "xlsx"}]}), "container"),
        (chat("Hi", mcp_servers=[{"name": "a"}]), "mcp_servers"),
        ({"input": "Hi", "reasoning": {"mode": "pro"}}, "reasoning.mode"),
        ({"input": "Hi", "previous_response_id": "r"}, "previous_response_id"),
        ({"input": "Hi", "context_management": [{"type": "compaction"}]}, "context_management"),
        ({"input": [{"id": "msg_1"}]}, "input[0]"),
        ({"input": [{"type": "reasoning", "id": "rs_1"}]}, "input[0]"),
        (GEMINI | {"cachedContent": "c"}, "cachedContent"),
        (GEMINI | {"tools": [{"googleSearch": {}}]}, "tools[0].googleSearch"),
        (
            {"contents": [{"parts": [{"fileData": {"fileUri": "x"}}]}]},
            "contents[0].parts[0].fileData",
        ),
        ({"prompt": "Hi", "context": [1, 2]}, "context"),
    ],
)
def test_what_cannot_be_counted_makes_a_lower_bound(body, where):
    count = request_tokens(body, LLAMA)
    assert ([each.where for each in count.uncounted], count.at_least) == ([where], True)


WORDS = """type text content role user tool assistant image_url url source data file function name
    parameters properties items enum anyOf $ref $defs required object array tool_result tool_use
    input parts args response custom tools namespace document function_call schema format"""
words = st.sampled_from(WORDS.split())
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words | st.just("\ud83e"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=4),
    max_leaves=8,
)
CALL = {"id": "1", "function": {"name": "f", "arguments": "{}"}}
WHOLE = image(f"data:image/png;base64,{png(2, 2)}") | {
    "tools": [TIDE_TOOL],
    "tool_choice": {"function": {"name": "f"}},
    "response_format": {"json_schema": {"schema": {}}},
    "n": 1,
}
WHOLE["messages"] += [
    {"role": "assistant", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "1", "content": "ok"},
]


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


USE = {"type": "tool_use", "id": "1", "name": "f", "input": {"port": "Hull"}}
RESULT = {"type": "tool_result", "tool_use_id": "1", "content": [{"type": "text", "text": "ok"}]}
DOCUMENT = {"type": "document", "title": "T", "source": {"type": "text", "data": "Words"}}
BODIES = [
    WHOLE,
    {
        "system": "Hi",
        "tools": [{**TIDE, "input_schema": TIDE_SCHEMA}],
        "output_config": {"format": {"schema": TIDE_SCHEMA}},
        "messages": [
            {"role": "assistant", "content": [USE]},
            {"role": "user", "content": [RESULT, DOCUMENT]},
        ],
    },
    {
        "input": [*HI, {"type": "function_call", "call_id": "1", "name": "f", "arguments": "{}"}],
        "tools": [{"type": "namespace", "name": "n", "tools": [TIDE_TOOL]}],
        "text": {"format": {"name": "a", "schema": TIDE_SCHEMA}},
    },
    {
        "contents": [
            {"role": "model", "parts": [{"functionCall": {"name": "f", "args": {"a": [1]}}}]},
            {"parts": [{"functionResponse": {"name": "f", "response": {"a": "b"}}}]},
        ],
        "tools": [{"functionDeclarations": [{**TIDE, "parameters": TIDE_SCHEMA}]}],
        "generationConfig": {"thinkingConfig": {"thinkingBudget": 1}},
    },
]


@settings(max_examples=4 * settings().max_examples)
@given(st.sampled_from(BODIES), st.integers(0, 999), junk)
def test_any_value_anywhere_gives_a_count_or_our_own_error(counters, whole, place, value):
    body = json.loads(json.dumps(whole))
    places = list(slots(body))
    holder, key = places[place % len(places)]
    holder[key] = value
    try:
        request = read_request(body, "gpt-4o")
    except TokenprismError:
        return
    for counter in counters:
        count = counter.count(request)
        assert count.tokens == sum(part.tokens for part in count.parts) >= 0
    for convert in (responses_body, anthropic_body):
        with contextlib.suppress(TokenprismError):
            assert convert(request)[0]["model"] == "gpt-4o"


def test_an_sdks_own_objects_count_as_the_json_that_it_sends():
    openai = pytest.importorskip("openai")
    answer = {"role": "assistant", "content": "Hello"}
    message = openai.types.chat.ChatCompletionMessage(**answer)
    given = chat("", messages=(*HI, message, *HI), tools=openai.omit, stop=openai.NOT_GIVEN)
    assert request_tokens(given).figure == request_tokens([*HI, answer, *HI], LLAMA).figure
    with pytest.raises(RequestError, match="ChatCompletionMessage holds something that is not"):
        request_tokens([message.model_copy(update={"novel": print})], LLAMA)
