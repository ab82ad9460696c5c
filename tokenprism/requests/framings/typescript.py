"""Tool definitions as OpenAI's models read them: TypeScript-like declarations."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from tokenprism.requests.framings import schemas
from tokenprism.requests.framings.base import once_a_tool
from tokenprism.requests.json_fields import compact_json
from tokenprism.requests.request import Tool
from tokenprism.text import repair_surrogates

SIMPLE_TYPES = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean"}
_END = ";\n\n"


def namespace(declarations: Iterable[str]) -> str:
    return f"namespace functions {{\n\n{''.join(declarations)}}} // namespace functions"


def response_format(shape: Tool, schema: str) -> str:
    comment = f"// {shape.description}\n" if shape.description else ""
    return f"# Response Formats\n\n## {shape.name}\n\n{comment}{schema}"


def added_tokens(declaration: str, count: Callable[[str], int]) -> int:
    """A comment's slashes can share a token with the end of the declaration before it."""
    return count(_END + declaration) - count(_END)


@once_a_tool
def compact(tool: Tool) -> str:
    """From GPT-4o on: an object with nothing to comment on stands on one line."""
    return _Declaration(is_compact=True).write(tool)


@once_a_tool
def spread(tool: Tool) -> str:
    """Up to GPT-4: a property a line, and no comments inside nested objects."""
    return _Declaration(is_compact=False).write(tool)


@dataclass(frozen=True)
class _Declaration:
    is_compact: bool

    def write(self, tool: Tool) -> str:
        schema = schemas.with_references_inlined(tool.schema)
        parameters = ""
        if schemas.members(schema) or schemas.alternatives(schema):
            about = self._comment(schemas.said(schema)) if self.is_compact else ""
            parameters = f"_: {about}{self._type(schema, depth=0)}"
        extras = f"// {compact_json(tool.extras)}\n" if tool.extras else ""
        comments = self._comment(tool.description) + extras
        return repair_surrogates(f"{comments}type {tool.name} = ({parameters}) => any{_END}")

    def _comment(self, text: str) -> str:
        lines = [line.strip() for line in text.split("\n")] if self.is_compact else [text]
        return "".join(f"// {line}\n" for line in lines if line)

    def _type(self, schema: Any, depth: int) -> str:
        if not isinstance(schema, dict):
            return "any"
        if reference := schemas.said(schema, "$ref"):
            return reference.rpartition("/")[2]
        if options := schemas.alternatives(schema):
            return " | ".join(self._type(option, depth) for option in options)
        is_constant = "const" in schema and self.is_compact
        if values := [schema["const"]] if is_constant else schemas.listed(schema, "enum"):
            return " | ".join(map(compact_json, values))
        return " | ".join(self._of_kind(kind, schema, depth) for kind in schemas.kinds(schema))

    def _of_kind(self, kind: str, schema: dict[str, Any], depth: int) -> str:
        if kind == "object":
            return self._object(schema, depth)
        if kind == "array":
            return f"{self._type(schema.get('items'), depth)}[]"
        return "null" if kind == "null" else SIMPLE_TYPES.get(kind, "any")

    def _object(self, schema: dict[str, Any], depth: int) -> str:
        required = schemas.listed(schema, "required")
        members = schemas.members(schema)
        fields = [
            f"{name}{'' if name in required else '?'}: {self._type(member, depth + 1)}"
            for name, member in members.items()
        ]
        remarks = [self._remarks(member, depth) for member in members.values()]
        if self.is_compact and not any(above or after for above, after in remarks):
            return f"{{ {', '.join(fields)} }}" if fields else "object"
        indent = "" if self.is_compact else "  " * depth
        pairs = zip(fields, remarks, strict=True)
        lines = (f"{above}{indent}{field},{after}\n" for field, (above, after) in pairs)
        return "{\n" + "".join(lines) + "}"

    def _remarks(self, member: Any, depth: int) -> tuple[str, str]:
        """The comments above a property and after it."""
        if not self.is_compact:
            return "" if depth else self._comment(schemas.said(member)), ""
        examples = map(compact_json, schemas.listed(member, "examples"))
        inner = [*schemas.alternatives(member), schemas.members(member, "items")]
        about = [schemas.said(member, "title"), *map(schemas.said, [member, *inner]), *examples]
        has_default = isinstance(member, dict) and "default" in member
        default = f" // default: {compact_json(member['default'])}" if has_default else ""
        return self._comment("\n".join(about)), default
