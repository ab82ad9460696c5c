"""Reads every visible sheet of an xlsx workbook that holds translations."""

import io
import warnings
from dataclasses import replace
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from tokenprism.errors import TokenprismError
from tokenprism.languages.limits import MAX_TABLE_COLUMNS, check_cells
from tokenprism.languages.own.header import Row, has_header
from tokenprism.languages.own.parts import FileName, Reading
from tokenprism.languages.own.table import read_table
from tokenprism.languages.own.zips import unzip
from tokenprism.languages.tags import identify
from tokenprism.text import repair_surrogates

_DAMAGED = "It is not an xlsx workbook, or is damaged or locked with a password."


def read_workbook(data: bytes, file: FileName) -> Reading:
    sheets = _sheets(data)
    if not sheets:
        raise TokenprismError("It is empty.")
    titles = [title for title, rows in sheets.items() if has_header(rows)]
    titles = titles or [max(sheets, key=lambda title: len(sheets[title]))]
    whole = Reading()
    for title in titles:
        place = f"Sheet {title}: " if len(sheets) > 1 else ""
        try:
            sheet = read_table(sheets[title], _sheet_name(file, title) if len(titles) > 1 else file)
        except TokenprismError as error:
            sheet = Reading(problems=[str(error)])
        whole.add(sheet, place)
    if others := [title for title in sheets if title not in titles]:
        whole.notes.append(f"Sheets not counted: {', '.join(others)}.")
    return whole


def _sheet_name(file: FileName, title: str) -> FileName:
    """A sheet is like a file in a folder: named after its language, or after its part."""
    path = f"{file.path} {title}"
    if identify(title):
        return replace(file, path=path, stem=title, language=title)
    return replace(file, path=path, stem=title, group=f"{file.group} {title}".strip())


def _sheets(data: bytes) -> dict[str, list[Row]]:
    parts = unzip(data, lambda name: "/media/" not in name, _DAMAGED)
    check_cells(sum(part.count(b"</c>") for part in parts.values()))  # Before the slow parsing.
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and other looks.
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: rows for sheet in visible if (rows := _rows(sheet))}
    except TokenprismError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do.
        raise TokenprismError(_DAMAGED) from error


def _rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
    rows, cells = [], 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        row = row[:MAX_TABLE_COLUMNS]
        cells += max(len(row), 1)
        check_cells(cells // 4)
        if any(map(str.strip, texts := [_text(cell) for cell in row])):
            rows.append(Row(number, texts))
    width = max((len(row.cells) for row in rows), default=0)
    check_cells(width * len(rows) // 4)
    return [Row(number, [*cells, *[""] * (width - len(cells))]) for number, cells in rows]


def _text(cell: Any) -> str:
    if cell.value is None or cell.data_type == "e":  # #N/A is a missing translation.
        return ""
    if isinstance(cell.value, bool):
        return str(cell.value).upper()
    return repair_surrogates(
        unescape(str(cell.value))
    )  # Excel writes a carriage return as _x000D_.
