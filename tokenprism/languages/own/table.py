"""Reads CSV and TSV files, workbooks and lists of records."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tokenprism.errors import TokenprismError
from tokenprism.files.delimited import delimited_rows, first_rows
from tokenprism.files.limits import MAX_TABLE_COLUMNS
from tokenprism.files.rows import ROWS_SEARCHED, BadRow, Header, Row, find_header, known_names
from tokenprism.files.zips import unzip
from tokenprism.languages.corpus import KEY, SKIP
from tokenprism.languages.limits import MAX_FILES, MAX_TRANSLATION_BYTES, check_cells
from tokenprism.languages.own.columns import LANGUAGE_WORDS, guess_columns, is_known_name, words
from tokenprism.languages.own.sheet import ROW, SOURCE, NoStringsError, Sheet, numbered
from tokenprism.languages.tags import Mention, find_language, identify, is_english_name

_CODE_FENCE = re.compile(r"\A```\w*(?=[\r\n])|(?<=[\r\n])```\s*\Z")


def read_delimited(text: str, language: str | None) -> Sheet:
    """`language` is the one that the file is named after."""
    check_cells(max(map(text.count, ",;\t|")) // 4)
    return read_table(_gathered(delimited_rows([_CODE_FENCE.sub("", text)], _header)), not language)


def is_table(text: str) -> bool:
    """Whether a .txt file is a table, as Excel's "Unicode Text" is."""
    return _header(first_rows(text, "\t")).known > 1


def read_workbook(data: bytes, language: str | None) -> list[Sheet]:
    from tokenprism.files.workbook import NOT_A_WORKBOOK, workbook_sheets

    parts = unzip(
        data,
        lambda name: "/media/" not in name,
        damaged=NOT_A_WORKBOOK,
        max_bytes=MAX_TRANSLATION_BYTES,
        max_files=MAX_FILES,
    )
    check_cells(sum(part.count(b"</c>") for part in parts.values()))  # Before the slow parsing.
    found = workbook_sheets(io.BytesIO(data), MAX_TRANSLATION_BYTES)
    tables = {title: rows for title in found if (rows := _gathered(found[title]))}
    if len(tables) == 1:
        return [read_table(rows, not language) for rows in tables.values()]
    headed = [title for title in tables if _header(tables[title]).known > 1 or identify(title)]
    sheets = []
    for title, rows in tables.items():
        try:
            is_wanted = title in headed or not headed
            sheet = read_table(rows, not identify(title)) if is_wanted else Sheet({})
        except NoStringsError:
            sheet = Sheet({})
        except TokenprismError as error:
            sheet = Sheet({}, problems=[str(error)])
        sheets.append(replace(sheet, title=title))
    return sheets


def read_table(rows: Sequence[Row], has_header: bool) -> Sheet:
    """Without `has_header` it may have none, as de.csv holds German after a key or its source."""
    start, known = _header(rows)
    if not rows:
        raise NoStringsError("It is empty.")
    top, body = rows[start], [row for row in rows[start + 1 :] if row.cells != rows[start].cells]
    if len(top.cells) > MAX_TABLE_COLUMNS:
        raise TokenprismError(f"It has over {MAX_TABLE_COLUMNS:,} columns.")
    names = [" ".join(cell.split()) for cell in top.cells]
    if not has_header and not known and top.width <= 2 and names[0]:
        has_keys = all(" " not in row.cells[0] and not row.cells[0].istitle() for row in rows)
        names = [KEY if has_keys else SOURCE, "text"][-top.width :]
        top, body = Row(0, []), list(rows)
    elif body and _spells_codes(body[0].cells, names):
        top = body.pop(0)
    if not body:
        raise NoStringsError("It has a header but no rows.")
    body, problems = _without_ragged_rows(len(names), body)
    check_cells(len(names) * len(body))
    names = numbered(name or (f"column {n}" if n > 1 else KEY) for n, name in enumerate(names, 1))
    keys = [f"line {row.number - top.number}" for row in body]
    columns = {
        name: {key: "".join(row.cells[at : at + 1]) for key, row in zip(keys, body, strict=True)}
        for at, name in enumerate(names)
    }
    return replace(_by_language_column(columns) or Sheet(columns, ROW), problems=problems)


