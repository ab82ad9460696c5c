import contextlib
import json

import pytest
from genai_prices import Usage, calc_price, extract_usage
from hypothesis import given
from hypothesis import strategies as st

from tokenprism import TokenprismError
from tokenprism.figure import Certainty
from tokenprism.prompts.usage import explain_usage


def listed(model, provider=None, context=None, **usage):
    price = calc_price(Usage(**usage), model, provider_id=provider, price_context=context)
    return pytest.approx(float(price.total_price))


def bill(model, extra=None, **usage):
    return explain_usage({"model": model, "usage": usage, **(extra or {})}).bill


def modality(name, tokens):
    return [{"modality": name, "tokenCount": tokens}]


# Each comes to 2,500 tokens.
# fmt: off
USAGES = [
    ("openai", "chat", "gpt-5", {
        "prompt_tokens": 2000, "completion_tokens": 500, "total_tokens": 2500,
        "prompt_tokens_details": {"cached_tokens": 1024, "audio_tokens": 0},
        "completion_tokens_details": {"reasoning_tokens": 300}}),
    ("openai", "chat", "gpt-audio", {
        "prompt_tokens": 2000, "completion_tokens": 500,
        "prompt_tokens_details": {"audio_tokens": 1500},
        "completion_tokens_details": {"audio_tokens": 450}}),
    ("openai", "responses", "gpt-5.6-sol", {
        "input_tokens": 2000, "output_tokens": 500,
        "input_tokens_details": {"cached_tokens": 1024, "cache_write_tokens": 500},
        "output_tokens_details": {"reasoning_tokens": 300}}),
    ("openai", "realtime", "gpt-realtime", {
        "input_tokens": 2000, "output_tokens": 500, "total_tokens": 2500,
        "input_token_details": {"text_tokens": 500, "audio_tokens": 1500, "cached_tokens": 640,
                                "cached_tokens_details": {"text_tokens": 128, "audio_tokens": 512}},
        "output_token_details": {"text_tokens": 50, "audio_tokens": 450}}),
    ("openai", "images", "gpt-image-1.5", {
        "input_tokens": 500, "output_tokens": 2000,
        "input_tokens_details": {"text_tokens": 100, "image_tokens": 400},
        "output_tokens_details": {"text_tokens": 0, "image_tokens": 2000}}),
    ("anthropic", "default", "claude-sonnet-4-5", {
        "input_tokens": 76, "cache_read_input_tokens": 1024, "cache_creation_input_tokens": 900,
        "cache_creation": {"ephemeral_5m_input_tokens": 400, "ephemeral_1h_input_tokens": 500},
        "output_tokens": 500, "service_tier": "standard", "inference_geo": "not_available",
        "server_tool_use": {"web_search_requests": 3, "web_fetch_requests": 2}}),
    ("aws", "default", "us.anthropic.claude-sonnet-4-5-20250929-v1:0", {
        "inputTokens": 976, "cacheReadInputTokens": 1024, "outputTokens": 500,
        "totalTokens": 2500}),
    ("google", "default", "gemini-3.5-flash", {
        "promptTokenCount": 2000, "cachedContentTokenCount": 1024, "candidatesTokenCount": 200,
        "thoughtsTokenCount": 300, "totalTokenCount": 2500, "trafficType": "ON_DEMAND"}),
    ("google", "default", "gemini-2.5-flash-image", {
        "promptTokenCount": 1210, "candidatesTokenCount": 1290,
        "candidatesTokensDetails": modality("IMAGE", 1290)}),
    ("google", "default", "gemini-2.5-flash", {
        "promptTokenCount": 2400, "candidatesTokenCount": 100,
        "promptTokensDetails": modality("AUDIO", 2300)}),
    ("x-ai", "chat", "grok-3-mini", {
        "prompt_tokens": 2000, "completion_tokens": 300, "total_tokens": 2500,
        "completion_tokens_details": {"reasoning_tokens": 200}}),
]
# fmt: on


@pytest.mark.parametrize(("provider", "flavor", "model", "usage"), USAGES)
def test_usage_is_counted_once_and_priced_as_genai_prices_does(provider, flavor, model, usage):
    body = {"model": model, "modelVersion": model, "usage": usage, "usageMetadata": usage}
    body["response"] = {"usage": usage}
    reference = extract_usage(body, provider_id=provider, api_flavor=flavor).calc_price()
    for explained in (
        explain_usage({"model": model, "usage": usage}, "gpt-4"),
        explain_usage({"type": "response.done", "response": {"model": model, "usage": usage}}),
        explain_usage(usage, model),
        explain_usage(f'  "usage": {json.dumps(usage, indent=2)},\n', model),
    ):
        found = explained.bill
        assert (sum(line.tokens for line in found.lines), found.notes) == (2500, ())
        assert found.per_call == pytest.approx(float(reference.total_price))
        assert found.per_call == pytest.approx(sum(line.dollars for line in found.lines))


