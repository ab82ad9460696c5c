"""Turns the rows of a CSV file, a sheet or a list of JSON records into strings by language."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tokenprism.errors import TokenprismError
from tokenprism.languages.limits import check_cells
from tokenprism.languages.own import header
from tokenprism.languages.own.parts import FileName, Part, Reading, unique
from tokenprism.languages.tags import find_language, identify


class Row(NamedTuple):
    number: int
    cells: Sequence[str]


def filled(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if any(cell.strip() for cell in row.cells)]


def header_score(rows: Sequence[Row]) -> float:
    """0 for rows without a header that names languages or keys."""
    found = header.find_header([row.cells for row in rows])
    return found[1] if found else 0


def read_table(rows: Sequence[Row], file: FileName) -> Reading:
    """`rows` holds no empty ones."""
    reading = Reading()
    names, body = _split_header(rows, reading)
    body = _without_ragged_rows(names, body, reading)
    check_cells(len(names) * len(body))
    columns = [
        [row.cells[index] if index < len(row.cells) else "" for row in body]
        for index in range(len(names))
    ]
    languages = header.language_columns(names, columns)
    key_column = next(iter(header.key_columns(names, languages)), None)
    row_keys = [f"row {row.number}" for row in body]
    keys = [key.strip() for key in columns[key_column]] if key_column is not None else row_keys
    keys = [key or fallback for key, fallback in zip(keys, row_keys, strict=True)]

    if (tags := header.language_name_column(names, columns)) is not None:
        if key_column is None or len(languages) != 1:
            raise TokenprismError(
                "A table with a language column needs one key column and one text column."
            )
        reading.parts = _by_row(keys, columns[tags], columns[languages[0]], file)
        return reading
    if not languages:
        raise TokenprismError(f"No column holds translations. Its columns: {_listed(names)}.")

    # Row numbers mean nothing in another file, unless each file holds one language.
    group = file.path if key_column is None and len(languages) > 1 else file.group
    taken: dict[str, str] = {}
    for key in keys:
        taken[unique(key, taken)] = ""
    for index in languages:
        strings = dict(zip(taken, columns[index], strict=True))
        if header.is_target(names[index]) and len(languages) == 1:
            reading.parts.append(file.part(strings))
        else:
            language = file.language if header.is_target(names[index]) else None
            reading.parts.append(Part(language or names[index], strings, group))
    if others := [name for index, name in enumerate(names) if index not in languages and name]:
        reading.notes.append(f"Columns not counted: {_listed(others)}.")
    return reading


def _split_header(rows: Sequence[Row], reading: Reading) -> tuple[list[str], list[Row]]:
    if not rows:
        raise TokenprismError("It is empty.")
    if found := header.find_header([row.cells for row in rows]):
        start = found[0]
    else:
        # A title fills fewer cells than the table under it.
        widths = [sum(bool(cell.strip()) for cell in row.cells) for row in rows[:100]]
        usual = max(widths, key=lambda width: (widths.count(width), width))
        start = next(index for index, width in enumerate(widths) if width >= usual)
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


def _by_row(keys: list[str], tags: list[str], texts: list[str], file: FileName) -> list[Part]:
    languages: dict[str, dict[str, str]] = defaultdict(dict)
    for key, tag, text in zip(keys, tags, texts, strict=True):
        if tag.strip():
            strings = languages[tag.strip()]
            strings[unique(key, strings)] = text
    return [Part(language, strings, file.group) for language, strings in languages.items()]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(name[:40] for name in names[:12]) + (", …" if len(names) > 12 else "")
