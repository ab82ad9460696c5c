"""Find the records in a text, and write them in every other form that keeps each value."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Any

import toon_format
import yaml

from tokenprism.prompts.changes import Edit, marked
from tokenprism.prompts.savings import tables
from tokenprism.requests.layout import ProseMap, Span, fences

# PyYAML and toon-format are plain Python, and take seconds for more than this.
LONGEST_RECORDS = 500_000
_LITERAL = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null")
_FENCE_BEFORE = re.compile(r"(?:```|~~~)(\w*)[ \t]*\r?\n\s*\Z")
_CLOSED_AFTER = re.compile(r"[ \t]*(?:\Z|\r?\n(?:\s*\Z|[ \t]*(?:\r?\n|```|~~~|</)))")
_DATA_LANGUAGES = ("", "json", "jsonl", "csv", "tsv", "markdown", "md")
_SAFE_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Number(str):
    """A number as it was spelt, since 1.10 may be a version and 0.1 a hundred digits long."""


@dataclass(frozen=True)
class Records:
    span: Span
    form: str
    as_json: str = field(repr=False)

    def rewrites(self, text: str) -> dict[str, list[Edit]]:
        """For each form that keeps every value, the edits that put it in the records' place."""
        start, end = self.span
        line_end = "\r\n" if "\r\n" in text else "\n"
        fence = _FENCE_BEFORE.search(text, max(start - 40, 0), start)
        rewrites = {}
        for name, (language, written) in written_forms(self.as_json).items():
            if "\n" in written:
                # Only JSON shows where it ends, so the others need lines of their own.
                before = "" if text[start - 1 : start] in ("", "\n") else "\n"
                after = "\n" if text.startswith(line_end, end) else "\n\n"
                written = before + written + ("" if _CLOSED_AFTER.match(text, end) else after)
            if line_end != "\n" and name == "CSV" and re.search(r"\\[nr]", self.as_json):
                continue  # a line end inside a value would change with the others
            relabel = [Edit(*fence.span(1), language)] if fence and fence[1] else []
            if written != text[start:end]:
                rewrites[name] = [*relabel, Edit(start, end, written.replace("\n", line_end))]
        return rewrites


def find_records(text: str) -> list[Records]:
    """JSON that holds a list of objects, JSON lines, and Markdown or delimited tables."""
    prose = ProseMap(text)
    found = list(_json_records(text, prose.json))
    in_data_fence = marked(text, (f.body for f in fences(text) if f.language in _DATA_LANGUAGES))
    taken = marked(text, (each.span for each in found))
    grids = [
        (span, "a Markdown table", tables.markdown_cells(text[slice(*span)]))
        for span, _ in tables.markdown_tables(text)
    ]
    grids += [(span, "CSV", cells) for span, cells in tables.delimited_tables(text)]
    for (start, end), form, (header, *rows) in grids:
        is_code = prose.in_code_block(start, start + 1) and not in_data_fence[start]
        is_regular = len(set(header)) == len(header) and {len(row) for row in rows} == {len(header)}
        if len(rows) > 1 and is_regular and not is_code and taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            objects = [dict(zip(header, map(_typed, row), strict=True)) for row in rows]
            found.append(Records((start, end), form, _compact(objects)))
    return [each for each in found if len(each.as_json) <= LONGEST_RECORDS]


def _json_records(text: str, spans: list[Span]) -> Iterator[Records]:
    runs: list[list[Span]] = [[span] for span in spans[:1]]
    for last, span in pairwise(spans):
        if text[last[1] : span[0]] in ("\n", "\r\n") and text[last[0]] == text[span[0]] == "{":
            runs[-1].append(span)
        else:
            runs.append([span])
    for run in runs:
        values = [text[start:end] for start, end in run]
        source = values[0] if len(run) == 1 else f"[{','.join(values)}]"
        try:
            if _holds_records(_read(source)):
                yield Records((run[0][0], run[-1][1]), "JSON", source)
        except (ValueError, RecursionError):
            continue


def _holds_records(value: Any) -> bool:
    items = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(items, list):
        return False
    is_list_of_them = len(items) > 1 and all(isinstance(item, dict) for item in items)
    return is_list_of_them or any(map(_holds_records, items))


