"""Reads the visible sheets of an xlsx workbook, a row at a time."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

import openpyxl
from openpyxl.cell.cell import ERROR_CODES
from openpyxl.utils.escape import unescape

from tokenprism.errors import TokenprismError
from tokenprism.files.limits import MAX_TABLE_COLUMNS, MAX_UNPACKED_BYTES, MAX_WHOLE_BYTES
from tokenprism.files.rows import Row
from tokenprism.files.zips import open_zip
from tokenprism.text import repair_surrogates

NOT_A_WORKBOOK = "It is not an xlsx workbook, or is damaged or locked with a password."
_EXCEL_ROWS = 1 << 20


def workbook_sheets(
    file: IO[bytes], max_bytes: int = MAX_UNPACKED_BYTES
) -> dict[str, Iterator[Row]]:
    """Each sheet's rows that are not empty, by its title. Rows differ in length."""
    _, parts = open_zip(
        file, lambda path: "/media/" not in path, max_bytes=max_bytes, damaged=NOT_A_WORKBOOK
    )
    # openpyxl streams the sheets, and holds everything else.
    if sum(x.file_size for x in parts if "/worksheets/" not in x.filename) > 2 * MAX_WHOLE_BYTES:
        raise TokenprismError(
            f"Its text is over the limit of {2 * MAX_WHOLE_BYTES // 10**6} MB. Save it as CSV."
        )
    with _parsing():
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
    return {s.title: _rows(s) for s in workbook.worksheets if s.sheet_state == "visible"}


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and other looks.
            yield
    except MemoryError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do.
        raise TokenprismError(NOT_A_WORKBOOK) from error


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
    numbered = enumerate(islice(sheet.iter_rows(values_only=True), _EXCEL_ROWS), 1)
    while True:
        with _parsing():
            some = [(number, row[:MAX_TABLE_COLUMNS]) for number, row in islice(numbered, 100)]
        if not some:
            return
        for number, values in some:
            if any(map(str.strip, cells := list(map(_text, values)))):
                yield Row(number, cells, number)


def _text(value: object) -> str:
    if value is None or value in ERROR_CODES:  # #N/A is a missing value.
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    return repair_surrogates(unescape(str(value)))  # Excel writes a carriage return as _x000D_.
