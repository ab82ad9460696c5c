"""Read messages and their content. The APIs name their blocks differently, so one reader serves."""

from __future__ import annotations

from tokenprism.requests.attachments import read_document, read_image
from tokenprism.requests.json_fields import Field, compact_json, spell_path
from tokenprism.requests.request import Block, Message, Text, ToolCall, Uncounted

MAX_MESSAGES = 100_000
ROLES = ("system", "developer", "user", "assistant", "tool", "function")

_HIDDEN = {
    "reasoning": "earlier reasoning, which is encrypted or kept by the provider",
    "thinking": "earlier thinking, which the provider may keep or drop",
    "redacted_thinking": "earlier thinking, which is encrypted",
    "item_reference": "an item that the provider keeps",
    "input_audio": "audio",
}


def read_system(content: Field) -> list[Message]:
    return [Message("system", _blocks(content))] if content.value else []


def read_messages(listed: Field) -> list[Message]:
    if isinstance(listed.value, list) and len(listed.value) > MAX_MESSAGES:
        listed.fail(f"has {len(listed.value):,} messages; the limit is {MAX_MESSAGES:,}")
    return [message for item in listed.items() for message in _item(item)]


def _item(item: Field) -> list[Message]:
    item.mapping()
    match kind := item["type"].text("message"):
        case "function_call" | "custom_tool_call":
            return [Message("assistant", (_call(item, item["call_id"]),))]
        case "function_call_output" | "custom_tool_call_output":
            return [Message("tool", _blocks(item["output"]), answers=item["call_id"].text(""))]
        case _ if kind == "message" or item["role"]:
            return _message(item)
        case _:
            return [Message("assistant", (_hidden(item, kind),))]


def _message(item: Field) -> list[Message]:
    role, content = item["role"].one_of(ROLES), item["content"]
    if not content and role not in ("assistant", "function"):
        content.expected("text or a list of parts")
    # Anthropic puts tool results inside a user message; the others give each its own.
    parts = content.items() if isinstance(content.value, list) else []
    results = [
        Message("tool", _blocks(part["content"]), answers=part["tool_use_id"].text(""))
        for part in parts
        if part["type"].value == "tool_result"
    ]
    blocks = [*_blocks(content), *_blocks(item["refusal"])]
    blocks += [
        _call(c["function"] or c["custom"] or c, c["id"]) for c in item["tool_calls"].items()
    ]
    if legacy := item["function_call"]:
        blocks.append(ToolCall("", legacy["name"].text(), legacy["arguments"].text(""), True))
    if item["reasoning_content"].value:
        blocks.append(_hidden(item["reasoning_content"], "thinking"))
    if item["audio"]:
        blocks.append(_hidden(item["audio"], "input_audio"))
    if results and not blocks:
        return results
    name, answers = item["name"].text(""), item["tool_call_id"].text("")
    return [*results, Message(role, tuple(blocks), name, answers)]


def _blocks(content: Field) -> tuple[Block, ...]:
    if isinstance(content.value, str):
        return (Text(content.text(), content.path),)
    if content and not isinstance(content.value, list):
        content.expected("text or a list of parts")
    return tuple(block for part in content.items() for block in _part(part))


def _part(part: Field) -> tuple[Block, ...]:
    match kind := part["type"].text():
        case "text" | "input_text" | "output_text":
            return (Text(part["text"].text(), part["text"].path),)
        case "refusal":
            return _blocks(part["refusal"])
        case "image_url" | "input_image" | "image":
            return (read_image(part),)
        case "document" if part["source"]["type"].value == "content":
            return _blocks(part["source"]["content"])
        case "file" | "input_file" | "document":
            return (read_document(part), *_blocks(part["context"]))
        case "search_result":
            return _blocks(part["title"]) + _blocks(part["content"])
        case "tool_use":
            return (_call(part, part["id"]),)
        case "tool_result" if len(part.path) <= len(("messages", 0, "content", 0)):
            return ()  # a message of its own
        case _:
            return (_hidden(part, kind),)


def _call(call: Field, call_id: Field) -> ToolCall:
    given = call["arguments"] or call["input"]
    arguments = compact_json(given.value) if isinstance(given.value, dict) else given.text("")
    return ToolCall(call_id.text(""), call["name"].text(), arguments)


def _hidden(field: Field, kind: str) -> Uncounted:
    what = _HIDDEN.get(kind, f"a part of type {kind[:40]!r}, for which there is no counting rule")
    return Uncounted(spell_path(field.path), what)
