import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.requests.samples import TIDE_TOOL, chat, png
from tokenprism import TokenprismError, request_tokens
from tokenprism.prompts.draft import Draft
from tokenprism.prompts.usage import explain_usage
from tokenprism.requests import RequestError
from tokenprism.requests.json_fields import parse_json
from tokenprism.requests.provider_bodies import anthropic_body, responses_body


def image(url):
    return chat([{"type": "image_url", "image_url": {"url": url}}])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('{\n  "a": 1,\n}', "line 3, column 1: the comma"),
        ("{'a': 1}", "line 1, column 2: JSON needs straight double quotes"),
        ('{"a": 1}\n{"a": 2}', "line 2, column 1: more follows"),
        ('{"a": 1, "a": 2}', "'a' appears twice"),
        ("[" * 100_000, "nested"),
        ("1" * 5000, "too many digits"),
        (" ", "empty"),
    ],
    ids=range(7),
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


def test_an_edit_leaves_the_rest_of_the_json_as_typed():
    source = '{ "top_p":1.50, "user":"a  b",\r\n\t"messages":[{"content":"a  b","role":"user"}]}'
    edited = Draft(source, is_json=True).with_texts({("messages", 0, "content"): 'é "c"'})
    assert edited.source == source.replace('"content":"a  b"', '"content":"é \\"c\\""')


WORDS = """type text content role user tool assistant image_url url source data file function name
    parameters properties items enum anyOf $ref $defs required object array tool_result tool_use
    input usage input_tokens prompt_tokens document function_call schema format"""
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
    "usage": {"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 1}},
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


@settings(max_examples=4 * settings().max_examples)
@given(st.integers(0, len(list(slots(WHOLE))) - 1), junk)
def test_any_value_anywhere_gives_a_count_or_our_own_error(place, value):
    body = json.loads(json.dumps(WHOLE))
    holder, key = list(slots(body))[place]
    holder[key] = value
    with contextlib.suppress(TokenprismError):
        assert all(line.tokens > 0 for line in explain_usage(body).bill.lines)
    with contextlib.suppress(TokenprismError):
        count = request_tokens(body, "gpt-4o")
        assert count.tokens > 0
        assert responses_body(count.request)["model"] == anthropic_body(count.request)["model"]
