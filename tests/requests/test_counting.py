"""What holds for every framing."""

import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.requests.samples import (
    LLAMA,
    TIDE,
    TIDE_SCHEMA,
    TIDE_TOOL,
    chat,
    count_text,
    parts,
    pdf,
    png,
)
from tokenprism import TokenprismError, load, request_tokens
from tokenprism.models import find_model
from tokenprism.requests import RequestCounter, merge_body, read_request

PIECES = ["# A\n", "\n", "```\n", "word ", "🦉", "\ud83e", "## B", "<a>\n", "</a>\n", " ", "{}"]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
CALL = {"id": "abcdefghi", "function": {"name": "tide_height", "arguments": '{"port":"Hull"}'}}
TURNS = [
    *({"role": role, "content": "Some words."} for role in ("system", "user", "assistant")),
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "abcdefghi", "content": "4.2 m"},
]


@given(texts)
def test_plain_text_is_exact_and_its_sections_add_up(text):
    count = count_text(text)
    assert (count.tokens, count.exact) == (load("llama3").count(text), True)
    assert sum(part.tokens for part in count.parts) == count.tokens
    assert "".join(part.text for part in count.parts) == text.replace("\ud83e", "�")


@given(
    st.lists(st.sampled_from(TURNS), max_size=6),
    st.lists(st.tuples(st.integers(0, 99), texts), min_size=1, max_size=3),
    st.booleans(),
)
def test_a_recount_equals_a_fresh_count(counters, turns, edits, training):
    for counter in counters:
        body = {"messages": list(map(copy.deepcopy, turns)), "tools": [copy.deepcopy(TIDE_TOOL)]}
        count = counter.count(read_request(body, counter.model), training=training)
        paths = [block.path for _, block in count.request.texts()]
        for place, text in edits:
            holder, (*steps, key) = body, paths[place % len(paths)]
            for step in steps:
                holder = holder[step]
            holder[key] = text
            count = counter.recount(count, (*steps, key), text)
        fresh = RequestCounter(counter.model, counter.tokenizer)
        expected = fresh.count(read_request(body, counter.model), training=training)
        assert (count.figure, count.parts) == (expected.figure, expected.parts)
        assert count.tokens == sum(part.tokens for part in count.parts)


def test_a_recount_tokenizes_only_what_changed():
    asked, tokenizer = [], load("llama3")
    counter = RequestCounter(
        find_model(LLAMA), count_text=lambda text: asked.append(text) or tokenizer.count(text)
    )
    turns = [{"role": "user", "content": f"Turn {n}"} for n in range(50)]
    count = counter.count(read_request({"messages": turns, "tools": [TIDE_TOOL]}, LLAMA))
    asked.clear()
    counter.recount(count, ("messages", 7, "content"), "Other")
    assert asked == ["Other"]


def test_prepared_texts_are_not_counted_again():
    asked = []
    counter = RequestCounter(find_model(LLAMA), count_text=lambda text: asked.append(text) or 1)
    request = read_request(chat("The tide is high."))
    counter.prepare([request])
    assert counter.count(request).parts[0].tokens == 5
    assert "The tide is high." not in asked


WORDS = " word" * 200
DESCRIBED = {"type": "object", "properties": {"sku": {"type": "string", "description": WORDS}}}


@pytest.mark.parametrize(
    "tool",
    [
        {"parameters": {"properties": {"lines": {"type": "array", "items": DESCRIBED}}}},
        {"parameters": {"$ref": "#/$defs/Line", "$defs": {"Line": DESCRIBED}}},
        {"parameters": {"anyOf": [DESCRIBED, TIDE_SCHEMA]}},
        {"input_schema": TIDE_SCHEMA, "input_examples": [{"port": WORDS}]},
        {"type": "custom", "format": {"type": "grammar", "syntax": "lark", "definition": WORDS}},
        {"parameters": TIDE_SCHEMA, "output_schema": DESCRIBED},
        {"type": "namespace", "description": WORDS, "tools": [TIDE_TOOL]},
    ],
    ids=["nested", "root-ref", "root-union", "examples", "grammar", "output", "namespace"],
)
def test_words_anywhere_in_a_tool_are_counted_once(counters, tool):
    request = read_request(chat("Hi", tools=[{"name": "order", **tool}]))
    # These formats are known to leave some words out.
    others = ("gpt-4", "gpt-oss-20b", "gemini-2.0-flash")
    for counter in (each for each in counters if each.model.name not in others):
        count = counter.count(request)
        assert 200 < parts(count, "tool")[0].tokens < 400, counter.model
        assert not count.at_least


