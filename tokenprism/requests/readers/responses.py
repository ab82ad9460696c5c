"""OpenAI's Responses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tokenprism.requests.json_fields import Field
from tokenprism.requests.readers import chat
from tokenprism.requests.readers.common import (
    hidden,
    names,
    read_call,
    read_content,
    read_system,
    text_of,
    turns,
    unknown_kind,
    unread,
    with_tool_names,
)
from tokenprism.requests.readers.tools import read_schema, read_tools, tool_entries
from tokenprism.requests.request import Api, Block, Message, Request, Uncounted

KEPT_BY_PROVIDER = {
    "previous_response_id": "an earlier response, which the provider keeps",
    "conversation": "a conversation that the provider keeps",
    "prompt": "a stored prompt",
}
_COSTLY = KEPT_BY_PROVIDER | {"context_management": "what the provider adds as it compacts"}
KNOWN = chat.SETTINGS | names(
    "input instructions tools tool_choice text reasoning include max_output_tokens max_tool_calls"
    " truncation background background_options"
)
_ITEM = names("type id status call_id prompt_cache_breakpoint")
_HIDDEN = {
    "reasoning": "earlier reasoning, which is encrypted or kept by the provider",
    "compaction": "an encrypted summary of earlier turns",
    "item_reference": "an item that the provider keeps",
    "additional_tools": "the provider's wording for tools that are added on the way",
    "tool_search_output": "the provider's wording for tools that a search found",
}


def read(root: Field, model: str) -> Request:
    given, shape = root["input"], root["text"]["format"]
    messages = read_system(root["instructions"], chat.read_part)
    items = [] if isinstance(given.value, str) else turns(given)
    if isinstance(given.value, str):
        messages.append(Message("user", (text_of(given),), given.path))
    tools, uncounted = read_tools(tool_entries(root["tools"]))
    for item in items:
        messages.append(_item(item))
        if item["type"].value in ("additional_tools", "tool_search_output"):
            added, unknown = read_tools(item["tools"].items())
            tools += tuple(replace(tool, deferred=False) for tool in added)
            uncounted += unknown
    tool_choice, chosen_tool = chat.read_tool_choice(root["tool_choice"])
    schema = shape["schema"]
    return Request(
        Api.RESPONSES,
        model,
        with_tool_names(messages),
        tools,
        tool_choice,
        chosen_tool,
        response_schema=read_schema(shape, shape["name"].text("response"), schema)
        if schema
        else None,
        uncounted=(*uncounted, *_implied(root)),
        max_output=root["max_output_tokens"].count(),
        reasoning_effort=root["reasoning"]["effort"].text(""),
    )


def _implied(root: Field) -> Iterator[Uncounted]:
    yield from unread(root, KNOWN, _COSTLY)
    yield from unread(root["text"], names("format verbosity"))
    reasoning = root["reasoning"]
    yield from unread(reasoning, names("effort summary generate_summary context mode"))
    if (mode := reasoning["mode"].text("standard")) != "standard":
        yield hidden(reasoning["mode"], f"the input that {mode[:40]} mode adds")


def _item(item: Field) -> Message:
    members = item.mapping()
    untyped = "item_reference" if members.keys() <= {"id", "type"} and members else "message"
    blocks: list[Block]
    match kind := item["type"].text(untyped):
        case "message":
            role, content = item["role"].one_of(chat.ROLES), item["content"]
            if not content and role != "assistant":
                content.expected("text or a list of parts")
            blocks, used = read_content(content, chat.read_part), "role content phase"
        case "function_call" | "custom_tool_call":
            call = read_call(item["call_id"], item["name"], item["input"] or item["arguments"])
            role, blocks, used = "assistant", [call], "name arguments input namespace"
        case "function_call_output" | "custom_tool_call_output":
            role, blocks = "tool", read_content(item["output"], chat.read_part)
            used = "output name namespace"
        case _:
            what = hidden(item, _HIDDEN[kind]) if kind in _HIDDEN else unknown_kind(item, kind)
            return Message(item["role"].text("assistant"), (what,), item.path)
    blocks += unread(item, _ITEM | names(used))
    answers = item["call_id"].text("") if role == "tool" else ""
    return Message(role, tuple(blocks), item.path, answers=answers)
