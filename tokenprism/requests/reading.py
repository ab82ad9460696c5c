"""Turn a request body of any supported API into a `Request`."""

from __future__ import annotations

from typing import Any

from tokenprism.requests.json_fields import Field, RequestError, check_nesting, spell_path
from tokenprism.requests.messages import read_messages, read_system
from tokenprism.requests.request import Api, Message, Request, Schema, Text, Uncounted
from tokenprism.text import repair_surrogates

_ANTHROPIC_BLOCKS = ("image", "document", "tool_use", "tool_result", "thinking")
_KEPT_BY_PROVIDER = {
    "previous_response_id": "an earlier response, which the provider keeps",
    "conversation": "a conversation that the provider keeps",
    "prompt": "a stored prompt",
    "mcp_servers": "tools from a remote server",
    "web_search_options": "web search results",
}


def text_request(text: str, model: str) -> Request:
    """Plain text, with nothing around it."""
    return Request(Api.TEXT, model, (Message("user", (Text(repair_surrogates(text)),)),))


def read_request(body: Any, model: str | None = None, fallback_model: str = "") -> Request:
    """Read a request body, or a bare list of messages. `model` overrides the body's own."""
    if not isinstance(body, dict | list):
        Field(body).expected("a request object or a list of messages")
    check_nesting(body)
    root = Field(body if isinstance(body, dict) else {"messages": body})
    model = model or root["model"].text("").strip() or fallback_model
    api = _api_of(root, model)
    if not model:
        raise RequestError('The request names no model. Add "model", or choose one.')
    messages = _messages(root, api) if isinstance(body, dict) else read_messages(Field(body))
    tools = [_tool(tool) for tool in root["tools"].items() + root["functions"].items()]
    uncounted = [tool for tool in tools if isinstance(tool, Uncounted)]
    if api is not Api.COMPLETIONS:
        uncounted += [Uncounted(key, what) for key, what in _KEPT_BY_PROVIDER.items() if root[key]]
    tool_choice, chosen_tool = _tool_choice(root["tool_choice"] or root["function_call"])
    max_output = root["max_completion_tokens"] or root["max_output_tokens"] or root["max_tokens"]
    choices, best_of = _choices(root, api)
    return Request(
        api=api,
        model=model,
        messages=tuple(messages),
        tools=tuple(tool for tool in tools if isinstance(tool, Schema)),
        tool_choice=tool_choice,
        chosen_tool=chosen_tool,
        legacy_functions=bool(root["functions"]),
        response_schema=_response_schema(root),
        uncounted=tuple(uncounted),
        max_output=max_output.count(),
        reasoning_budget=root["thinking"]["budget_tokens"].count(),
        choices=choices,
        best_of=best_of,
        body=root.value,
    )


def _api_of(root: Field, model: str) -> Api:
    if root["messages"]:
        if root["input"]:
            root["input"].fail("cannot be in the same request as messages")
        return Api.ANTHROPIC if _is_anthropic(root, model) else Api.CHAT
    if isinstance(root["prompt"].value, str | list):
        return Api.COMPLETIONS
    if root["input"] and ("embedding" in model or model.startswith("voyage")):
        return Api.TEXT
    if any(root[key] for key in ("input", "instructions", *_KEPT_BY_PROVIDER)):
        return Api.RESPONSES
    raise RequestError(
        'This is not a request: it needs "messages" (Chat Completions, Anthropic), '
        '"input" (Responses) or "prompt" (Completions).'
    )


def _is_anthropic(root: Field, model: str) -> bool:
    messages, tools = root["messages"].items(), root["tools"].items()
    if root["system"] or any(tool["input_schema"] for tool in tools):
        return True
    contents = [each["content"] for each in messages if isinstance(each["content"].value, list)]
    kinds = [block["type"].value for content in contents for block in content.items()]
    if any(kind in _ANTHROPIC_BLOCKS for kind in kinds):
        return True
    # Claude is also served through endpoints that take OpenAI's shape.
    openai_shaped = (
        any(each["role"].value not in ("user", "assistant") for each in messages)
        or any(tool["function"] for tool in tools)
        or "image_url" in kinds
    )
    return "claude" in model.lower() and not openai_shaped


def _messages(root: Field, api: Api) -> list[Message]:
    if api in (Api.COMPLETIONS, Api.TEXT):
        given = root["prompt"] or root["input"]
        texts = [given] if isinstance(given.value, str) else given.items()
        suffix = [Text(root["suffix"].text(), ("suffix",))] if root["suffix"] else []
        return [Message("text", (Text(text.text(), text.path), *suffix)) for text in texts]
    system = read_system(root["system"] or root["instructions"])
    if root["system"] and root["instructions"]:
        root["instructions"].fail("cannot be in the same request as system")
    if isinstance(root["input"].value, str):
        return [*system, Message("user", (Text(root["input"].text(), ("input",)),))]
    return system + read_messages(root["messages"] or root["input"])


def _tool(tool: Field) -> Schema | Uncounted:
    kind = tool["type"].text("function")
    if kind not in ("function", "custom"):
        return Uncounted(spell_path(tool.path), f"the provider's own {kind[:40]} tool")
    tool = tool[kind] or tool
    return _schema(tool, tool["name"].text(), tool["parameters"] or tool["input_schema"])


def _response_schema(root: Field) -> Schema | None:
    holder = (
        root["response_format"]["json_schema"]
        or root["text"]["format"]
        or root["output_config"]["format"]
        or root["output_format"]
    )
    if not holder["schema"]:
        return None
    return _schema(holder, holder["name"].text("response"), holder["schema"])


def _schema(holder: Field, name: str, schema: Field) -> Schema:
    if schema["properties"]:
        schema["properties"].mapping()
    about = holder["description"]
    extras = {key: holder[key].value for key in ("input_examples", "format") if holder[key]}
    return Schema(name, about.text(""), schema.mapping() if schema else {}, about.path, extras)


def _tool_choice(choice: Field) -> tuple[str, str]:
    if not choice or isinstance(choice.value, str):
        return choice.one_of(("auto", "none", "required")) if choice else "auto", ""
    if name := choice["function"]["name"] or choice["custom"]["name"] or choice["name"]:
        return "named", name.text()
    return {"any": "required", "none": "none"}.get(choice["type"].text(), "auto"), ""


def _choices(root: Field, api: Api) -> tuple[int, int]:
    choices, best_of = root["n"].count(1) or 1, root["best_of"].count(1)
    if choices > 1 and api not in (Api.CHAT, Api.COMPLETIONS):
        root["n"].fail(f"is not a parameter of {api}, which returns one answer a call")
    if best_of and best_of > 1 and api is not Api.COMPLETIONS:
        root["best_of"].fail(f"belongs to the legacy Completions endpoint, not to {api}")
    if best_of and best_of < choices and api is Api.COMPLETIONS:
        root["best_of"].fail("cannot be less than n")
    return choices, best_of or 1
