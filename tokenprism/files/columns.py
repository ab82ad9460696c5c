"""Which columns of a data set hold its text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.files.chats import is_chat, is_messages, row_kind
from tokenprism.files.rows import BadRow, Record

_MAIN = ("text", "content")
_OTHER_TEXT = re.compile(
    "answer|body|chunk|comment|completion|context|description|document|input|instruction|message"
    "|output|passage|prompt|query|question|response|review|sentence|summary|title"
)
_NOT_TEXT = re.compile(
    r"(.*[\W_])?(id|uuid|key|url|uri|index|label|lang|language|date|time|timestamp|split|source)"
)
_NAME = re.compile(r"([\w-]+([. ][\w-]+)?(\.[\w-]+)*)?")
_NUMBER = re.compile(r"[-+\d.,:/ ]*")
_MAX_DEPTH = 3
_MAX_LISTED = 30


class ColumnError(TokenprismError):
    """The user must say which columns to count."""


@dataclass(frozen=True)
class TextColumns:
    """Where each text is in a record. With no paths, the whole record is a chat."""

    paths: tuple[tuple[str, ...], ...]
    as_chat: bool = False
    kind: str = "chat"

    @property
    def names(self) -> list[str]:
        return [".".join(path) for path in self.paths]

    @property
    def fields(self) -> list[str] | None:
        return list(dict.fromkeys(path[0] for path in self.paths if path)) or None

    @property
    def remark(self) -> str:
        if self.as_chat:
            return f"each row is counted as a {self.kind}."
        return f"counting the column {self.names[0]}." if self.names[0] else ""

    @cached_property
    def _only(self) -> str | None:
        """The usual case, which is worth a short cut: one column, not nested."""
        return self.paths[0][0] if [*map(len, self.paths)] == [1] else None

    def values(self, record: Any) -> list[Any]:
        """The row's texts, or its one chat. An empty cell gives none."""
        if not self.paths:
            return [record]
        if self._only and type(record) is dict and type(text := record.get(self._only)) is str:
            return [text]
        found, missing = [], 0
        for path in self.paths:
            value = record
            for key in path:
                value = value.get(key, ...) if isinstance(value, dict) else ...
            if isinstance(value, str) or (self.as_chat and isinstance(value, list)):
                found.append(value)
            elif _is_texts(value):
                found += value
            elif value is ...:
                missing += 1
            elif value is not None:
                raise TokenprismError(f"holds {_kind(value)} in {'.'.join(path)}, not text")
        if missing == len(self.paths):
            raise TokenprismError(f"has no {' or '.join(self.names)}")
        return found


def is_column_name(cell: str, asked: Sequence[str] = ()) -> bool:
    name = _plain(cell)
    if asked:
        return name in map(_plain, asked)
    return name in (*_MAIN, "id") or bool(_OTHER_TEXT.fullmatch(name))


def text_columns(sample: Sequence[Record]) -> dict[tuple[str, ...], list[Any]]:
    """The columns that hold text or messages, with their values."""
    found: dict[tuple[str, ...], list[Any]] = {}
    for _, record in sample:
        for path, value in _leaves(record, ()):
            if isinstance(value, str) or (value and _is_texts(value)) or is_messages(value):
                found.setdefault(path, []).append(value)
    return found


def choose_columns(sample: Sequence[Record], asked: Sequence[str]) -> TextColumns:
    """The columns that were asked for, or those that are plainly meant."""
    records = [record for _, record in sample if not isinstance(record, BadRow)]
    if not records:
        bad = sample[0][1] if sample else None
        raise TokenprismError(f"Line {bad.line:,} {bad.cause}." if bad else "It has no rows.")
    found = text_columns(sample)
    if asked:
        every = [path for record in records for path, _ in _leaves(record, ())]
        paths = list(dict.fromkeys(_find(name, every) for name in asked))
    elif 2 * sum(map(is_chat, records)) >= len(records):
        return TextColumns((), as_chat=True, kind=row_kind(next(filter(is_chat, records))))
    else:
        paths = [_plainly_meant(found, len(records))]
    chats = [path for path in paths if any(map(is_messages, found.get(path, [])))]
    if chats and len(paths) > 1:
        raise ColumnError(f"{'.'.join(chats[0])} holds chats, so it must be the only column.")
    return TextColumns(tuple(paths), as_chat=bool(chats))


def _plainly_meant(found: dict[tuple[str, ...], list[Any]], rows: int) -> tuple[str, ...]:
    if not found:
        raise TokenprismError("No column holds text.")
    main = [path for path in found if len(path) == 1 and _plain(path[0]) in _MAIN]
    worded = [
        path
        for path, values in found.items()
        if not _NOT_TEXT.fullmatch(_plain(".".join(path)))
        and not all(isinstance(value, str) and _NUMBER.fullmatch(value) for value in values)
        and (path or len(values) == rows)
    ]
    likely = main or worded
    name = ".".join(likely[0]) if likely else ""
    if len(likely) != 1:
        raise ColumnError(
            f"Which column holds the text? Its columns: {_listed(list(found))}."
            " Choose one or more (on the command line: --column NAME)."
        )
    if not _NAME.fullmatch(name):
        raise ColumnError(
            f'Its first row, "{name[:60]}", reads like text and not like a header. Add a row that'
            " names the columns, or choose this one (on the command line: --column NAME)."
        )
    return likely[0]


def _find(name: str, paths: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    for spell in (str, _plain):
        if found := [path for path in paths if spell(".".join(path)) == spell(name)]:
            return found[0]
    raise ColumnError(f"It has no column {name}. Its columns: {_listed(paths)}.")


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict) and len(path) < _MAX_DEPTH:
        for key, inner in value.items():
            yield from _leaves(inner, (*path, key))
    elif not isinstance(value, BadRow):
        yield path, value


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _kind(value: Any) -> str:
    kinds = {dict: "an object", list: "a list", bool: "true or false", bytes: "bytes"}
    return kinds.get(type(value), "a number or a date")


def _listed(paths: Sequence[tuple[str, ...]]) -> str:
    names = list(dict.fromkeys(".".join(path)[:60] for path in paths if path))
    more = f" and {len(names) - _MAX_LISTED:,} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(names[:_MAX_LISTED]) + more or "none"


def _plain(name: str) -> str:
    return " ".join(name.split()).casefold()
