"""Harmony, the published format of gpt-oss, with its default system message."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date
from typing import Any

from tokenprism.requests.framings import schemas, typescript
from tokenprism.requests.framings.base import once_a_tool
from tokenprism.requests.framings.published import Control, PublishedFramer
from tokenprism.requests.json_fields import compact_json
from tokenprism.requests.request import SYSTEM_ROLES, Tool
from tokenprism.text import repair_surrogates

_START, _CHANNEL, _MESSAGE = Control("<|start|>"), Control("<|channel|>"), Control("<|message|>")
_END, _CALL, _RETURN = Control("<|end|>"), Control("<|call|>"), Control("<|return|>")
# The format fixes this wording.
_SYSTEM = (
    "You are ChatGPT, a large language model trained by OpenAI.\nKnowledge cutoff: 2024-06\n"
    "Current date: {}\n\nReasoning: {}\n\n"
    "# Valid channels: analysis, commentary, final. Channel must be included for every message."
)
_ABOUT_CALLS = "\nCalls to these tools must go to the commentary channel: 'functions'."


class HarmonyFramer(PublishedFramer):
    def opening(self) -> list[str]:
        request = self.request
        text = _SYSTEM.format(date.today(), self.effort)
        return _message("system", text + _ABOUT_CALLS * bool(request.tools))

    @property
    def _has_instructions(self) -> bool:
        return any(first.role in SYSTEM_ROLES for first in self.request.messages[:1])

    def tool_runs(self) -> list[str]:
        """The developer message: the first system text, the tools and the response's schema."""
        request, sections = self.request, []
        if self._has_instructions:
            sections.append(f"# Instructions\n\n{request.messages[0].text}")
        if request.tools:
            declared = typescript.namespace(map(_declaration, request.tools))
            sections.append(f"# Tools\n\n## functions\n\n{declared}")
        if shape := request.response_schema:
            sections.append(self.response_schema(shape)[0])
        return _message("developer", "\n\n".join(sections)) if sections else []

    def tool(self, tool: Tool) -> tuple[str, int]:
        return _declaration(tool), typescript.added_tokens(_declaration(tool), self.count)

    def response_schema(self, shape: Tool) -> tuple[str, int]:
        text = typescript.response_format(shape, compact_json(shape.schema))
        return text, self.count(text)

    def around(self, index: int) -> int:
        return 0 if index == 0 and self._has_instructions else super().around(index)

    def rest(self) -> dict[str, int]:
        roles, developer = super().rest().values()
        developer -= self.written(0) if self._has_instructions else 0
        if shape := self.request.response_schema:
            developer -= self.response_schema(shape)[1]
        return {"Default system message": roles, "Developer message": developer}

    def turn(self, index: int) -> list[str]:
        message, is_last = self.request.messages[index], index == len(self.request.messages) - 1
        if message.role in SYSTEM_ROLES:
            return _message("developer", f"# Instructions\n\n{message.text}") if index else []
        if message.role in ("tool", "function"):
            author = f"functions.{message.tool_name}"
            return _message(author, message.text, [" to=assistant", _CHANNEL, "commentary"])
        if message.role != "assistant":
            return _message(message.role, message.text)
        runs = []
        if message.text or not message.calls:
            channel = [_CHANNEL, "commentary" if message.calls else "final"]
            ends_example = is_last and not self.opens_reply and not message.calls
            runs = _message("assistant", message.text, channel, _RETURN if ends_example else _END)
        for call in message.calls:
            header = [f" to=functions.{call.name}", _CHANNEL, "commentary", " json"]
            runs += _message("assistant", call.arguments, header, _CALL)
        return runs[:-1] if is_last and self.request.continues else runs

    def closing(self) -> list[str]:
        return [_START, "assistant"] if self.opens_reply else []

    def reasons(self) -> list[str]:
        return ["This is Harmony with its default system message, which a host may change."]


def _message(author: str, text: str, header: Iterable[str] = (), end: Control = _END) -> list[str]:
    return [_START, author, *header, _MESSAGE, text, end]


@once_a_tool
def _declaration(tool: Tool) -> str:
    comment = "".join(f"// {line}\n" for line in tool.description.splitlines())
    parameters = f"_: {_type(tool.schema, '')}" if tool.schema else ""
    return repair_surrogates(f"{comment}type {tool.name} = ({parameters}) => any;\n\n")


def _type(schema: Any, indent: str) -> str:
    if options := schemas.listed(schema, "oneOf"):
        return "".join(
            f"\n{indent} | {_type(each, indent + '   ')}{_aside(each)}" for each in options
        )
    if names := [each for each in schemas.listed(schema, "type") if isinstance(each, str)]:
        return " | ".join("number" if name == "integer" else name for name in names)
    match kind := schemas.said(schema, "type"):
        case "object":
            about = f"{indent}// {schemas.said(schema)}\n" if schemas.said(schema) else ""
            required = schemas.listed(schema, "required")
            members = schemas.members(schema).items()
            lines = (_property(name, each, name in required, indent) for name, each in members)
            return f"{about}{{\n{''.join(lines)}{indent}}}"
        case "array":
            return f"{_type(schema['items'], indent)}[]" if "items" in schema else "Array<any>"
        case "string" if values := [
            v for v in schemas.listed(schema, "enum") if isinstance(v, str)
        ]:
            return " | ".join(f'"{value}"' for value in values)
        case _:
            return typescript.SIMPLE_TYPES.get(kind, "any")


def _property(name: str, schema: Any, required: bool, indent: str) -> str:
    title, about = schemas.said(schema, "title"), schemas.said(schema)
    comments = [*([f" {title}", ""] if title else []), *([f" {about}"] if about else [])]
    if examples := schemas.listed(schema, "examples"):
        comments += [" Examples:", *(f' - "{each}"' for each in examples if isinstance(each, str))]
    above = "".join(f"{indent}//{comment}\n" for comment in comments)
    head = f"{above}{indent}{name}{'' if required else '?'}:"
    if schemas.listed(schema, "oneOf"):
        return f"{head}{_type(schema, indent)}\n{indent},\n"
    written = _type(schema, indent + "    ")
    if isinstance(schema, dict) and schema.get("nullable") is True and "null" not in written:
        written += " | null"
    default = _default(schema)
    return f"{head} {written},{default and ' // ' + default}\n"


def _aside(option: Any) -> str:
    remark = " ".join(filter(None, (schemas.said(option), _default(option))))
    return remark and f" // {remark}"


def _default(schema: Any) -> str:
    if not isinstance(schema, dict) or "default" not in schema:
        return ""
    value = schema["default"]
    if not isinstance(value, str):
        return f"default: {compact_json(value)}"
    return f"default: {value}" if schemas.listed(schema, "enum") else f'default: "{value}"'
