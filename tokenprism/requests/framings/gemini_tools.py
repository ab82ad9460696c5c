"""Tools as Gemini reads them: bare strings up to 2.0, Python in 2.5, and Gemma's form from 3 on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from tokenprism.requests.framings import schemas
from tokenprism.requests.framings.base import once_a_tool
from tokenprism.requests.json_fields import compact_json
from tokenprism.requests.request import Tool
from tokenprism.text import repair_surrogates

Pieces = list[str]
"""Texts with a control token between them, which quotes a string."""

_QUOTE = "\0"
_PYTHON_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
_PYTHON_TYPES |= {"null": "None", "object": "dict"}
_NOT_SHOWN = ("additionalProperties", "$schema")


def strings(value: Any) -> Iterator[str]:
    """The keys and texts in a value, which is all that Gemini 2.0 bills of it."""
    if isinstance(value, dict):
        value = [each for pair in value.items() for each in pair]
    if isinstance(value, list):
        for each in value:
            yield from strings(each)
    elif isinstance(value, str):
        yield repair_surrogates(value)


@once_a_tool
def billed_strings(tool: Tool) -> list[str]:
    is_json_schema = "json" in str(tool.schema_path[-1:]).lower()  # which 2.0 does not bill
    schema = [] if is_json_schema else _schema_strings(tool.schema)
    return [tool.name, tool.description, *strings([*schema, dict(tool.extras)])]


def _schema_strings(schema: Any) -> Iterator[Any]:
    yield from (schemas.said(schema, key) for key in ("type", "description", "format"))
    yield from (schemas.listed(schema, key) for key in ("enum", "required"))
    yield list(schemas.members(schema))
    inner = [*schemas.members(schema).values(), *schemas.alternatives(schema)]
    for each in filter(None, [*inner, schemas.members(schema, "items")]):
        yield from _schema_strings(each)


@once_a_tool
def declaration(tool: Tool) -> Pieces:
    shown = _gemma_schema(schemas.with_references_inlined(tool.schema))
    return exchange(
        "declaration", tool.name, _without(tool.as_function(), "name") | {"parameters": shown}
    )


def exchange(kind: str, name: str, value: Any) -> Pieces:
    return repair_surrogates(f"{kind}:{name}{_gemma(value)}").split(_QUOTE)


def _gemma(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{_gemma(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_gemma, value)) + "]"
    return _QUOTE + value + _QUOTE if isinstance(value, str) else compact_json(value)


def _gemma_schema(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_gemma_schema, schema))
    if not isinstance(schema, dict):
        return schema
    shown = _without(schema, "properties", *_NOT_SHOWN)
    shown |= {key: _gemma_schema(shown[key]) for key in ("items", "anyOf", "oneOf") if key in shown}
    if kind := schemas.said(schema, "type"):
        shown["type"] = kind.upper()
    if members := schemas.members(schema):
        shown["properties"] = {name: _gemma_schema(each) for name, each in members.items()}
    return dict(sorted(shown.items(), key=str))


def _without(members: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in members.items() if key not in keys}


@once_a_tool
def python(tool: Tool) -> str:
    """A function with a docstring, after a dataclass for each object among its parameters."""
    schema = schemas.with_references_inlined(tool.schema)
    if options := schemas.alternatives(schema):  # a function has one list of parameters
        shared = [*options, schema]
        schema["properties"] = {k: v for each in shared for k, v in schemas.members(each).items()}
    classes: list[str] = []
    signature = "".join(f"    {field},\n" for field in _fields(tool.name, schema, classes))
    about = tool.description + (compact_json(tool.extras) if tool.extras else "")
    function = f"def {tool.name}(\n{signature}) -> dict:\n{_docstring(about, 'Args', schema)}"
    return repair_surrogates("".join([*classes, function]))


def _docstring(about: str, heading: str, schema: Any) -> str:
    lines = (
        f"    {name}: {schemas.said(each)}\n" for name, each in schemas.members(schema).items()
    )
    return f'  """{about}\n\n  {heading}:\n{"".join(lines)}  """\n'


def _fields(owner: str, schema: Any, classes: list[str]) -> list[str]:
    required = schemas.listed(schema, "required")
    return [
        f"{name}: {_python_type(f'{owner}_{name}', member, classes)}"
        + ("" if name in required else " | None = None")
        for name, member in schemas.members(schema).items()
    ]


def _python_type(name: str, schema: Any, classes: list[str]) -> str:
    if not isinstance(schema, dict):
        return "Any"
    if options := schemas.alternatives(schema):
        return " | ".join(_python_type(name, option, classes) for option in options)
    if values := schemas.listed(schema, "enum"):
        return f"Literal[{', '.join(map(repr, values))}]"
    if schemas.members(schema):
        title = name.title().replace("_", "")
        body = "".join(f"  {field}\n" for field in _fields(name, schema, classes))
        about = _docstring(schemas.said(schema), "Attributes", schema)
        classes.append(f"@dataclasses.dataclass(kw_only=True)\nclass {title}:\n{about}{body}\n\n")
        return title
    if "array" in schemas.kinds(schema):
        return f"list[{_python_type(name, schema.get('items'), classes)}]"
    return " | ".join(_PYTHON_TYPES.get(kind, "Any") for kind in schemas.kinds(schema))
