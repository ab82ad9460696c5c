"""JSON Lines, or one JSON list, as numbered records."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import has_damage
from tokenprism.files.delimited import lines
from tokenprism.files.limits import MAX_WHOLE_BYTES
from tokenprism.files.rows import DAMAGED, BadRow, Record

_DECODER = json.JSONDecoder()
_ENDS = ("", "\n", "\r\n")
_BETWEEN = re.compile(r"[\s,]*")
_LIST_A_LINE = re.compile(r"\s*\[.*\]\s*[\r\n]\s*\[")
_INDENTED = re.compile(r"\s*\{\s*[\r\n]\s+\"")


def json_records(chunks: Iterable[str], may_be_damaged: Callable[[], bool]) -> Iterator[Record]:
    chunks = iter(chunks)
    start = next(chunks, "")
    is_list = start.lstrip().startswith("[") and not _LIST_A_LINE.match(start)
    if is_list or _INDENTED.match(start):
        yield from _spread_over_lines(_whole(chain([start], chunks)), is_list)
        return
    for number, line in enumerate(lines(chain([start], chunks), need_ends=False), 1):
        if may_be_damaged() and has_damage(line):
            yield number, BadRow(number, DAMAGED)
            continue
        try:
            value, end = _DECODER.raw_decode(line)  # Faster than decode, which skips spaces.
        except (ValueError, RecursionError):
            value, end = None, 0
        try:
            yield number, value if end and line[end:] in _ENDS else _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            if line.startswith("\ufeff{"):  # Files that were joined each bring their mark.
                yield from ((number, value) for _, value in json_records([line[1:]], bool))
            elif line.strip():
                yield number, BadRow(number, _fault(error))


def _whole(chunks: Iterable[str]) -> str:
    text = ""
    for chunk in chunks:
        text += chunk
        if len(text) > MAX_WHOLE_BYTES:
            raise TokenprismError(
                f"JSON that is not one row a line has a limit of {MAX_WHOLE_BYTES // 10**6} MB."
                " Save it as JSON Lines."
            )
    return text


def _spread_over_lines(text: str, is_list: bool) -> Iterator[Record]:
    """A list's items, or indented objects one after another, each by its first line."""
    at, line, counted = text.index("[") + 1 if is_list else 0, 1, 0
    while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        if is_list and text[at] == "]" and not text[at + 1 :].strip():
            return
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise TokenprismError(f"From line {line:,} on, it {_fault(error)}.") from None
        yield line, BadRow(line, DAMAGED) if has_damage(text[counted:at]) else value
    if is_list:
        raise TokenprismError("Its JSON list does not end, as if it were cut short.")


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno:,})"
    return "is JSON that nests too deeply or holds a huge number"