@lru_cache(maxsize=16)
def written_forms(as_json: str) -> dict[str, tuple[str, str]]:
    """Each form that reads back as the same values, with its name for a code fence.

    >>> written_forms('[{"port": "Hull", "berths": 4}, {"port": "Oban", "berths": 2}]')["CSV"]
    ('csv', 'port,berths\\nHull,4\\nOban,2')
    """
    value = _read(as_json)
    forms = {}
    for name, language, write in _FORMS:
        try:
            forms[name] = language, write(value)
        except (ValueError, RecursionError, yaml.YAMLError):
            continue
    return forms


def _read(source: str) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        _require(len(members := dict(pairs)) == len(pairs))
        return members

    return json.loads(
        source, parse_int=_Number, parse_float=_Number, object_pairs_hook=without_repeats
    )


def _require(every_value_is_kept: bool) -> None:
    if not every_value_is_kept:
        raise ValueError("this form would lose a value")


def _typed(cell: str) -> Any:
    """A cell as a number only where that would be written back the same."""
    is_plain = len(cell) < 20 and _LITERAL.fullmatch(cell) and json.dumps(json.loads(cell)) == cell
    return _read(cell) if is_plain else cell


def _compact(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_compact(k)}:{_compact(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_compact, value)) + "]"
    return value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)


def _grid(value: Any) -> list[list[Any]]:
    """The header and rows, if every record has the same keys and nothing nested."""
    _require(isinstance(value, list) and all(isinstance(record, dict) for record in value))
    _require(bool(value[0]) and all(record.keys() == value[0].keys() for record in value))
    rows = [[record[key] for key in value[0]] for record in value]
    for column in zip(*rows, strict=True):
        _require(not any(isinstance(cell, dict | list) for cell in column))
        _require(not any(map(_passes_for_a_literal, column)) or {*map(type, column)} == {str})
    return [list(value[0]), *rows]


def _passes_for_a_literal(cell: Any) -> bool:
    return type(cell) is str and _typed(cell) is not cell


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _csv(value: Any) -> str:
    def written(cell: Any) -> str:
        text = _cell(cell)
        # The quotes keep "42" a string, and a value's outer spaces in sight.
        quoted = _passes_for_a_literal(cell) or text != text.strip() or re.search('[,"\r\n]', text)
        return '"' + text.replace('"', '""') + '"' if quoted else text

    return "\n".join(",".join(map(written, row)) or '""' for row in _grid(value))


def _markdown(value: Any) -> str:
    grid = _grid(value)
    _require(not any(_passes_for_a_literal(cell) for row in grid[1:] for cell in row))
    cells = [[_cell(cell) for cell in row] for row in grid]
    _require(tables.markdown_cells(table := tables.write_markdown(cells)) == cells)
    return table


def _with_envelope(table: Callable[[Any], str]) -> Callable[[Any], str]:
    """APIs wrap their lists in an object. Its other members go above the table, a line each."""

    def write(value: Any) -> str:
        if not isinstance(value, dict):
            return table(value)
        holders = [key for key, member in value.items() if _holds_records(member)]
        _require(len(holders) == 1)
        names = {key: key if re.fullmatch(r"[\w-]+", key) else _compact(key) for key in value}
        lines = [f"{names[key]}: {_compact(value[key])}" for key in value if key not in holders]
        return "\n".join([*lines, f"{names[holders[0]]}:", "", table(value[holders[0]])])

    return write


def _through(dump: Callable[[Any], str], load: Callable[[str], Any]) -> Callable[[Any], str]:
    def write(value: Any) -> str:
        written = dump(json.loads(_compact(value))).removesuffix("\n")
        _require(_same(value, load(written)))
        return written

    return write


def _same(value: Any, read: Any) -> bool:
    if isinstance(value, dict):
        keys = isinstance(read, dict) and value.keys() == read.keys()
        return keys and all(_same(item, read[key]) for key, item in value.items())
    if isinstance(value, list):
        return isinstance(read, list) and len(value) == len(read) and all(map(_same, value, read))
    if isinstance(value, _Number):
        return type(read) in (int, float) and Decimal(value) == Decimal(repr(read))
    return type(value) is type(read) and bool(value == read)


def _yaml(value: Any) -> str:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=LONGEST_RECORDS)


_FORMS: tuple[tuple[str, str, Callable[[Any], str]], ...] = (
    ("Compact JSON", "json", _compact),
    ("CSV", "csv", _with_envelope(_csv)),
    ("Markdown table", "markdown", _with_envelope(_markdown)),
    ("YAML", "yaml", _through(_yaml, lambda text: yaml.load(text, _SAFE_LOADER))),
    ("TOON", "toon", _through(toon_format.dumps, toon_format.loads)),
)
