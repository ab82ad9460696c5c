"""Reads JSON locale files: flat or nested, of one language or several."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.languages.limits import MAX_JSON_DEPTH, check_cells, check_size
from tokenprism.languages.own.header import Row, has_header
from tokenprism.languages.own.parts import FileName, Part, Reading, unique
from tokenprism.languages.own.table import read_table
from tokenprism.languages.tags import find_language, identify
from tokenprism.text import repair_surrogates

# Browser extensions, FormatJS and Transifex wrap each text in an object with notes.
_TEXT_FIELDS = {"message", "defaultMessage", "string"}
_NOTE_FIELDS = {"description", "placeholders", "context", "developer_comment", "character_limit"}
_TOO_DEEP = f"It is nested over {MAX_JSON_DEPTH} levels deep."

_Leaves = list[tuple[tuple[str, ...], str]]


def read_json(text: str, file: FileName) -> Reading:
    document = _parse(text)
    if (rows := _as_table(document)) and has_header(rows[:1]):
        return read_table(rows, file)

    leaves = _leaves(_unwrapped(document))
    if not leaves:
        raise TokenprismError("It holds no strings.")
    # {"de": {"save": …}}, {"save": {"de": …}}. Beside them, a string such as "version" is none.
    nested = [leaf for leaf in leaves if len(leaf[0]) > 1]
    keyed = leaves if file.language or not nested else nested
    for place in (0, 1, -1):
        if _names_languages(keyed, place, file):
            languages: dict[str, _Leaves] = defaultdict(list)
            for path, value in keyed:
                languages[path[place]].append((path[:place] + path[place:][1:], value))
            return Reading([Part(tag, _strings(own), file.group) for tag, own in languages.items()])
    return Reading([file.part(_strings(leaves))])


def _parse(text: str) -> Any:
    check_cells(sum(map(text.count, "[{,")) // 5)  # A rough bound, before memory is spent.
    try:
        return json.loads(text, strict=False, parse_int=float)
    except json.JSONDecodeError as error:
        raise TokenprismError(
            f"It is not valid JSON at line {error.lineno}, column {error.colno} ({error.msg}). "
            "JSON allows no comments, and no comma after the last item."
        ) from error
    except RecursionError as error:
        raise TokenprismError(_TOO_DEEP) from error


def _as_table(document: Any) -> list[Row]:
    """The rows of a list of records, such as [{"key": …, "en": …, "de": …}]."""
    if not isinstance(document, list) or not all(isinstance(one, dict) for one in document):
        return []
    names = list({name: None for record in document for name in record})
    check_cells(len(names) * len(document))

    def cell(value: Any) -> str:
        return (
            repair_surrogates(value)
            if isinstance(value, str)
            else f"{value:.15g}"
            if isinstance(value, float)
            else ""
        )

    if any(isinstance(value, dict) for record in document for value in record.values()):
        return []
    rows = [
        Row(number, [cell(one.get(name)) for name in names])
        for number, one in enumerate(document, 1)
    ]
    return [Row(0, [repair_surrogates(name) for name in names]), *rows]


def _unwrapped(document: Any) -> Any:
    if not isinstance(document, dict):
        return document
    # In Flutter's ARB files, "@save" describes "save".
    entries = {
        key: value
        for key, value in document.items()
        if key != "$schema"
        and not key.startswith("@@")
        and not (key[:1] == "@" and key[1:] in document)
    }
    for field in _TEXT_FIELDS:
        if all(
            isinstance(value, dict) and value.keys() - _NOTE_FIELDS == {field}
            for value in entries.values()
        ):
            return {key: value[field] for key, value in entries.items()}
    return entries


def _leaves(document: Any) -> _Leaves:
    leaves: _Leaves = []
    size = 0
    for path, value in _walk(document, ()):
        size += sum(map(len, path))
        check_size(size, "Its keys, written in full, are")
        check_cells(len(leaves))
        leaves.append((path, value))
    return leaves


def _walk(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if len(path) > MAX_JSON_DEPTH:
        raise TokenprismError(_TOO_DEEP)
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _walk(item, (*path, repair_surrogates(str(key))))
    elif isinstance(value, str) and path:
        yield path, repair_surrogates(value)


def _names_languages(leaves: _Leaves, place: int, file: FileName) -> bool:
    tags = {path[place] if place < len(path) else "" for path, _ in leaves}
    if not all(map(identify, tags)):
        return False
    is_wrapper = place == 0 and all(len(path) > 1 for path, _ in leaves)
    if file.language:  # de.json may wrap its strings in "de"; any other tags in it are keys.
        return is_wrapper and {identify(tag) for tag in tags} == {_code(file.language)}
    return len(tags) > 1 or (is_wrapper and len(min(tags)) != 3)


def _code(language: str) -> str | None:
    mention = find_language(language)
    return mention.code if mention else None


def _strings(leaves: _Leaves) -> dict[str, str]:
    """Nested keys are joined by dots, so that they meet the same keys in a flat file."""
    strings: dict[str, str] = {}
    for path, value in leaves:
        strings[unique(".".join(path), strings)] = value
    return strings