def test_a_schema_that_refers_to_itself_is_written_once():
    node = {"type": "object", "properties": {"leaf": {"type": "string"}}}
    node["properties"] |= {side: {"$ref": "#/$defs/Node"} for side in ("left", "right")}
    schema = {"properties": {"tree": {"$ref": "#/$defs/Node"}}, "$defs": {"Node": node}}
    request = read_request(chat("", tools=[{"name": "plant", "parameters": schema}]))
    count = RequestCounter(find_model("gpt-4o"), load("llama3")).count(request)
    assert "tree?: { leaf?: string, left?: Node, right?: Node }" in parts(count, "tool")[0].text


def test_a_deferred_tool_counts_once_a_search_has_found_it():
    tools = [{**TIDE, "input_schema": TIDE_SCHEMA, "defer_loading": True}]
    found = [{"type": "tool_reference", "tool_name": TIDE["name"]}]
    result = [{"type": "tool_result", "tool_use_id": "1", "content": found}]
    before, after = (
        request_tokens(chat(c, "claude-sonnet-5", tools=tools)) for c in ("Hi", result)
    )
    assert (parts(before, "tool")[0].tokens, before.at_least) == (0, True)
    assert parts(after, "tool")[0].tokens > 30


def test_a_documents_title_and_context_are_counted():
    source = {"type": "content", "content": [{"type": "text", "text": "Body"}]}
    document = {"type": "document", "title": "Title", "context": "Context", "source": source}
    count = request_tokens(chat([document], "claude-sonnet-5"))
    assert [part.text for part in parts(count, "message")] == ["Title", "Context", "Body"]


def test_an_image_counts_by_its_pixels_in_every_api():
    url, source = f"data:image/png;base64,{png()}", {"type": "base64", "data": png()}
    bodies = [
        chat([{"type": "image_url", "image_url": {"url": url, "detail": "high"}}]),
        {"input": [{"role": "user", "content": [{"type": "input_image", "image_url": url}]}]},
        chat([{"type": "image", "source": source}]),
        {"contents": [{"parts": [{"inlineData": {"mimeType": "image/png", "data": png()}}]}]},
        {"prompt": "", "images": [png()]},
    ]
    for body in bodies:
        count = request_tokens(body, "llama-4-scout")
        assert ([part.tokens for part in parts(count, "image")], count.exact) == ([147], False)
    assert "counted as text" in count_text(url).notes[0]


def test_a_pdf_counts_as_each_maker_bills_it(counters):
    file = {"filename": "a.pdf", "file_data": f"data:application/pdf;base64,{pdf('High', 'Low')}"}
    request = read_request(chat([{"type": "file", "file": file}]))
    counts = {counter.model.name: counter.count(request) for counter in counters}
    figures = {name: (parts(c, "file")[0].tokens, c.at_least) for name, c in counts.items()}
    assert figures["gpt-4o"] == (load("llama3").count("High\nLow"), True)
    assert figures["gemini-2.5-flash"] == (2 * 258, False)
    assert figures["gemini-3-flash-preview"] == (2 * 560, False)
    assert 2 * 1500 <= figures["claude-sonnet-4-5"][0] <= 2 * 3000


def test_token_ids_count_as_they_are():
    count = request_tokens({"model": LLAMA, "prompt": [[1, 2, 3], [4, 5]]})
    assert (count.tokens, count.longest_prompt, count.exact) == (5, 3, True)


@pytest.mark.parametrize(
    "body",
    [
        chat("Hi"),
        chat("Hi", system=[{"type": "text", "text": "Own."}]),
        {"input": "Hi", "instructions": "Own."},
        {"contents": "Hi", "config": {"system_instruction": "Own."}},
        {"custom_id": "1", "body": chat("Hi")},
    ],
)
def test_merging_keeps_the_bodys_api_and_all_that_it_had(body):
    body, model = copy.deepcopy(body), find_model(LLAMA)
    own, untouched = read_request(body, model), copy.deepcopy(body)
    tools = [{**TIDE, "inputSchema": TIDE_SCHEMA}, {"type": "web_search"}]
    merged = read_request(merge_body(body, "Added.", tools, model=model), model)
    assert (merged.api, body) == (own.api, untouched)
    assert [(tool.name, tool.schema) for tool in merged.tools] == [(TIDE["name"], TIDE_SCHEMA)]
    assert len(merged.uncounted) == 1
    said = "".join(message.text for message in merged.messages).replace("\n", "")
    assert said == "Added." + "".join(message.text for message in own.messages)


def test_a_model_name_is_never_a_path(tmp_path):
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(TokenprismError, match="Unknown"):
        request_tokens(chat("Hi", str(tmp_path / "tokenizer.json")))


def test_an_open_models_completion_is_not_exact_where_the_server_adds_tokens():
    count = request_tokens({"model": LLAMA, "prompt": "hello"})
    assert (count.tokens, count.exact) == (2, False)  # BOS and the word
    assert not request_tokens({"model": LLAMA, "prompt": [1], "suffix": "hello"}).exact
