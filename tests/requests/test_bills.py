"""Against what the APIs reported, and the figures that their makers publish."""

import json
import runpy

import pytest

from tests.conftest import ROOT, need, needs_ctok
from tests.requests.samples import TIDE, TIDE_SCHEMA, chat, parts
from tokenprism import request_tokens
from tokenprism.requests import read_request

# More than 2 tokens from what the API reported, and by how much.
KNOWN_MISSES = {"token-suite-inner-object-with-enum": -7}
# The lines of the studied recordings that are missed; docs/requests.md says why.
MISSED_RECORDINGS = {149, 182, 236, 237, 271, 360, 375, 634, 635}


def test_chat_requests_that_openai_counted(shared):
    cases = json.loads((shared / "cases" / "chat-cases.json").read_text("utf-8"))["cases"]
    misses = {}
    # The others are among the recordings, where some are held back.
    for case in (case for case in cases if "pydantic" not in case["source"]):
        body = {k: v for k, v in case.items() if k not in ("id", "source", "prompt_tokens")}
        count = request_tokens(body)
        assert not count.exact
        assert min(part.tokens for part in count.parts) >= 0
        if abs(error := count.tokens - case["prompt_tokens"]) > 2:
            misses[case["id"]] = error
    assert misses == KNOWN_MISSES


def test_what_users_of_other_tools_reported(shared):
    need("smollm2")
    cases = json.loads((shared / "cases" / "user-reports.json").read_text("utf-8"))
    reports = {case["kind"]: case for case in cases}
    case = reports["chat overhead missing from count"]
    assert request_tokens(chat(case["input"], "gpt-4")).tokens == case["extra"]["chat_estimate"]
    case = reports["tool definitions not counted"]
    assert abs(request_tokens(json.loads(case["input"])).tokens - case["count"]) <= 1
    case = reports["chat template counted wrongly"]
    count = request_tokens(json.loads(case["input"]), "smollm2")
    assert (count.tokens, count.rendered) == (case["count"], case["extra"]["rendered"])


@needs_ctok
def test_recorded_requests(shared):
    need("gemini-2.5-flash")
    script = runpy.run_path(str(ROOT / "scripts" / "request_scores.py"))
    records = script["read_records"](shared / "cases" / "recorded-requests.jsonl.xz")
    studied = {n: each for n, each in enumerate(records, 1) if not script["is_held_back"](each)}
    assert {n for n, each in studied.items() if not script["is_right"](each)} == MISSED_RECORDINGS


@pytest.mark.parametrize(("key", "tokens"), [("responseJsonSchema", 0), ("responseSchema", 6)])
def test_gemini_bills_only_the_strings_of_its_own_kind_of_schema(counters, key, tokens):
    [counter] = (each for each in counters if each.model.name == "gemini-2.5-flash")
    body = {"contents": "Hi", "generationConfig": {key: TIDE_SCHEMA}}
    # "object", "port" twice, "string" and "Port name"
    assert parts(counter.count(read_request(body, counter.model)), "schema")[0].tokens == tokens


@pytest.mark.parametrize(
    ("model", "free", "forced"),
    [
        ("claude-sonnet-4-0", 313, 315),
        ("claude-haiku-4-5", 496, 588),
        ("claude-sonnet-4-5", 496, 588),
        ("claude-opus-4-5", 496, 588),
        ("claude-opus-4-6", 497, 589),
        ("claude-opus-4-7", 675, 804),
        ("claude-opus-4-8", 290, 410),
        ("claude-sonnet-5", 354, 474),
    ],
)
def test_anthropics_published_tool_prompts(model, free, forced):
    def instructions(choice):
        tools = [{**TIDE, "input_schema": TIDE_SCHEMA}]
        count = request_tokens(chat("Hi", model, tools=tools, tool_choice={"type": choice}))
        return next(part.tokens for part in count.parts if "tool instructions" in part.label)

    assert [instructions(each) for each in ("auto", "none", "any")] == [free, free, forced]


