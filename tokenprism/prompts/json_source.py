"""Write a changed JSON value back in the layout of its source, so that a diff shows only edits."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

_DECODER = json.JSONDecoder()
_OPENING = re.compile(r"[\[{]")
_BETWEEN = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"[ \t]*")
_FIRST_INDENT = re.compile(r"\n([ \t]+)")


class _Member(NamedTuple):
    """An item of a list, or a key with its value."""

    key: str | int
    start: int
    value_start: int
    end: int


def rewritten(source: str, old: Any, new: Any) -> str:
    """`source`, which reads as `old`, changed as little as it takes to read as `new`.

    >>> rewritten('{"a": 1.50,  "b": [1, 2]}', {"a": 1.5, "b": [1, 2]}, {"a": 1.5, "b": [2]})
    '{"a": 1.50,  "b": [2]}'
    """
    opening = _OPENING.search(source)
    if new is old or not opening:
        return source
    start, end = opening.start(), max(source.rfind("]"), source.rfind("}")) + 1
    return source[:start] + _Writer(source).write(start, end, old, new) + source[end:]


class _Writer:
    def __init__(self, source: str) -> None:
        self.source = source
        indent = _FIRST_INDENT.search(source)
        self.indent = indent[1] if indent else None
        self.colon = ": " if '": ' in source or '":' not in source else ":"
        self.line_end = "\r\n" if "\r\n" in source else "\n"
        self.escapes = source.isascii() and "\\u" in source

    def write(self, start: int, end: int, old: Any, new: Any) -> str:
        if type(old) is type(new) and isinstance(new, dict | list):
            if new is old or not (old or new):
                return self.source[start:end]
            if old and new:
                return self._container(start, end, old, new)
        elif type(old) is type(new) and old == new:
            return self.source[start:end]
        return self._fresh(new, start)

    def _container(self, start: int, end: int, old: Any, new: Any) -> str:
        source, members = self.source, self._members(start)
        first = members[0].start
        usual_gap = "," + (source[start + 1 : first] or self.colon[1:])
        if isinstance(new, dict):
            places = {member.key: at for at, member in enumerate(members)}
            pairs = [(key, value, places.get(key)) for key, value in new.items()]
        else:
            pairs = [(None, value, at) for value, at in zip(new, _origins(old, new), strict=True)]
        pieces: list[str] = []
        for key, value, at in pairs:
            if pieces:
                pieces.append(source[members[at - 1].end : members[at].start] if at else usual_gap)
            if at is None:
                label = "" if key is None else self._fresh(key, first) + self.colon
                pieces.append(label + self._fresh(value, first))
            else:
                was = members[at]
                written = self.write(was.value_start, was.end, old[was.key], value)
                pieces.append(source[was.start : was.value_start] + written)
        return source[start:first] + "".join(pieces) + source[members[-1].end : end]

    def _members(self, start: int) -> list[_Member]:
        members: list[_Member] = []
        end = start + 1
        while self.source[at := self._skip(_BETWEEN, end)] not in "]}":
            key, value_start = len(members), at
            if self.source[start] == "{":
                key, end = _DECODER.raw_decode(self.source, at)
                value_start = self._skip(_BETWEEN, end)
            _, end = _DECODER.raw_decode(self.source, value_start)
            members.append(_Member(key, at, value_start, end))
        return members

    def _fresh(self, value: Any, at: int) -> str:
        separators = ("," if self.indent else "," + self.colon[1:], self.colon)
        text = json.dumps(
            value, ensure_ascii=self.escapes, indent=self.indent, separators=separators
        )
        line = self.source.rfind("\n", 0, at) + 1
        return text.replace("\n", self.line_end + self.source[line : self._skip(_INDENT, line)])

    def _skip(self, pattern: re.Pattern[str], at: int) -> int:
        return found.end() if (found := pattern.match(self.source, at)) else at


def _origins(old: list[Any], new: list[Any]) -> list[int | None]:
    """For each new item, the place of the old one that it stands for."""
    if len(old) == len(new):
        return list(range(len(new)))
    same = {id(item): at for at, item in enumerate(old)}
    return [
        same[id(item)] if id(item) in same else old.index(item) if item in old else None
        for item in new
    ]
