"""Anthropic's Messages."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tokenprism.requests.json_fields import Field
from tokenprism.requests.readers import attachments, chat
from tokenprism.requests.readers.clearing import cleared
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
from tokenprism.requests.request import Api, Attachment, Block, Message, Request, Thought, Uncounted

KNOWN = names(
    "model messages system tools tool_choice max_tokens thinking output_config output_format"
    " temperature top_p top_k stop_sequences stream metadata service_tier speed cache_control"
    " inference_geo betas anthropic_version anthropic_beta billing_policy diagnostics fallbacks"
    " fallback_credit_token server_timeout_minutes user_profile_id workspace_id n"
)
_TURN = names("role content clear_at output_config id type model stop_reason stop_sequence usage")
_COSTLY = {
    "mcp_servers": "tools from a remote server",
    "container": "a container's skills and files",
    "thread": "a thread that the provider keeps",
    "context_management": "what the provider adds or clears as it manages the context",
    "compaction": "the provider's instructions for compaction",
}


def read(root: Field, model: str) -> Request:
    messages = read_system(root["system"], _block)
    messages += (message for turn in turns(root["messages"]) for message in _turn(turn))
    tools, uncounted = read_tools(tool_entries(root["tools"]))
    if any(tool.deferred for tool in tools):
        found = set(_referenced_tools(root["messages"].value))
        tools = tuple(replace(t, deferred=False) if t.name in found else t for t in tools)
    tool_choice, chosen_tool = chat.read_tool_choice(root["tool_choice"])
    output = root["output_config"]
    shape = output["format"] or root["output_format"]
    uncounted += unread(root, KNOWN, _COSTLY) + unread(output, names("format effort task_budget"))
    return Request(
        Api.ANTHROPIC,
        model,
        with_tool_names(messages),
        tools,
        tool_choice,
        chosen_tool,
        response_schema=read_schema(shape, "response", shape["schema"]) if shape else None,
        uncounted=tuple(uncounted),
        max_output=root["max_tokens"].count(),
        reasoning_budget=root["thinking"]["budget_tokens"].count(),
        reasoning_effort=output["effort"].text(""),
        task_budget=bool(output["task_budget"]),
        cleared=cleared(root, messages),
    )


def _turn(turn: Field) -> Iterator[Message]:
    turn.mapping()
    role, content = turn["role"].one_of(("user", "assistant", "system")), turn["content"]
    if not content and role == "user":
        content.expected("text or a list of parts")
    parts = content.items() if isinstance(content.value, list) else []
    results = [part for part in parts if part["type"].value == "tool_result"]
    for part in results:
        inner = read_content(part["content"], _block)
        inner += unread(part, names("type content tool_use_id is_error cache_control"))
        yield Message("tool", tuple(inner), part.path, answers=part["tool_use_id"].text(""))
    others = (b for part in parts if part["type"].value != "tool_result" for b in _block(part))
    blocks = list(others) if parts else read_content(content, _block)
    blocks += unread(turn, _TURN)
    if blocks or not results:
        yield Message(role, tuple(blocks), turn.path)


def _block(part: Field) -> Iterator[Block]:
    part.mapping()
    source = part["source"]
    match kind := part["type"].text():
        case "text":
            yield text_of(part["text"])
            used = "text citations"
        case "image":
            yield attachments.read_image(part, source.first("data", "url", "file_id"))
            used = "source"
        case "document":
            yield from _document(part)
            used = "source title context citations"
        case "search_result":
            yield from (text_of(part[key]) for key in ("source", "title") if part[key])
            yield from read_content(part["content"], _block)
            used = "source title content citations"
        case "tool_use":
            yield read_call(part["id"], part["name"], part["input"])
            used = "id name input caller"
        case "thinking":
            yield Thought(part["thinking"].text(""), part["thinking"].path)
            used = "thinking signature"
        case _:
            yield _hidden(part, kind)
            return
    if kind != "text" and part["citations"]["enabled"].value:
        yield hidden(part["citations"], "the provider's instructions and markers for citations")
    yield from unread(part, names(f"type cache_control {used}"))


def _document(part: Field) -> Iterator[Block]:
    source = part["source"]
    yield from (text_of(part[key]) for key in ("title", "context") if part[key])
    name = part["title"].text("file")
    match source["type"].value:
        case "content":
            yield Attachment(name, "", path=part.path)
            yield from read_content(source["content"], _block)
        case "text":
            yield Attachment(name, source["data"].text(), path=part.path)
        case _:
            given = source.first("data", "url", "file_id")
            yield attachments.read_file(part, given, name, source["media_type"].text(""))


def _hidden(part: Field, kind: str) -> Uncounted:
    if kind == "redacted_thinking":
        return hidden(part, "earlier thinking, which is encrypted")
    if kind.endswith(("_tool_use", "_tool_result")):
        return hidden(part, "a call or a result of a tool that the provider runs")
    return unknown_kind(part, kind)


def _referenced_tools(value: Any) -> Iterator[str]:
    """The deferred tools that a search has found, which the model then reads in full."""
    if isinstance(value, dict):
        if value.get("type") == "tool_reference":
            yield str(value.get("tool_name") or value.get("name"))
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _referenced_tools(each)
