"""Reads JSON and YAML: flat or nested, of one language or several."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.files.rows import Row
from tokenprism.languages.limits import MAX_DEPTH, check_cells, check_size
from tokenprism.languages.own.columns import is_key_or_language
from tokenprism.languages.own.sheet import OWN, Sheet, numbered
from tokenprism.languages.own.table import read_table
from tokenprism.languages.tags import identify

# Browser extensions, FormatJS and Transifex wrap each text in an object with notes.
_TEXT_FIELDS = {"message", "defaultMessage", "string"}
_NOTE_FIELDS = {"description", "placeholders", "context", "developer_comment", "character_limit"}
_TOO_DEEP = f"It is nested over {MAX_DEPTH} levels deep."

_Leaf = tuple[tuple[str, ...], str]


def read_json(text: str, language: str | None) -> Sheet:
    check_cells(sum(map(text.count, "[{,")) // 5)  # A rough bound, before memory is spent.
    try:
        return _sheet(json.loads(text, strict=False, parse_int=float), language)
    except json.JSONDecodeError as error:
        raise TokenprismError(
            f"It is not valid JSON at line {error.lineno}, column {error.colno} ({error.msg}). "
            "JSON allows no comments, and no comma after the last item."
        ) from error
    except RecursionError as error:
        raise TokenprismError(_TOO_DEEP) from error


def read_yaml(text: str, language: str | None) -> Sheet:
    """From nodes, as loading would turn Norwegian's `no:` and the text `Yes` into booleans."""
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    visits = count()

    def plain(node: Any) -> Any:
        check_cells(next(visits))  # Aliases can multiply a small file.
        if isinstance(node, yaml.SequenceNode):
            return list(map(plain, node.value))
        if isinstance(node, yaml.MappingNode):
            own = {key.value: plain(value) for key, value in node.value if key.id == "scalar"}
            merged = own.pop("<<", [])
            for other in merged if isinstance(merged, list) else [merged]:
                own = other | own if isinstance(other, dict) else own
            return own
        is_text = node and node.tag.endswith((":str", ":bool"))
        return node.value if is_text and node.value not in ("true", "false") else None

    try:
        depth = 0
        for number, event in enumerate(yaml.parse(text, loader)):  # libyaml recurses unchecked.
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            check_cells(number // 2)
            if depth > MAX_DEPTH:
                raise RecursionError
        return _sheet(plain(yaml.compose(text, loader)), language)
    except yaml.YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        where = f" at line {mark.line + 1} ({cause})" if mark else ""
        raise TokenprismError(f"It is not valid YAML{where}.") from error
    except RecursionError as error:
        raise TokenprismError(_TOO_DEEP) from error


def _sheet(document: Any, language: str | None) -> Sheet:
    """`language` is the one that the file is named after."""
    if isinstance(document, list) and document and all(isinstance(one, dict) for one in document):
        rows = _records_as_rows(document)
        if any(map(is_key_or_language, rows[0].cells)):
            return read_table(rows, has_header=True)
    elif isinstance(document, dict):
        if "sourceLanguage" in document and isinstance(document.get("strings"), dict):
            return _string_catalog(str(document["sourceLanguage"]), document["strings"])
        language = language or _text(document.get("@@locale"))
    leaves = _leaves(_without_wrappers(document))
    # {"de": {"save": …}} or {"save": {"de": …}}. Beside them, a "version" is no string.
    nested = [leaf for leaf in leaves if len(leaf[0]) > 1]
    for place in (0, 1, -1):
        tags = {path[place] for path, _ in nested}
        if not tags or not all(map(identify, tags)):
            continue
        # de.yml wraps its strings in "de". Any other codes in it are keys.
        if len(tags) == 1 and place == 0 and nested == leaves:
            [tag] = tags
            if identify(tag) == identify(language) if language else len(tag) != 3:
                return Sheet(
                    {OWN: _strings([(path[1:], text) for path, text in leaves])}, language=tag
                )
        elif len(tags) > 1 and not language:
            by_tag: dict[str, list[_Leaf]] = defaultdict(list)
            for path, text in nested:
                by_tag[path[place]].append((path[:place] + path[place:][1:], text))
            return Sheet({tag: _strings(own) for tag, own in by_tag.items()})
    return Sheet({OWN: _strings(leaves)}, language=language)


def _string_catalog(source: str, entries: dict[str, Any]) -> Sheet:
    """Xcode's .xcstrings. A key with no text in the source language is that text."""
    entries = {
        key: entry
        for key, entry in entries.items()
        if isinstance(entry, dict) and entry.get("shouldTranslate", True)
    }
    columns: dict[str, dict[str, str]] = defaultdict(dict, {source: {}})
    for key, entry in entries.items():
        leaves = _leaves(entry.get("localizations"))
        if all(path[0] != source for path, _ in leaves):
            columns[source][key] = key
        for (tag, *path), text in leaves:
            if path[-2:] == ["stringUnit", "value"]:
                forms = [step for step in path[:-2] if step not in ("variations", "plural")]
                columns[tag][".".join([key, *forms])] = text
    return Sheet(dict(columns), source=source)


def _records_as_rows(records: list[dict[str, Any]]) -> list[Row]:
    flat = [dict(_fields(record)) for record in records]
    names = list({name: None for record in flat for name in record})
    check_cells(len(names) * len(flat))
    cells = [[record.get(name, "") for name in names] for record in flat]
    return [Row(number, row) for number, row in enumerate([names, *cells])]


def _fields(record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Of plural forms, a cell holds the general one."""
    for name, value in record.items():
        if isinstance(value, dict) and "other" not in value:
            yield from ((f"{name}.{inner}", text) for inner, text in _fields(value))
        else:
            yield name, _text(value["other"] if isinstance(value, dict) else value)


def _text(value: Any) -> str:
    return f"{value:.15g}" if isinstance(value, float) else value if isinstance(value, str) else ""


def _without_wrappers(document: Any) -> Any:
    if isinstance(document, dict):
        entries = {key: value for key, value in document.items() if not _is_note(key)}
        for field in _TEXT_FIELDS:
            if all(
                isinstance(value, dict) and value.keys() - _NOTE_FIELDS == {field}
                for value in entries.values()
            ):
                return {key: value[field] for key, value in entries.items()}
    return document


def _is_note(key: str) -> bool:
    """In Flutter's files and others, "@save" describes "save"."""
    return key.startswith("@") or key == "$schema"


def _leaves(document: Any) -> list[_Leaf]:
    leaves, size = [], 0
    for path, text in _walk(document, ()):
        size += sum(map(len, path)) + len(text)
        check_size(size, "With its keys written in full, it is")
        leaves.append((path, text))
    check_cells(len(leaves))
    return leaves


def _walk(value: Any, path: tuple[str, ...]) -> Iterator[_Leaf]:
    if len(path) > MAX_DEPTH:
        raise TokenprismError(_TOO_DEEP)
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if not _is_note(str(key)):
                yield from _walk(item, (*path, str(key)))
    elif isinstance(value, str) and path:
        yield path, value


def _strings(leaves: list[_Leaf]) -> dict[str, str]:
    """Nested keys are joined by dots, so that they meet the same keys in a flat file."""
    keys = numbered(".".join(path) for path, _ in leaves)
    return dict(zip(keys, (text for _, text in leaves), strict=True))
