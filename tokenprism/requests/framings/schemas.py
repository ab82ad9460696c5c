"""Look into a JSON Schema. It comes from the user and can hold anything, so nothing here raises."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tokenprism.requests.json_fields import MAX_NESTING


def members(schema: Any, key: str = "properties") -> Mapping[str, Any]:
    value = schema.get(key) if isinstance(schema, dict) else None
    return value if isinstance(value, dict) else {}


def listed(schema: Any, key: str) -> list[Any]:
    value = schema.get(key) if isinstance(schema, dict) else None
    return value if isinstance(value, list) else []


def said(schema: Any, key: str = "description") -> str:
    value = schema.get(key) if isinstance(schema, dict) else None
    return value if isinstance(value, str) else ""


def alternatives(schema: Any) -> list[Any]:
    return listed(schema, "anyOf") or listed(schema, "oneOf") or listed(schema, "allOf")


def kinds(schema: Mapping[str, Any]) -> list[str]:
    kind = schema.get("type", "object" if "properties" in schema else "")
    return list(dict.fromkeys(str(each).lower() for each in listed(schema, "type") or [kind]))


def with_references_inlined(root: Mapping[str, Any]) -> dict[str, Any]:
    """Each definition is written where it is first used, so that cycles end."""
    unwritten = {**members(root, "definitions"), **members(root, "$defs")}

    def inlined(value: Any, depth: int) -> Any:
        if depth > MAX_NESTING:
            return None
        if isinstance(value, list):
            return [inlined(each, depth + 1) for each in value]
        if not isinstance(value, dict):
            return value
        name = said(value, "$ref").rpartition("/")[2]
        if isinstance(unwritten.get(name), dict):
            own = {key: each for key, each in value.items() if key != "$ref"}
            return inlined({**unwritten.pop(name), **own}, depth + 1)
        return {key: inlined(each, depth + 1) for key, each in value.items()}

    rest = {key: value for key, value in root.items() if key not in ("$defs", "definitions")}
    schema: dict[str, Any] = inlined(rest, 0) if unwritten else rest
    return schema
