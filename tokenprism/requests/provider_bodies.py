"""A request in the shape that each counting endpoint takes, and the fields that it leaves out."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from tokenprism.models import api_name
from tokenprism.requests.json_fields import RequestError, compact_json
from tokenprism.requests.merging import tool_json
from tokenprism.requests.readers import anthropic, chat, responses
from tokenprism.requests.readers.common import names
from tokenprism.requests.request import SYSTEM_ROLES, Api, Request, TextBlock

Json = dict[str, Any]

# The endpoints refuse fields such as max_tokens, temperature and stream.
_RESPONSES_FIELDS = names(
    "input instructions tools tool_choice text reasoning truncation parallel_tool_calls"
    " conversation previous_response_id personality access_programs"
)
_ANTHROPIC_FIELDS = names(
    "messages system tools tool_choice thinking output_config cache_control speed"
    " mcp_servers context_management compaction resumption betas"
)
_CHAT_MESSAGE_FIELDS = names("role content refusal tool_calls function_call tool_call_id weight")


def responses_body(request: Request) -> tuple[Json, list[str]]:
    given = _given(request)
    if request.api is Api.RESPONSES:
        body = {key: value for key, value in given.items() if key in _RESPONSES_FIELDS}
        left_out = _others(given, _RESPONSES_FIELDS | responses.KNOWN)
    elif request.api is Api.CHAT and given:
        left_out = _others(given, chat.KNOWN | {"web_search_options"})
        body = _from_chat(request, given, left_out)
    else:
        body, left_out = {"input": _plain_messages(request, Api.RESPONSES)}, []
        body |= _plain_tools(request, Api.RESPONSES)
    return {"model": api_name(request.model), **body}, left_out


def anthropic_body(request: Request) -> tuple[Json, list[str]]:
    given, left_out = _given(request), []
    if request.api is Api.ANTHROPIC:
        body = {key: value for key, value in given.items() if key in _ANTHROPIC_FIELDS}
        left_out = _others(given, _ANTHROPIC_FIELDS | anthropic.KNOWN)
        if shape := given.get("output_format"):
            body["output_config"] = {"format": shape, **body.get("output_config", {})}
    else:
        messages = _plain_messages(request, Api.ANTHROPIC)
        system = "\n\n".join(each["content"] for each in messages if each["role"] in SYSTEM_ROLES)
        body = {"messages": [each for each in messages if each["role"] not in SYSTEM_ROLES]}
        body |= ({"system": system} if system else {}) | _plain_tools(request, Api.ANTHROPIC)
        left_out = ["reasoning_effort"] * bool(request.reasoning_effort)
    if betas := list(dict.fromkeys([*body.pop("betas", ()), *_betas(body)])):
        body["betas"] = betas
    return {"model": api_name(request.model), **body}, left_out


def _betas(body: Json) -> Iterator[str]:
    if "mcp_servers" in body:
        has_toolsets = '"mcp_toolset"' in compact_json(body.get("tools"))
        yield "mcp-client-2025-11-20" if has_toolsets else "mcp-client-2025-04-04"
    if "compaction" in body:
        yield "compact-2026-09-04"
    if "resumption" in body:
        yield "resumption-2026-10-08"
    if "task_budget" in body.get("output_config", ()):
        yield "task-budgets-2026-03-13"
    if "context_management" in body:
        yield "context-management-2025-06-27"
        if '"compact_' in compact_json(body["context_management"]):
            yield "compact-2026-01-12"


def _given(request: Request) -> Json:
    """The round trip settles lone surrogates, which the SDKs cannot send."""
    return {k: v for k, v in json.loads(compact_json(request.body)).items() if v is not None}


def _others(given: Mapping[str, Any], known: Collection[str], where: str = "") -> list[str]:
    return [where + key for key, value in given.items() if key not in known and value]


def _plain_messages(request: Request, api: Api) -> list[dict[str, str]]:
    blocks = (block for message in request.messages for block in message.blocks)
    is_text = all(isinstance(block, TextBlock) for block in blocks)
    if not is_text or request.response_schema or request.uncounted:
        raise RequestError(
            f"To ask about tool calls, schemas, images or files, write this as an {api} request."
        )
    return [
        {"role": message.role if request.has_messages else "user", "content": message.text}
        for message in request.messages
    ]


def _plain_tools(request: Request, api: Api) -> Json:
    if not request.tools:
        return {}
    tools = [tool_json(api, tool) for tool in request.tools]
    mode, name = request.tool_choice, request.chosen_tool
    if api is Api.RESPONSES:
        choice = {"type": "function", "name": name} if name else mode
        return {"tools": [{"strict": False, **tool} for tool in tools], "tool_choice": choice}
    kind = {"required": "any", "named": "tool"}.get(mode, mode)
    return {"tools": tools, "tool_choice": {"type": kind, **({"name": name} if name else {})}}


def _from_chat(request: Request, given: Json, left_out: list[str]) -> Json:
    items: list[Json] = []
    custom_calls: set[str] = set()
    for at, message in enumerate(given["messages"]):
        is_result = message["role"] in ("tool", "function")
        known = _CHAT_MESSAGE_FIELDS | ({"name"} if is_result else set())
        left_out += _others(message, known, f"messages[{at}].")
        items += _items(message, custom_calls, f"messages[{at}]", left_out)
    body: Json = {"input": items} | _plain_tools(request, Api.RESPONSES)
    for at, tool in enumerate(request.tools):
        if "custom" in tool.source:
            body["tools"][at] = custom = _flat(tool.source)
            custom |= {"format": _flat(custom["format"])} if custom.get("format") else {}
    left_out += [each.where for each in request.uncounted if each.where.startswith("tools")]
    if "web_search_options" in given:
        search = {"type": "web_search", **given["web_search_options"]}
        search |= {key: _flat(search[key]) for key in ["user_location"] if search.get(key)}
        body["tools"] = [*body.get("tools", ()), search]
    if isinstance(given.get("tool_choice"), dict):
        body["tool_choice"] = choice = _flat(given["tool_choice"])
        choice |= {"tools": list(map(_flat, choice["tools"]))} if "tools" in choice else {}
    text = {"format": _flat(given["response_format"])} if "response_format" in given else {}
    text |= {key: given[key] for key in ["verbosity"] if key in given}
    body |= {"text": text} if text else {}
    body |= {"reasoning": {"effort": request.reasoning_effort}} if request.reasoning_effort else {}
    return body | {key: given[key] for key in ["parallel_tool_calls"] if key in given}


def _flat(nested: Mapping[str, Any]) -> Json:
    """Chat Completions keeps a thing's fields under its type's name, and Responses beside it."""
    kind = str(nested.get("type"))
    inner = nested.get(kind)
    return {"type": kind, **inner} if isinstance(inner, dict) else dict(nested)


def _items(
    message: Json, custom_calls: set[str], where: str, left_out: list[str]
) -> Iterator[Json]:
    role, content = message["role"], message.get("content") or message.get("refusal") or ""
    if isinstance(content, list) and role == "assistant":
        content = "".join(part.get("text") or part.get("refusal") or "" for part in content)
    elif isinstance(content, list):
        parts = list(map(_part, content))
        left_out += [f"{where}.content[{at}]" for at, part in enumerate(parts) if not part]
        content = list(filter(None, parts))
    if role in ("tool", "function"):
        call_id = message.get("tool_call_id") or message.get("name")
        kind = "custom_tool_call" if call_id in custom_calls else "function_call"
        yield {"type": f"{kind}_output", "call_id": call_id, "output": content}
        return
    calls = list(message.get("tool_calls") or ())
    if legacy := message.get("function_call"):
        calls.append({"id": legacy["name"], "function": legacy})
    if content or not calls:
        yield {"role": role, "content": content}
    for call in calls:
        if "custom" in call:
            custom_calls.add(call.get("id"))
            yield {"type": "custom_tool_call", "call_id": call.get("id"), **call["custom"]}
        else:
            yield {**call.get("function", {}), "type": "function_call", "call_id": call.get("id")}


def _part(part: Json) -> Json | None:
    match part:
        case {"type": "text", "text": text}:
            return {"type": "input_text", "text": text}
        case {"type": "image_url", "image_url": {"url": url, **rest}}:
            return {"type": "input_image", "image_url": url, "detail": rest.get("detail") or "auto"}
        case {"type": "file", "file": dict(file)}:
            return {"type": "input_file", **file}
        case {"type": "input_text" | "input_image" | "input_file"}:
            return part
        case _:
            return None
