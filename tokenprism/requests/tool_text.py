"""Tool definitions as OpenAI's models read them: TypeScript-like declarations.

A schema comes from the user and can hold anything, so whatever is not understood is `any`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from tokenprism.requests.json_fields import MAX_NESTING, compact_json
from tokenprism.requests.request import Schema
from tokenprism.text import repair_surrogates

_SIMPLE = {"string": "string", "integer": "number", "number": "number"}
_SIMPLE |= {"boolean": "boolean", "null": "null"}


def namespace(declarations: Iterable[str]) -> str:
    return f"namespace functions {{\n\n{''.join(declarations)}}} // namespace functions"


def declaration(tool: Schema, nested_comments: bool = True) -> str:
    comment = f"// {tool.description}\n" if tool.description else ""
    writer = _Writer(tool.schema, nested_comments)
    if members := writer.members(tool.schema, indent=0, depth=0):
        parameters = f"_: {{\n{members}\n}}"
    elif tool.schema.keys() & {"$ref", "anyOf", "oneOf", "allOf"}:
        parameters = f"_: {writer.type_of(tool.schema, indent=0, depth=0)}"
    else:
        parameters = ""
    extras = f"// {compact_json(tool.extras)}\n" if tool.extras else ""
    return repair_surrogates(f"{comment}{extras}type {tool.name} = ({parameters}) => any;\n\n")


def response_format(schema: Schema) -> str:
    comment = f"// {schema.description}\n" if schema.description else ""
    return f"# Response Formats\n\n## {schema.name}\n\n{comment}{compact_json(schema.schema)}"


class _Writer:
    def __init__(self, root: Mapping[str, Any], nested_comments: bool) -> None:
        self.nested_comments = nested_comments
        self.unwritten = {**_members(root, "definitions"), **_members(root, "$defs")}

    def members(self, schema: Mapping[str, Any], indent: int, depth: int) -> str:
        required = {name for name in _items(schema, "required") if isinstance(name, str)}
        lines, commented = [], self.nested_comments or not indent
        for name, member in _members(schema, "properties").items():
            if commented and isinstance(member, dict) and member.get("description"):
                lines.append(f"// {member['description']}")
            mark = "" if name in required else "?"
            lines.append(f"{name}{mark}: {self.type_of(member, indent, depth + 1)},")
        return "\n".join(" " * indent + line for line in lines)

    def type_of(self, schema: Any, indent: int, depth: int) -> str:
        if not isinstance(schema, dict) or depth > MAX_NESTING:
            return "any"
        if "$ref" in schema:
            # Written out once and named after that, so that cycles end and the text stays small.
            name = str(schema["$ref"]).rpartition("/")[2]
            if name not in self.unwritten:
                return name
            return self.type_of(self.unwritten.pop(name), indent, depth + 1)
        if options := _items(schema, "anyOf") or _items(schema, "oneOf") or _items(schema, "allOf"):
            return " | ".join(self.type_of(option, indent, depth + 1) for option in options)
        if values := _items(schema, "enum"):
            return " | ".join(map(compact_json, values))
        kind = schema.get("type", "object" if "properties" in schema else None)
        kinds = dict.fromkeys(map(str, _items(schema, "type") or [kind]))
        return " | ".join(self._of_kind(kind, schema, indent, depth) for kind in kinds)

    def _of_kind(self, kind: str, schema: Mapping[str, Any], indent: int, depth: int) -> str:
        if kind == "object":
            return f"{{\n{self.members(schema, indent + 2, depth)}\n}}"
        if kind == "array":
            return f"{self.type_of(schema.get('items'), indent, depth + 1)}[]"
        return _SIMPLE.get(kind, "any")


def _members(schema: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    return value if isinstance(value := schema.get(key), dict) else {}


def _items(schema: Mapping[str, Any], key: str) -> list[Any]:
    return value if isinstance(value := schema.get(key), list) else []