def _gathered(rows: Iterable[Row | BadRow]) -> list[Row]:
    kept, cells = [], 0
    for row in rows:
        if isinstance(row, BadRow):
            raise TokenprismError(f"Line {row.line} {row.cause}.")
        kept.append(row)
        check_cells(cells := cells + row.width)
    return kept


def _header(rows: Sequence[Row]) -> Header:
    """The row that names the most languages, by code or in English.

    A row of data has one English cell, and writes "No", not "no".
    """
    named = [
        {
            one.code
            for one in filter(None, map(_language_in, row.cells[:50]))
            if is_english_name(one.spelling) or (one.is_code and not one.spelling.istitle())
        }
        for row in rows[:ROWS_SEARCHED]
    ]
    if len(most := max(named, key=len, default=set())) > 1:
        return Header(named.index(most), known_names(rows[named.index(most)], _is_name))
    return find_header(rows, _is_name)


def _is_name(cell: str) -> bool:
    return bool(_language_in(cell)) or is_known_name(cell)


def _language_in(cell: str) -> Mention | None:
    """The language of "de", "text_de", "German (formal)" or "Title DE", but not "Fin de page"."""
    mention = find_language(cell)
    is_one_word = " " not in cell.split("(")[0].strip()
    is_name = mention and (is_one_word or not mention.rest or is_known_name(mention.rest))
    return mention if is_name else None


def _spells_codes(cells: Sequence[str], names: Sequence[str]) -> bool:
    """Whether a row only repeats the header's "English", "German" as "en", "de"."""
    pairs = [
        (find_language(cell), language)
        for cell, name in zip(cells, names, strict=False)
        if (language := identify(name)) and name.casefold() != "id"
    ]
    return len(pairs) > 1 and all(one and one.is_code and one.code == code for one, code in pairs)


def _without_ragged_rows(width: int, body: list[Row]) -> tuple[list[Row], list[str]]:
    """An unquoted separator in a text moves the rest of its row into other languages."""
    widest = max(width, Counter(len(row.cells) for row in body).most_common(1)[0][0])
    ragged = {row.number for row in body if len(row.cells) > widest or row.width > width}
    numbers = ", ".join(map(str, sorted(ragged)[:12])) + ", …" * (len(ragged) > 12)
    cause = (
        f"more cells than the header (row{'s' * (len(ragged) > 1)} {numbers}). "
        "Put quotes around text that holds the separator."
    )
    if len(ragged) == len(body):
        raise TokenprismError(f"Every row has {cause}")
    problems = [f"Left out {len(ragged):,} of its rows for having {cause}"] if ragged else []
    return [row for row in body if row.number not in ragged], problems


def _by_language_column(columns: dict[str, dict[str, str]]) -> Sheet | None:
    """Turns a table with a row for each translation into one with a column for each language."""
    for name in filter(lambda name: words(name) & LANGUAGE_WORDS, columns):
        tags = {row: tag.strip() for row, tag in columns[name].items() if tag.strip()}
        if len(set(tags.values())) < 2 or not all(map(identify, tags.values())):
            continue
        roles = guess_columns(columns, None)
        key = next((one for one in roles if roles[one] == KEY), None)
        texts = [one for one in roles if roles[one] not in (KEY, SKIP, SOURCE)]
        if not (key and texts):
            raise TokenprismError("A table with a language column needs a key and a text column.")
        rows: dict[str, list[str]] = defaultdict(list)
        for row, tag in tags.items():
            rows[tag].append(row)
        turned = {}
        for tag, own in rows.items():
            keys = dict(zip(numbered(columns[key][row] for row in own), own, strict=True))
            for text in texts:
                header = f"{text} {tag}" if len(texts) > 1 else tag
                turned[header] = {one: columns[text][row] for one, row in keys.items()}
        return Sheet(turned, key)
    return None
