"""Turns the rows of a CSV file, a sheet or a list of JSON records into strings by language."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tokenprism.errors import TokenprismError
from tokenprism.languages.limits import MAX_TABLE_COLUMNS, check_cells
from tokenprism.languages.own import columns as roles
from tokenprism.languages.own.header import Row, find_header, usual_width
from tokenprism.languages.own.parts import FileName, Part, Reading, unique
from tokenprism.languages.tags import find_language, identify


def read_table(rows: Sequence[Row], file: FileName) -> Reading:
    """`rows` holds no empty ones."""
    reading = Reading()
    names, body = _split_header(rows, file, reading)
    body = _without_ragged_rows(names, body, reading)
    check_cells(len(names) * len(body))
    columns = [
        [row.cells[index] if index < len(row.cells) else "" for row in body]
        for index in range(len(names))
    ]
    languages = roles.language_columns(names, columns)
    key_column = roles.key_column(names, languages)
    if key_column is not None and not any(columns[key_column]):
        key_column = None
    keys = [f"row {row.number}" for row in body]
    if key_column is not None:
        keys = [key.strip() or row for key, row in zip(columns[key_column], keys, strict=True)]
    tags = roles.language_name_column(names, columns)
    if not languages:
        raise TokenprismError(f"No column holds translations. Its columns: {_listed(names)}.")
    if others := [name for at, name in enumerate(names) if name and at not in (*languages, tags)]:
        reading.notes.append(f"Columns not counted: {_listed(others)}.")

    texts = [(names[index], columns[index]) for index in languages]
    if tags is not None:
        if key_column is None or len(texts) > 1:
            raise TokenprismError(
                "A table with a language column needs one key column and one text column."
            )
        reading.parts = _by_row(keys, columns[tags], texts[0][1], file)
    elif key_column is None and len(texts) == 1:
        [(name, cells)] = texts
        own = file if roles.is_target(name) else replace(file, language=name)
        reading.unkeyed = [(own, _with_empty_rows(cells, body, rows))]
    else:
        # Row numbers mean nothing in another file.
        own = replace(file, group=file.path) if key_column is None else file
        reading.parts = _by_column(keys, texts, own)
    return reading


def _split_header(
    rows: Sequence[Row], file: FileName, reading: Reading
) -> tuple[list[str], list[Row]]:
    if not rows:
        raise TokenprismError("It is empty.")
    start, known = find_header(rows)
    if len(rows[start].cells) > MAX_TABLE_COLUMNS:
        raise TokenprismError(f"It has over {MAX_TABLE_COLUMNS:,} columns.")
    width = usual_width(rows)
    if file.language and width <= 2 and known < width and not _opens_with_key(rows[start]):
        # de.csv needs no header: it holds German, after a key or the source text.
        has_keys = all(" " not in row.cells[0] and not row.cells[0].istitle() for row in rows)
        return ["key" if has_keys else "msgid", "translation"][-width:], list(rows)
    if not known:
        reading.notes.append(
            f"No row names languages, so row {rows[start].number} was taken for the header."
        )
    names = [" ".join(cell.split()) for cell in rows[start].cells]
    body = [row for row in rows[start + 1 :] if row.cells != rows[start].cells]
    if body and _spells_codes(body[0].cells, names):
        del body[0]
    if not body:
        raise TokenprismError("It has a header but no rows.")
    return names, body


def _opens_with_key(row: Row) -> bool:
    return row.cells[0].strip().casefold() in ("", "key", "id")


def _spells_codes(cells: Sequence[str], names: Sequence[str]) -> bool:
    """Whether a row only repeats the header's "English", "German" as "en", "de"."""
    pairs = [
        (find_language(cell), language)
        for cell, name in zip(cells, names, strict=False)
        if (language := identify(name)) and name.casefold() != "id"
    ]
    return len(pairs) > 1 and all(one and one.is_code and one.code == code for one, code in pairs)


def _without_ragged_rows(names: list[str], body: list[Row], reading: Reading) -> list[Row]:
    """An unquoted separator in a text moves the rest of its row into other languages."""
    usual = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    ragged = {
        row.number
        for row in body
        if len(row.cells) > max(usual, len(names)) or "".join(row.cells[len(names) :]).strip()
    }
    if not ragged:
        return body
    cause = (
        f"more cells than the header ({'rows' if len(ragged) > 1 else 'row'} "
        f"{_listed([str(number) for number in sorted(ragged)])}). "
        "Put quotes around text that holds the separator."
    )
    if len(ragged) == len(body):
        raise TokenprismError(f"Every row has {cause}")
    reading.problems.append(f"Left out {len(ragged):,} of its rows for having {cause}")
    return [row for row in body if row.number not in ragged]


def _with_empty_rows(cells: list[str], body: list[Row], rows: Sequence[Row]) -> list[str]:
    """A column with its gaps put back, as they may stand for missing translations."""
    by_number = dict(zip((row.number for row in body), cells, strict=True))
    above = max((row.number for row in rows if row.number < body[0].number), default=0)
    return [by_number.get(number, "") for number in range(above + 1, body[-1].number + 1)]


def _by_column(keys: list[str], texts: list[tuple[str, list[str]]], file: FileName) -> list[Part]:
    distinct: dict[str, str] = {}
    for key in keys:
        distinct[unique(key, distinct)] = key
    parts = []
    for name, cells in texts:
        strings = dict(zip(distinct, cells, strict=True))
        is_files_own = roles.is_target(name) and (file.language or len(texts) == 1)
        parts.append(file.part(strings) if is_files_own else Part(name, strings, file.group))
    return parts


def _by_row(keys: list[str], tags: list[str], texts: list[str], file: FileName) -> list[Part]:
    languages: dict[str, dict[str, str]] = defaultdict(dict)
    for key, tag, text in zip(keys, tags, texts, strict=True):
        if tag.strip():
            strings = languages[tag.strip()]
            strings[unique(key, strings)] = text
    return [Part(language, strings, file.group) for language, strings in languages.items()]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(name[:40] for name in names[:12]) + (", …" if len(names) > 12 else "")