def test_geminis_sdk_writes_snake_case_and_nulls():
    usage = {"prompt_token_count": 900, "thoughts_token_count": 50, "cache_tokens_details": None}
    usage["prompt_tokens_details"] = [{"modality": "AUDIO", "token_count": 800}]
    found = explain_usage({"model_version": "gemini-2.5-flash", "usage_metadata": usage}).bill
    expected = {"input_tokens": 900, "input_audio_tokens": 800, "output_tokens": 50}
    assert found.per_call == listed("gemini-2.5-flash", **expected)


def test_each_iteration_is_priced_with_its_own_model():
    iterations = [
        {"type": "compaction", "input_tokens": 90_000, "output_tokens": 2000},
        {"type": "advisor", "model": "claude-opus-5-6", "input_tokens": 0, "output_tokens": 1000},
        {"type": "message", "input_tokens": 3000, "output_tokens": 40},
    ]
    searches = {"web_search_requests": 2}
    usage = {"input_tokens": 3000, "output_tokens": 40, "server_tool_use": searches}
    found = bill("claude-sonnet-4-6", iterations=iterations, **usage)
    sonnet = listed("claude-sonnet-4-6", input_tokens=93_000, output_tokens=2040, web_searches=2)
    assert (
        found.per_call - float(calc_price(Usage(output_tokens=1000), "claude-opus-5-6").total_price)
        == sonnet
    )
    assert found.certainty is Certainty.EXACT


@pytest.mark.parametrize(
    ("model", "extra", "setting", "context"),
    [
        ("claude-opus-5-6", {}, {"speed": "fast"}, {"speed": "fast"}),
        ("claude-opus-5-6", {}, {"service_tier": "batch"}, {"processing": "batch"}),
        ("gpt-5.4", {"service_tier": "flex"}, {}, {"service_tier": "flex"}),
        ("gpt-5.4", {"service_tier": "priority"}, {}, {"service_tier": "priority"}),
    ],
)
def test_speed_and_tier_change_the_rates(model, extra, setting, context):
    tokens = {"input_tokens": 5000, "output_tokens": 700}
    found = bill(model, extra, **tokens, **setting)
    assert found.per_call == listed(model, context=context, **tokens) != listed(model, **tokens)
    assert not found.at_least


def test_searches_outside_the_usage_are_billed():
    output = [{"type": "web_search_call"}, {"type": "message"}, {"type": "web_search_call"}]
    tokens = {"input_tokens": 10, "output_tokens": 5}
    found = bill("gpt-5.4", {"output": output}, **tokens)
    assert found.per_call == listed("gpt-5.4", web_searches=2, **tokens)


def test_what_hosts_add_to_openais_shape_is_read():
    tokens = {"prompt_tokens": 9000, "completion_tokens": 1300}
    same = {"input_tokens": 9000, "output_tokens": 1300}
    through_litellm = bill("claude-haiku-4-5", cache_creation_input_tokens=8000, **tokens)
    assert through_litellm.per_call == listed("claude-haiku-4-5", cache_write_tokens=8000, **same)
    details = {"completion_tokens_details": {"image_tokens": 1290}}
    picture = bill("google/gemini-2.5-flash-image", **tokens, **details)
    assert picture.per_call == listed("gemini-2.5-flash-image", output_image_tokens=1290, **same)
    assert (through_litellm.notes, picture.notes) == ((), ())


def test_a_batchs_line_and_an_embedding():
    line = {"result": {"message": {"model": "voyage-4", "usage": {"total_tokens": 5000}}}}
    assert explain_usage(line).bill.per_call == listed("voyage-4", "voyageai", input_tokens=5000)


CHAT = {"prompt_tokens": 100, "completion_tokens": 50}
MESSAGE = {"input_tokens": 100, "output_tokens": 50}


@pytest.mark.parametrize(
    ("model", "extra", "usage", "cause"),
    [
        ("gpt-4o", {}, CHAT | {"total_tokens": 400}, "exceeds its parts by 250"),
        ("gpt-4o", {}, CHAT | {"citation_tokens": 7}, "citation_tokens"),
        (
            "gpt-4o-audio-preview",
            {},
            CHAT | {"prompt_tokens_details": {"audio_tokens": 9}},
            "audio",
        ),
        ("gpt-5.4", {"output": [{"type": "code_interpreter_call"}]}, MESSAGE, "code_interpreter"),
        ("claude-haiku-4-5", {}, MESSAGE | {"speed": "fast"}, "speed"),
        ("claude-opus-5-6", {}, MESSAGE | {"inference_geo": "us"}, "inference_geo"),
        ("claude-opus-5-6", {"type": "message_start"}, MESSAGE, "first event"),
        ("claude-opus-5-6", {}, {"output_tokens": 50}, "no input count"),
        (
            "gpt-realtime",
            {},
            CHAT | {"prompt_tokens_details": {"audio_tokens": 90, "cached_tokens": 64}},
            "how much cached input is audio",
        ),
    ],
)
def test_what_stays_unpriced_makes_it_at_least(model, extra, usage, cause):
    found = bill(model, extra, **usage)
    assert str(found).startswith("≥ $")
    assert cause in " ".join(found.notes)


