"""Read JSON with errors that say where: a line and column, or the path of a field."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from tokenprism.errors import TokenprismError
from tokenprism.text import repair_surrogates

MAX_NESTING = 100
MAX_NUMBER = 10**12
# A string literal, for code that edits JSON as text so that the rest keeps its spelling.
JSON_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'

Path = tuple[str | int, ...]

_TOO_DEEP = f"The JSON is nested more than {MAX_NESTING} levels deep."
_OPENING_FENCE = re.compile(r"(\s*)```\w*")
_TRAILING_COMMA = re.compile(r",\s*(?=[\]}])")
_KINDS = {dict: "an object", list: "a list", str: "text", bool: "true or false"}


class RequestError(TokenprismError):
    """A request or a usage object that cannot be read."""


def parse_json(source: str) -> Any:
    """Parse JSON, or raise a `RequestError` with the line and column of the fault."""
    if not source.strip():
        raise RequestError("There is no JSON to read: the input is empty.")
    try:
        return json.loads(_unwrapped(source), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        fault = _at_the_bracket(error)
        raise RequestError(
            f"Not valid JSON at line {fault.lineno}, column {fault.colno}: {_explain(fault)}."
        ) from None
    except RecursionError:
        raise RequestError(_TOO_DEEP) from None
    except ValueError:
        raise RequestError("The JSON holds a number with too many digits.") from None


def compact_json(value: Any) -> str:
    return repair_surrogates(
        json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    )


def as_json(value: Any, depth: int = 1) -> Any:
    """What an SDK would send for the arguments of a call, which can hold its own objects."""
    if isinstance(value, str):
        return value
    if type(value).__name__ in ("Omit", "NotGiven"):
        return None
    if hasattr(value, "model_dump") and not isinstance(value, type):
        try:
            value = value.model_dump(mode="json", by_alias=True, exclude_none=True)
        except (RuntimeError, ValueError):  # pydantic's, for a function or a class inside
            raise RequestError(
                f"The {type(value).__name__} holds something that is not JSON."
                " Give a function or a class as its JSON Schema."
            ) from None
    if not isinstance(value, Mapping | list | tuple):
        return value
    if depth > MAX_NESTING:
        raise RequestError(_TOO_DEEP)
    if isinstance(value, Mapping):
        return {key: as_json(each, depth + 1) for key, each in value.items()}
    return [as_json(each, depth + 1) for each in value]


def check_nesting(value: Any, depth: int = 1) -> None:
    if depth > MAX_NESTING:
        raise RequestError(_TOO_DEEP)
    for child in value.values() if isinstance(value, dict) else value:
        if isinstance(child, dict | list | tuple):
            check_nesting(child, depth + 1)


def spell_path(path: Path) -> str:
    """`("messages", 0, "role")` as `messages[0].role`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".") or "The top level"


@dataclass(slots=True)
class Field:
    """A JSON value that knows its path. A field that is missing or null is false."""

    value: Any
    path: Path = ()

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> Field:
        if self.value is None:
            return type(self)(None, (*self.path, key))
        members = self.mapping()
        if key not in members:
            # Skipping "Tools" or "tools " would give a count that is too low, with no warning.
            for other in members:
                if str(other).strip().lower() == key:
                    Field(None, (*self.path, str(other))).fail(f'should be spelt "{key}"')
        return type(self)(members.get(key), (*self.path, key))

    def first(self, *keys: str) -> Field:
        """The first of these fields that is there."""
        return next((self[key] for key in keys if self[key]), self[keys[0]])

    def name_of(self, key: str) -> str:
        """A key as the reader spells it."""
        return key

    def mapping(self) -> Mapping[str, Any]:
        return self.value if isinstance(self.value, dict) else self.expected("an object")

    def items(self) -> list[Field]:
        """The items of a list; none if the field is missing."""
        if self and not isinstance(self.value, list | tuple):
            self.expected("a list")
        return [type(self)(item, (*self.path, at)) for at, item in enumerate(self.value or ())]

    def text(self, default: str | None = None) -> str:
        if not self and default is not None:
            return default
        return (
            repair_surrogates(self.value) if isinstance(self.value, str) else self.expected("text")
        )

    def one_of(self, allowed: Collection[str]) -> str:
        if (value := self.text()) not in allowed:
            self.fail(f"should be one of {', '.join(allowed)}, not {value[:40]!r}")
        return value

    def count(self, least: int = 0) -> int | None:
        """A whole number; None if the field is missing."""
        if not self:
            return None
        number = self.value
        if type(number) not in (int, float):
            self.expected("a whole number")
        if not least <= number <= MAX_NUMBER or number % 1:
            self.fail(f"should be a whole number from {least} to {MAX_NUMBER:,}")
        return int(number)

    def expected(self, kind: str) -> NoReturn:
        if not self:
            self.fail(f"is missing; it should be {kind}")
        other = "a number" if isinstance(self.value, int | float) else type(self.value).__name__
        self.fail(f"should be {kind}, not {_KINDS.get(type(self.value), other)}")

    def fail(self, problem: str) -> NoReturn:
        raise RequestError(f"{spell_path(self.path)} {problem.rstrip('.')}.")


def _unwrapped(source: str) -> str:
    """Without the Markdown fence that comes with a copy from a chat. Line numbers stay."""
    source = source.removeprefix("\ufeff")
    if fence := _OPENING_FENCE.match(source):
        return fence[1] + source[fence.end() :].rstrip().removesuffix("```")
    return source


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise RequestError(f"The key {key[:40]!r} appears twice in one JSON object. Keep one.")
    return members


def _at_the_bracket(error: json.JSONDecodeError) -> json.JSONDecodeError:
    """Python 3.13 points at a trailing comma, and earlier versions at the bracket after it."""
    if comma := _TRAILING_COMMA.match(error.doc, error.pos):
        return json.JSONDecodeError(error.msg, error.doc, comma.end())
    return error


def _explain(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if before.endswith(",") and rest.startswith(("}", "]")):
        return "the comma before this bracket must go"
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if rest.startswith(("'", "“")):
        return 'JSON needs straight double quotes (")'
    if not before and not rest.startswith(("{", "[")):
        return "it should start with { or ["
    if error.msg == "Extra data":
        return "more follows the end of the first value; give one at a time"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
