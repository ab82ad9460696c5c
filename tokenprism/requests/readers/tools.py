"""Tool definitions. People move them between APIs, so every shape is read wherever it stands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from tokenprism.requests.json_fields import Field
from tokenprism.requests.readers.common import hidden, names, unread
from tokenprism.requests.request import Tool, Uncounted

_SCHEMA_KEYS = (
    *("parameters", "input_schema", "inputSchema"),
    *("parameters_json_schema", "parametersJsonSchema"),
)
_COUNTED_AS_JSON = ("input_examples", "format", "output_schema")
_KNOWN = {*_SCHEMA_KEYS, *_COUNTED_AS_JSON} | names(
    "type name description strict defer_loading cache_control eager_input_streaming async behavior"
    # An MCP client keeps these for itself.
    " title annotations icons _meta execution outputSchema"
)
_DECLARATIONS = ("functionDeclarations", "function_declarations")


def read_tools(listed: Iterable[Field]) -> tuple[tuple[Tool, ...], list[Uncounted]]:
    found = [each for entry in listed for each in _entry(entry)]
    tools = tuple(each for each in found if isinstance(each, Tool))
    return tools, [each for each in found if isinstance(each, Uncounted)]


def tool_entries(tools: Field) -> list[Field]:
    """The items of a list of tools, or of the MCP reply that holds one."""
    while isinstance(tools.value, dict) and (inner := tools["result"] or tools["tools"]):
        tools = inner
    if isinstance(tools.value, dict) and _is_tool(tools.value):
        return [tools]
    return tools.items()


def is_tool_list(value: Any) -> bool:
    """Whether parsed JSON holds tools and nothing to say: a list of them, or an MCP reply."""
    if isinstance(value, dict):
        if value.keys() <= {"jsonrpc", "id", "result"}:
            return isinstance(value.get("result"), dict) and is_tool_list(value["result"])
        alone = value.keys() <= {"tools", "nextCursor", "_meta", "model"}
        return isinstance(value.get("tools"), list) if alone else _is_tool(value)
    return isinstance(value, list) and bool(value) and any(map(_is_tool, value))


def read_schema(holder: Field, name: str, schema: Field) -> Tool:
    members = schema.mapping() if schema else {}
    if members.get("properties") is not None:
        Field(members["properties"], (*schema.path, "properties")).mapping()
    about = holder["description"]
    return Tool(name, about.text(""), members, holder.path, about.path, schema.path)


def _is_tool(value: Any) -> bool:
    if not isinstance(value, dict) or value.keys() & {"role", "messages", "input", "contents"}:
        return False
    if value.keys() & {"function", "custom", *_DECLARATIONS}:
        return True
    return "name" in value and bool(value.keys() & {"description", *_SCHEMA_KEYS})


def _entry(entry: Field) -> Iterator[Tool | Uncounted]:
    members = entry.mapping()
    kind = entry["type"].text("function")
    if kind == "namespace":
        yield from _namespace(entry)
    elif kind not in ("function", "custom"):
        yield hidden(entry, f"the provider's own {kind[:40]} tool")
    elif members.keys() & {kind, "type", "name", "description", *_SCHEMA_KEYS} or not members:
        yield from _function(entry, entry[kind] or entry)
        if entry[kind]:
            yield from unread(entry, {*_KNOWN, kind})
    else:  # Gemini's entries each name their kinds of tool
        for key in members:
            if key in _DECLARATIONS:
                for declared in entry[key].items():
                    yield from _function(declared, declared)
            elif entry[key]:
                yield hidden(entry[key], f"the provider's own {key[:40]} tool")


def _function(entry: Field, holder: Field) -> Iterator[Tool | Uncounted]:
    key = next((key for key in _SCHEMA_KEYS if key in holder.mapping()), "parameters")
    yield replace(
        read_schema(holder, holder["name"].text(), holder[key]),
        path=entry.path,
        extras={key: holder[key].value for key in _COUNTED_AS_JSON if holder[key]},
        deferred=bool(holder["defer_loading"].value),
        source=entry.value,
    )
    yield from unread(holder, _KNOWN)


def _namespace(entry: Field) -> Iterator[Tool | Uncounted]:
    """A namespace's name and description are paid for once, so they go with its first tool."""
    heading = {"namespace": f"{entry['name'].text()} {entry['description'].text('')}"}
    for each in (each for member in entry["tools"].items() for each in _entry(member)):
        if heading and isinstance(each, Tool):
            each, heading = replace(each, extras={**each.extras, **heading}), {}
        yield each
    yield from unread(entry, names("type name description tools"))
