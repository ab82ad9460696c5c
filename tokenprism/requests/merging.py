"""Put a system text, tools and messages into a body, in the shape of the body's own API."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tokenprism.models import Model
from tokenprism.requests.json_fields import Field, Path, RequestError
from tokenprism.requests.readers.tools import is_tool_list, read_tools, tool_entries
from tokenprism.requests.reading import read_request
from tokenprism.requests.request import Api, Request, Tool

_TURNS = {Api.RESPONSES: "input", Api.GEMINI: "contents"}
_SYSTEM = {Api.RESPONSES: "instructions", Api.ANTHROPIC: "system", Api.GEMINI: "systemInstruction"}
_OWN_API = {"claude": Api.ANTHROPIC, "gemini": Api.GEMINI}


def merge_body(
    body: Any, system: str | None = None, tools: Any = None, *, model: Model
) -> dict[str, Any]:
    """A new body, with `system` before its own system text and `tools` after its own tools.

    With no body it is for Messages (Claude), generateContent (Gemini) or Chat Completions.
    """
    if is_tool_list(body):
        return merge_body(merge_body(None, None, body, model=model), system, tools, model=model)
    if body is None:
        api = _OWN_API.get(model.framing.family if model.framing else "", Api.CHAT)
        merged: dict[str, Any] = {"model": model.name, _TURNS.get(api, "messages"): []}
    else:
        request = read_request(body, model)
        api, merged = request.api, dict(request.body)
        if not request.has_messages:
            raise RequestError(f"A request for {api} takes no system text and no tools.")
    if system is not None:
        _add_system(merged, api, system)
    if tools is not None:
        own = [entry.value for entry in tool_entries(Field(merged.get("tools"), ("tools",)))]
        merged["tools"] = own + _converted(tools, api)
    return merged


def message_json(api: Api, role: str, text: str) -> dict[str, Any]:
    """A message as this API writes one."""
    if api is Api.GEMINI:
        return {"role": "model" if role == "assistant" else "user", "parts": [{"text": text}]}
    return {"role": role, "content": text}


def messages_path(request: Request) -> Path:
    """Where the turns are, in what the request was read from."""
    if any(isinstance(step, int) for first in request.messages[:1] for step in first.path[:1]):
        return ()
    return (*request.body_path, _TURNS.get(request.api, "messages"))


def tool_json(api: Api, tool: Tool) -> dict[str, Any]:
    """A tool as this API writes one. For Gemini, that is an item of `functionDeclarations`."""
    function = tool.as_function()
    function.pop("namespace", None)
    strict = (tool.source.get("function") or tool.source).get("strict")
    if api is Api.GEMINI:
        function["parametersJsonSchema"] = function.pop("parameters")
        return function
    function |= {"strict": strict} if strict is not None else {}
    function |= {"defer_loading": True} if tool.deferred else {}
    if api is Api.ANTHROPIC:
        function["input_schema"] = function.pop("parameters") or {"type": "object"}
        return function
    if api is Api.RESPONSES:
        return {"type": "function", **function}
    return {"type": "function", "function": function}


def _add_system(body: dict[str, Any], api: Api, text: str) -> None:
    if api not in _SYSTEM and "messages" in body:
        body["messages"] = [message_json(api, "system", text), *body["messages"]]
        return
    key = "system_instruction" if "system_instruction" in body else _SYSTEM.get(api, "system")
    own = body.get(key)
    if api is Api.GEMINI:
        parts = own.get("parts", [own]) if isinstance(own, Mapping) else [own] if own else []
        body[key] = {"parts": [{"text": text}, *(parts if isinstance(parts, list) else [parts])]}
    elif isinstance(own, list):
        body[key] = [{"type": "text", "text": text}, *own]
    else:
        body[key] = f"{text}\n\n{own}" if own else text


def _converted(given: Any, api: Api) -> list[Any]:
    """An entry with anything that a function cannot hold is kept as it is, so that none is lost."""
    functions: list[Any] = []
    kept = []
    for entry in tool_entries(Field(given, ("tools",))):
        tools, uncounted = read_tools([entry])
        if uncounted or any(tool.extras.keys() & {"namespace", "format"} for tool in tools):
            kept.append(entry.value)
        else:
            functions += (tool_json(api, tool) for tool in tools)
    if api is Api.GEMINI and functions:
        return [{"functionDeclarations": functions}, *kept]
    return functions + kept
