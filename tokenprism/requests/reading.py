"""Find which API a body was written for, and read it into a `Request`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.models import Model, find_model
from tokenprism.requests.json_fields import Field, RequestError, check_nesting
from tokenprism.requests.readers import anthropic, chat, completions, gemini, ollama, responses
from tokenprism.requests.readers.tools import is_tool_list, read_tools, tool_entries
from tokenprism.requests.request import Api, Message, Request, TextBlock
from tokenprism.text import repair_surrogates

# What holds the body in a line of a Batch file, and in a call to Gemini's countTokens.
_WRAPPERS = ("body", "params", "request", "generateContentRequest", "generate_content_request")
_CONTENT = ("messages", "input", "prompt", "contents")
_ANTHROPIC_FIELDS = ("system", "output_config", "mcp_servers", "container", "thread")
_ANTHROPIC_BLOCKS = ("image", "document", "tool_use", "tool_result", "search_result")
_CHAT_FIELDS = ("response_format", "max_completion_tokens", "reasoning_effort", "functions")
_CHAT_PARTS = ("image_url", "file", "input_audio")


class _ListOfTurns(Field):
    """A bare list, read as a body that holds nothing else. Paths lead into the list."""

    def __getitem__(self, key: str) -> Field:
        return Field(self.value.get(key), () if key in self.value else (key,))


def text_request(text: str, model: str) -> Request:
    """Plain text, with nothing around it."""
    return Request(Api.TEXT, model, (Message("user", (TextBlock(repair_surrogates(text)),)),))


def read_request(body: Any, model: Model | str | None = None, fallback_model: str = "") -> Request:
    """Read a body, a Batch line, a list of messages or of tools. `model` overrides the body's."""
    if not isinstance(body, dict | list):
        Field(body).expected("a request object or a list of messages")
    check_nesting(body)
    name = (model.name if isinstance(model, Model) else model) or named_model(body, fallback_model)
    if is_tool_list(body):
        tools, uncounted = read_tools(tool_entries(Field(body)))
        return Request(Api.CHAT, name, (), tools, uncounted=tuple(uncounted))
    root = _root(body)
    api = _api_of(root, model if isinstance(model, Model) else name)
    request = _read(root, name, api)
    if api is not Api.GEMINI:
        request = _with_choices(request, root)
    return replace(request, body=root.value, body_path=root.path)


def named_model(body: Any, fallback: str = "") -> str:
    """The name of the model that a body asks for."""
    own = _root(body)["model"].text("").strip() if isinstance(body, dict) else ""
    if not own and not fallback:
        raise RequestError('The request names no model. Add "model", or choose one.')
    return own or fallback


def _root(body: dict[str, Any] | list[Any]) -> Field:
    if isinstance(body, list):
        turns = [turn for turn in body if isinstance(turn, dict)]
        if any("parts" in turn for turn in turns):
            return _ListOfTurns({"contents": body})
        are_items = any("type" in turn and "role" not in turn for turn in turns)
        return _ListOfTurns({"input" if are_items else "messages": body})
    root = Field(body)
    if body.keys().isdisjoint(_CONTENT):
        return next((root[key] for key in _WRAPPERS if isinstance(body.get(key), dict)), root)
    return root


def _read(root: Field, model: str, api: Api) -> Request:
    match api:
        case Api.CHAT:
            return chat.read(root, model)
        case Api.RESPONSES:
            return responses.read(root, model)
        case Api.ANTHROPIC:
            return anthropic.read(root, model)
        case Api.GEMINI:
            return gemini.read(root, model)
        case Api.OLLAMA:
            return ollama.read(root, model)
        case _:
            return completions.read(root, model, api)


def _api_of(root: Field, model: Model | str) -> Api:
    given = [root[key] for key in _CONTENT if root[key] and not isinstance(root[key].value, dict)]
    if len(given) > 1:
        given[1].fail(f"cannot be in the same request as {given[0].path[-1]}")
    if root["contents"]:
        return Api.GEMINI
    if root["messages"]:
        return _api_of_messages(root, model)
    if isinstance(root["prompt"].value, str | list):
        return Api.OLLAMA if ollama.is_generate(root) else Api.COMPLETIONS
    if root["input"] and _is_embedding(root, model):
        return Api.EMBEDDINGS
    if any(root[key] for key in ("input", "instructions", *responses.KEPT_BY_PROVIDER)):
        return Api.RESPONSES
    raise RequestError(
        'This is not a request: it needs "messages" (Chat Completions, Anthropic), '
        '"input" (Responses, embeddings), "contents" (Gemini) or "prompt" (Completions).'
    )


def _api_of_messages(root: Field, model: Model | str) -> Api:
    turns = _objects(root["messages"].value)
    tools = _objects(root["tools"].value)
    parts = [part for turn in turns for part in _objects(turn.get("content"))]
    if root.mapping().keys() & ollama.OWN_FIELDS or any(turn.get("images") for turn in turns):
        return Api.OLLAMA
    if ollama.has_own_name(root) and not parts:
        return Api.OLLAMA
    if any(turn.get("tool_calls") or turn.get("role") in ("tool", "developer") for turn in turns):
        return Api.CHAT
    if (
        any(root[key] for key in _ANTHROPIC_FIELDS)
        or any(part.get("type") in _ANTHROPIC_BLOCKS or "signature" in part for part in parts)
        or any("input_schema" in tool for tool in tools)
    ):
        return Api.ANTHROPIC
    # Claude is also served through endpoints that take OpenAI's shape.
    if (
        any(root[key] for key in _CHAT_FIELDS)
        or any(part.get("type") in _CHAT_PARTS for part in parts)
        or any("function" in tool for tool in tools)
        or any("name" in turn or turn.get("role") == "function" for turn in turns)
    ):
        return Api.CHAT
    written_for = _known(root["model"].text("")) or _known(model)
    is_claude = written_for and written_for.framing and written_for.framing.family == "claude"
    opens_with_system = turns and turns[0].get("role") == "system"
    return Api.ANTHROPIC if is_claude and (root["thinking"] or not opens_with_system) else Api.CHAT


def _is_embedding(root: Field, model: Model | str) -> bool:
    given = root["input"].value
    if isinstance(given, list) and given and not _objects(given):
        return True
    if not root.mapping().keys().isdisjoint(completions.EMBEDDING_FIELDS):
        return True
    found = _known(model) if not _objects(given) else None
    return found is not None and found.kind in ("embedding", "encoder")


def _known(model: Model | str) -> Model | None:
    """A model's name is only a hint here. The counter reports one that is not known."""
    try:
        return model if isinstance(model, Model) else find_model(model) if model else None
    except TokenprismError:
        return None


def _objects(listed: Any) -> list[dict[str, Any]]:
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def _with_choices(request: Request, root: Field) -> Request:
    api, choices, best_of = request.api, root["n"].count(1) or 1, root["best_of"].count(1)
    if choices > 1 and api not in (Api.CHAT, Api.COMPLETIONS):
        root["n"].fail(f"is not a parameter of {api}, which returns one answer a call")
    if best_of and best_of > 1 and api is not Api.COMPLETIONS:
        root["best_of"].fail(f"belongs to the legacy Completions endpoint, not to {api}")
    if best_of and best_of < choices and api is Api.COMPLETIONS:
        root["best_of"].fail("cannot be less than n")
    return (
        replace(request, choices=choices, best_of=best_of or 1)
        if choices > 1 or best_of
        else request
    )
