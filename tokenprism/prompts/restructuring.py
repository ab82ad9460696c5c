"""Edits to a draft's structure: another model, or one more message or tool, in the body's shape."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.models import Model
from tokenprism.prompts.draft import Draft, Editable, changed, value_at
from tokenprism.requests import is_tool_list, merge_body, message_json, messages_path
from tokenprism.requests.json_fields import Path
from tokenprism.requests.request import SYSTEM_ROLES, Request, TextBlock

_NO_PARAMETERS = {"type": "object", "properties": {}}


def with_model(draft: Draft, name: str) -> Draft:
    """A body that names a model names this one, so that the saved body counts as the page does."""
    if not draft.is_json:
        return draft
    path = (*draft.read(name, with_off=True).body_path, "model")
    return draft.with_values({path: name}) if draft.value_at(path) else draft


def tool_exchanges(request: Request, items: Iterable[Path]) -> set[Path]:
    """The items, with the tool calls and results that go with them: APIs refuse one alone."""
    exchanges: dict[Path, set[Path]] = {}
    callers: dict[str, Path] = {}  # by ID and by name, since Gemini and Ollama need no IDs
    for message in request.messages:
        callers |= {key: message.path for call in message.calls for key in (call.name, call.id)}
        if message.role in ("tool", "function"):
            caller = callers.get(message.answers or message.tool_name)
            if caller is not None:
                exchanges.setdefault(caller, {caller}).add(message.path)
    found = set(items)
    # A result may lie inside a user's turn, and goes when that does.
    touched = (
        paths
        for paths in exchanges.values()
        if any(path[:depth] in found for path in paths for depth in range(1, len(path) + 1))
    )
    return found.union(*touched)


def with_items(draft: Draft, path: Path, items: Sequence[Any]) -> Draft:
    """Add to the end of the list of messages at `path`."""
    listed = value_at(draft.whole, path) or []
    if isinstance(listed, str):  # Responses takes a lone user message as a string
        listed = [{"role": "user", "content": listed}]
    return draft.holding(changed(draft.whole, {path: [*listed, *items]}))


def with_message(draft: Draft, role: str, model: Model) -> tuple[Draft, Editable]:
    """The draft with one more message, and where its text is."""
    request = _chat(draft, model)
    if role == "system":
        if any(message.role in SYSTEM_ROLES for message in request.messages[:1]):
            raise TokenprismError("This request has a system prompt already.")
        draft = merged(draft, model, system="You are a helpful assistant.")
    else:
        if not draft.is_json or is_tool_list(draft.whole):
            draft = merged(draft, model)
        request = _chat(draft, model)
        draft = with_items(draft, messages_path(request), [message_json(request.api, role, "")])
    message = _chat(draft, model).messages[0 if role == "system" else -1]
    return draft, next(Editable(b.path) for b in message.blocks if isinstance(b, TextBlock))


def with_tool(draft: Draft, name: str, model: Model) -> tuple[Draft, Editable]:
    """The draft with one more tool, and where its description is."""
    tools = _chat(draft, model).tools
    if any(tool.name == name for tool in tools):
        raise TokenprismError(f"There is a tool called {name} already.")
    if draft.is_json and is_tool_list(draft.whole) and tools:
        # A bare list stays one: the new tool takes the shape of the last.
        last = tools[-1]
        about, schema = (
            path[len(last.path) :] for path in (last.description_path, last.schema_path)
        )
        kind = value_at(draft.whole, (*last.path, "type"))
        fields = {(*about[:-1], "name"): name, about: "", schema: _NO_PARAMETERS}
        draft = with_items(draft, last.path[:-1], [changed({"type": kind} if kind else {}, fields)])
    else:
        new = {"name": name, "description": "", "inputSchema": _NO_PARAMETERS}
        draft = merged(draft, model, tools=[new])
    added = next(tool for tool in _chat(draft, model).tools if tool.name == name)
    return draft, Editable(added.description_path)


def _chat(draft: Draft, model: Model) -> Request:
    request = draft.read(model.name, with_off=True)
    if draft.is_json and not request.has_messages:
        raise TokenprismError(f"A body for {request.api} has no messages or tools.")
    return request


def merged(draft: Draft, model: Model, system: str | None = None, tools: Any = None) -> Draft:
    """Put a system text or tools of any shape into a draft, which becomes a body if need be."""
    if not draft.is_json:  # it is the system prompt or, under a new one, the user's message
        turn = [{"role": "user", "content": draft.whole}] if system and draft.whole else None
        return draft.holding(merge_body(turn, system or draft.whole or None, tools, model=model))
    request, body = _chat(draft, model), merge_body(draft.whole, system, tools, model=model)
    if is_tool_list(draft.whole):
        off = {tool.name for tool in request.tools if not draft.is_on(tool.path)}
        new = draft.holding(body)
        return replace(new, off=frozenset(t.path for t in _chat(new, model).tools if t.name in off))
    if isinstance(draft.whole, list) and body.keys() == {"messages"}:
        return draft.holding(body["messages"])
    return draft.holding(changed(draft.whole, {request.body_path: body}))