@needs_ctok
@pytest.mark.parametrize(
    ("model", "version"),
    [("claude-haiku-4-5", "3.0"), ("claude-opus-4-7", "4.7"), ("claude-sonnet-5", "4.8")],
)
def test_one_message_to_claude_is_ctoks_count(model, version):
    import ctok

    text = "ज्वार ऊँचा है। The ferry leaves at nine."
    count = request_tokens(chat(text, model))
    assert (count.tokens, count.exact) == (ctok.token_count(text, version), False)


GEMINI_TOOLS = {
    "contents": "Hi",
    "tools": [{"functionDeclarations": [{**TIDE, "parametersJsonSchema": TIDE_SCHEMA}]}],
}


@pytest.mark.parametrize("model", ["gemini-2.5-flash", "gemini-3-flash-preview"])
@pytest.mark.parametrize(
    ("route", "fields", "as_on_vertex"),
    [
        ("", {}, False),
        ("vertex_ai/", {}, True),
        ("projects/p/locations/global/publishers/google/models/", {}, True),
        ("", {"generationConfig": {"audioTimestamp": True}}, True),
        ("", {"cachedContent": "c"}, True),  # a lower bound, with the host not known
        ("gemini/", {"cachedContent": "c"}, False),
        ("", {"cachedContent": "c", "store": False}, False),
    ],
)
def test_vertex_bills_only_the_strings(counters, model, route, fields, as_on_vertex):
    [counter] = (each for each in counters if each.model.name == model)
    count = counter.count(read_request(GEMINI_TOOLS | fields, route + model))
    strings = sum(map(counter.tokenizer.count, ["Hi", *TIDE.values()]))
    assert count.tokens == strings if as_on_vertex else count.tokens > strings + 10


def tool_uses(number, **edit):
    turns = [{"role": "user", "content": "Hi"}]
    for at in range(number):
        use = {"type": "tool_use", "id": f"t{at}", "name": "tide", "input": {"port": "Hull"}}
        result = {"type": "tool_result", "tool_use_id": f"t{at}", "content": "High at noon. " * 50}
        turns += [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]
    edits = [{"type": "clear_tool_uses_20250919", **edit}]
    return chat("", "claude-sonnet-5", messages=turns, context_management={"edits": edits})


SOON = {"type": "input_tokens", "value": 500}


@pytest.mark.parametrize(
    ("edit", "cleared"),
    [
        ({}, []),
        ({"trigger": SOON}, [2, 4]),
        ({"trigger": SOON, "keep": {"type": "tool_uses", "value": 0}}, [2, 4, 6, 8, 10]),
        ({"trigger": SOON, "keep": {"type": "tool_uses", "value": 9}}, []),
        ({"trigger": SOON, "clear_tool_inputs": True}, [1, 2, 3, 4]),
        ({"trigger": SOON, "exclude_tools": ["tide"]}, []),
        ({"trigger": {"type": "tool_uses", "value": 4}}, [2, 4]),
        ({"trigger": {"type": "tool_uses", "value": 6}}, []),
    ],
)
def test_a_lower_bound_leaves_out_the_tool_uses_that_anthropic_clears(edit, cleared):
    count = request_tokens(tool_uses(5, **edit))
    assert [part.message for part in count.parts if not part.tokens] == cleared
    assert (count.at_least, count.tokens) == (True, sum(part.tokens for part in count.parts))


def test_what_a_later_turn_supersedes_is_not_billed():
    def tokens(*turns):
        return request_tokens(chat("", "claude-opus-5", messages=turns, system="Hi")).tokens

    asked, long = {"role": "user", "content": "Hi"}, "High at noon. " * 50
    reminder = {"role": "system", "content": long, "clear_at": "next_user_message"}
    summary = {"role": "assistant", "content": [{"type": "compaction", "content": "Tides"}]}
    failed = {"role": "assistant", "content": [{"type": "compaction", "content": None}]}
    assert tokens(asked, reminder, {"role": "assistant", "content": "Hi"}, asked) < 50
    assert tokens({"role": "user", "content": long}, summary, asked) < 50
    assert tokens(asked, reminder) > 150
    assert tokens({"role": "user", "content": long}, failed, asked) > 150
