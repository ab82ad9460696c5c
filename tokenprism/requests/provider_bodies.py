"""A request in the shape that each counting endpoint takes."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

from tokenprism.requests.json_fields import RequestError, compact_json
from tokenprism.requests.request import Api, Message, Request, Text, ToolCall

# The endpoints refuse fields such as max_tokens, temperature and stream.
_RESPONSES_FIELDS = (
    *("input", "instructions", "tools", "tool_choice", "text", "reasoning", "truncation"),
    *("parallel_tool_calls", "conversation", "previous_response_id", "personality"),
)
_ANTHROPIC_FIELDS = (
    *("messages", "system", "tools", "tool_choice", "thinking", "output_config", "cache_control"),
)
_SYSTEM_ROLES = ("system", "developer")


def responses_body(request: Request) -> dict[str, Any]:
    if request.api is Api.RESPONSES:
        _refuse_unsent(request, "prompt")
        return _own_fields(request, _RESPONSES_FIELDS)
    if request.api is not Api.CHAT:
        return {"model": request.model, "input": _plain_messages(request, "OpenAI Responses")}
    _refuse_unsent(request, "web_search_options")
    written = _own_fields(request, ("messages",))["messages"]
    if len(written) != len(request.messages):
        raise RequestError("These messages mix two APIs' shapes, so OpenAI cannot count them.")
    pairs = zip(request.messages, written, strict=True)
    items = [item for message, own in pairs for item in _responses_items(message, own)]
    body: dict[str, Any] = {"model": request.model, "input": items}
    if request.tools:
        body["tools"] = [{"type": "function", **tool.as_function()} for tool in request.tools]
        named = {"type": "function", "name": request.chosen_tool}
        body["tool_choice"] = named if request.chosen_tool else request.tool_choice
    if shape := request.response_schema:
        body["text"] = {
            "format": {"type": "json_schema", "name": shape.name, "schema": shape.schema}
        }
    return body


def anthropic_body(request: Request) -> dict[str, Any]:
    if request.api is Api.ANTHROPIC:
        _refuse_unsent(request, "mcp_servers", "output_format")
        return _own_fields(request, _ANTHROPIC_FIELDS)
    messages = _plain_messages(request, "Anthropic Messages")
    turns = [each for each in messages if each["role"] not in _SYSTEM_ROLES]
    system = "\n\n".join(each["content"] for each in messages if each["role"] in _SYSTEM_ROLES)
    return {"model": request.model, "messages": turns, **({"system": system} if system else {})}


def _own_fields(request: Request, names: tuple[str, ...]) -> dict[str, Any]:
    fields = {name: request.body[name] for name in names if request.body.get(name) is not None}
    # The round trip settles lone surrogates, which the SDKs cannot send.
    return {**json.loads(compact_json(fields)), "model": request.model}


def _refuse_unsent(request: Request, *names: str) -> None:
    for name in names:
        if request.body.get(name) is not None:
            raise RequestError(f"The counting endpoint does not take {name}. Remove it first.")


def _plain_messages(request: Request, shape: str) -> list[dict[str, str]]:
    blocks = (block for message in request.messages for block in message.blocks)
    extras = request.tools or request.response_schema or request.uncounted
    if extras or not all(isinstance(block, Text) for block in blocks):
        raise RequestError(
            f"To ask about tools, images or files, write this as an {shape} request."
        )
    return [
        {"role": message.role if request.has_messages else "user", "content": message.text}
        for message in request.messages
    ]


def _responses_items(message: Message, written: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    if message.role in ("tool", "function"):
        call_id = message.answers or message.name
        yield {"type": "function_call_output", "call_id": call_id, "output": message.text}
    elif message.role == "user" and isinstance(written["content"], list):
        yield {"role": "user", "content": [_responses_part(part) for part in written["content"]]}
    elif message.text or not message.calls:
        yield {"role": message.role, "content": message.text}
    yield from map(_responses_call, message.calls)


def _responses_call(call: ToolCall) -> dict[str, Any]:
    fields = {"call_id": call.id or call.name, "name": call.name, "arguments": call.arguments}
    return {"type": "function_call", **fields}


def _responses_part(part: Mapping[str, Any]) -> Mapping[str, Any]:
    match part:
        case {"type": "text", "text": text}:
            return {"type": "input_text", "text": text}
        case {"type": "image_url", "image_url": {"url": url, **rest}}:
            return {"type": "input_image", "image_url": url, "detail": rest.get("detail") or "auto"}
        case {"type": "file", "file": dict(file)}:
            return {"type": "input_file", **file}
        case _:
            return part