def test_a_bare_usage_asks_for_its_model():
    explained = explain_usage(CHAT)
    assert (explained.model, explained.bill.per_call) == ("", None)
    assert "Which model" in explained.bill.notes[0]
    assert [line.tokens for line in explained.bill.lines] == [100, 50]
    assert "No price is listed for gpt-4oo" in bill("gpt-4oo", **CHAT).notes[0]


@pytest.mark.parametrize(
    ("usage", "message"),
    [
        ({"id": "x"}, "No usage found"),
        ("[1]", "No usage found"),
        ('"usage": {', "not JSON"),
        ("[" * 100_000, "nested too deeply"),
        ({"prompt_tokens": -1}, "prompt_tokens should be a whole number"),
        ({"prompt_tokens": "12"}, "prompt_tokens should be a whole number"),
        ({"prompt_tokens": 10**400}, "prompt_tokens should be a whole number"),
        ({"prompt_tokens": 1, "prompt_tokens_details": {"cached_tokens": 2}}, "does not add up"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_usage(usage, message):
    with pytest.raises(TokenprismError, match=message):
        explain_usage(usage, "gpt-4o")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 5000) | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("audio_tokens"), inner),
    max_leaves=3,
)


@given(st.sampled_from(USAGES), st.data())
def test_a_damaged_usage_gives_a_bill_or_a_message(case, data):
    *_, model, usage = case
    key = data.draw(st.sampled_from([*usage, "iterations", "speed", "input_tokens_details"]))
    with contextlib.suppress(TokenprismError):
        found = explain_usage(usage | {key: data.draw(VALUES)}, model).bill
        assert found.per_call == pytest.approx(sum(line.dollars or 0 for line in found.lines))


def test_searches_are_priced_wherever_a_host_reports_them():
    usage = {"prompt_tokens": 8174, "completion_tokens": 30, "cost": 0.0133176}
    searched = bill("openai/gpt-4.1-mini", **usage, tools_used={"web_search_requests": 1})
    assert searched.per_call == pytest.approx(usage["cost"])  # as OpenRouter charged
    assert searched.certainty is Certainty.EXACT


@pytest.mark.parametrize(
    ("stated", "written", "charged"),
    [
        ({"cost": 0.005}, "$0.005", None),
        ({"cost": 0, "cost_details": {"upstream_inference_cost": 0.005}}, "$0.005", None),
        ({"cost": 0.02}, "≥ $0.005", "$0.02"),
        ({"cost": {"total_cost": 0.011}}, "≥ $0.005", "$0.011"),
        ({"cost_in_usd_ticks": 40_000_000}, "≈ $0.005", "$0.004"),
    ],
)
def test_a_bill_is_not_exact_where_the_host_says_that_it_charged_more_or_less(
    stated, written, charged
):
    found = bill("gpt-4o", prompt_tokens=2000, **stated)
    assert str(found) == written
    assert found.notes == (f"The host says that it charged {charged}.",) * bool(charged)


def test_langchains_usage():
    details = {
        "input_token_details": {"cache_read": 1024},
        "output_token_details": {"reasoning": 4},
    }
    found = bill("o3", input_tokens=2000, output_tokens=10, total_tokens=2010, **details)
    assert found.certainty is Certainty.EXACT
    assert found.per_call == listed(
        "o3", input_tokens=2000, cache_read_tokens=1024, output_tokens=10
    )


def test_voyage_bills_text_by_the_token_and_pictures_by_the_pixel():
    usage = {"text_tokens": 5000, "image_pixels": 2_000_000, "video_pixels": 0}
    found = bill("voyage-multimodal-3.5", **usage, total_tokens=8571)
    assert str(found) == "$0.0018"  # $0.12 a million tokens, and $0.60 a billion pixels


def stream(*events):
    return "".join(f"event: any\r\ndata: {json.dumps(event)}\r\n\r\n" for event in events)


def test_a_whole_stream_is_billed_once():
    counts = {"input_tokens": 2000, "output_tokens": 500}
    start = {"id": "a", "model": "claude-sonnet-4-5", "usage": {**counts, "output_tokens": 1}}
    claude = stream(
        {"type": "message_start", "message": start},
        {"type": "content_block_delta", "delta": {"text": "usage"}},
        {"type": "message_delta", "usage": {"input_tokens": None, "output_tokens": 500}},
    )
    assert explain_usage(claude).bill == bill("claude-sonnet-4-5", **counts)

    usage = {"prompt_tokens": 2000, "completion_tokens": 500}
    chunks = [{"id": "a", "model": "gpt-4o", "usage": each} for each in (None, usage)]
    assert str(explain_usage(stream(*chunks) + "data: [DONE]").bill) == "$0.01"
    with pytest.raises(TokenprismError, match="streams of 2 responses"):
        explain_usage(stream(*chunks, {**chunks[1], "id": "b"}))
    with pytest.raises(TokenprismError, match="No usage found"):
        explain_usage(stream(chunks[0]))
