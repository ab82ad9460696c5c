"""Llama's, Mistral's and Harmony's formats, against their makers' own encoders."""

import hashlib
import json
import os
import re
import shutil
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import need
from tests.requests.samples import TIDE, TIDE_SCHEMA, TIDE_TOOL, chat
from tokenprism import request_tokens
from tokenprism.models import find_model
from tokenprism.models.framings import GEMMA_3
from tokenprism.requests import RequestCounter, read_request

PIECES = ["The", " tide", "\n", "🦉", " ", "[INST]", "<|eot_id|>", '{"a":1}', "."]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)


def ids(body, model, training=False):
    counter, request = RequestCounter(find_model(model)), read_request(body, model)
    tokens = counter.transcript(request, training).tokens.ids
    assert counter.count(request, training=training).tokens == len(tokens)
    return tokens


@given(st.lists(st.tuples(st.sampled_from(["system", "user", "assistant"]), texts), max_size=4))
def test_llama_3_equals_metas_encoder(turns):
    from llama_models.datatypes import RawMessage
    from llama_models.llama3.chat_format import ChatFormat
    from llama_models.llama3.tokenizer import Tokenizer

    given = [RawMessage(role=role, content=text) for role, text in turns]
    expected = ChatFormat(Tokenizer.get_instance()).encode_dialog_prompt(given).tokens
    body = {"messages": [{"role": role, "content": text} for role, text in turns]}
    assert ids(body, "llama-3.3-70b") == expected
    assert ids(body, "llama-3.3-70b", training=True) == expected[:-4]


def test_llama_4_follows_its_published_format():
    counter = RequestCounter(find_model("llama-4-scout"))
    transcript = counter.transcript(read_request(chat("Hi")))
    published = (
        "<|begin_of_text|><|header_start|>user<|header_end|>\n\nHi<|eot|>"
        "<|header_start|>assistant<|header_end|>\n\n"
    )
    assert transcript.tokens.text == published
    assert transcript.tokens.ids == counter.tokenizer.encode(published, special=True)
    assert transcript.doubled_bos


@cache
def mistrals_own(tekken):
    from mistral_common.tokens.tokenizers.mistral import MistralTokenizer

    return MistralTokenizer.v3(is_tekken=tekken)


@st.composite
def mistral_chats(draw):
    def said(role):
        return [{"role": role, "content": draw(texts)} for _ in range(draw(st.integers(1, 2)))]

    function = {"name": "tide_height", "arguments": '{"port":"Hüll"}'}
    call = {"role": "assistant", "tool_calls": [{"id": "abcdefghi", "function": function}]}
    result = {"role": "tool", "tool_call_id": "abcdefghi", "content": draw(texts)}
    turns = said("system") * draw(st.booleans()) + said("user")
    turns += (said("assistant") + said("user")) * draw(st.booleans())
    turns += [call, result] * draw(st.booleans())
    bare = {"type": "function", "function": {"name": "ping", "parameters": {}, "strict": True}}
    return {"messages": turns, "tools": [TIDE_TOOL, bare][: draw(st.integers(0, 2))] or None}


@pytest.mark.parametrize(("model", "tekken"), [("mistral-nemo", True), ("mistral-v3", False)])
@given(body=mistral_chats())
def test_mistral_equals_its_makers_encoder(model, tekken, body):
    from mistral_common.protocol.instruct.request import ChatCompletionRequest

    expected = mistrals_own(tekken).encode_chat_completion(ChatCompletionRequest(**body)).tokens
    assert ids(body, model) == expected
    assert request_tokens(body, model).exact


def test_no_tokens_are_invented_for_an_estimated_framing(counters):
    request = read_request(chat("Hi", reasoning_effort="high"))
    unpublished = [c for c in counters if c.model.framing.family in ("openai", "claude", "gemini")]
    newer = RequestCounter(find_model("mistral-small-2603"))
    assert {counter.transcript(request) for counter in [*unpublished, newer]} == {None}
    assert not newer.count(request).exact


@pytest.fixture
def harmony(tmp_path, monkeypatch, shared):
    import openai_harmony

    need("gpt-oss-20b")
    url = "https://openaipublic.blob.core.windows.net/encodings/o200k_base.tiktoken"
    cached = Path(os.environ["TIKTOKEN_CACHE_DIR"], hashlib.sha1(url.encode()).hexdigest())
    shutil.copy(cached, tmp_path / "o200k_base.tiktoken")
    monkeypatch.setenv("TIKTOKEN_ENCODINGS_BASE", str(tmp_path))
    return openai_harmony


def test_gpt_oss_equals_harmony(harmony, shared):
    h = harmony
    reply = json.loads((shared / "cases" / "mcp-tools-list.json").read_text("utf-8"))
    tools = [{**TIDE, "inputSchema": TIDE_SCHEMA}, *reply.get("result", reply)["tools"]]
    call = {"id": "1", "function": {"name": "tide_height", "arguments": '{"port":"Hull"}'}}
    said = [("system", "Be brief."), ("user", "Hi"), ("assistant", "Hello."), ("user", "Tide?")]
    turns = [{"role": role, "content": text} for role, text in said]
    turns += [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "4 m"},
    ]
    described = [
        h.ToolDescription.new(t["name"], t["description"], t["inputSchema"]) for t in tools
    ]
    developer = h.DeveloperContent.new().with_instructions("Be brief.")
    message, function = h.Message.from_role_and_content, "functions.tide_height"
    conversation = [
        message("system", h.SystemContent.new().with_conversation_start_date(str(date.today()))),
        message("developer", developer.with_function_tools(described)),
        message("user", "Hi"),
        message("assistant", "Hello.").with_channel("final"),
        message("user", "Tide?"),
        message("assistant", '{"port":"Hull"}')
        .with_channel("commentary")
        .with_recipient(function)
        .with_content_type("json"),
        h.Message.from_author_and_content(h.Author.new(h.Role.TOOL, function), "4 m")
        .with_channel("commentary")
        .with_recipient("assistant"),
    ]
    encoding = h.load_harmony_encoding(h.HarmonyEncodingName.HARMONY_GPT_OSS)
    expected = encoding.render_conversation_for_completion(
        h.Conversation.from_messages(conversation), h.Role.ASSISTANT
    )
    ours = ids({"messages": turns, "tools": tools}, "gpt-oss-20b")
    assert encoding.decode(ours).split("\n") == encoding.decode(expected).split("\n")
    assert ours == expected


def test_gemma_3_has_its_published_turns():
    model = replace(find_model("llama-3.3-70b"), framing=GEMMA_3)
    turns = [("system", "Be brief"), ("user", "Hi"), ("assistant", "Hello"), ("user", "Bye")]
    request = read_request([{"role": role, "content": text} for role, text in turns], model)
    # As in Google's guide to Gemma's prompts.
    prompt = (
        "<bos><start_of_turn>user\nBe brief\n\nHi<end_of_turn>\n"
        "<start_of_turn>model\nHello<end_of_turn>\n"
        "<start_of_turn>user\nBye<end_of_turn>\n<start_of_turn>model\n"
    )
    texts = re.split("<[a-z_]+>", prompt)
    counter = RequestCounter(model)
    assert (
        counter.count(request).tokens == sum(map(counter.tokenizer.count, texts)) + len(texts) - 1
    )
