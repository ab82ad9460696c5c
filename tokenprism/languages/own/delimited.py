"""Reads CSV and TSV files, whichever separator they use."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from tokenprism.errors import TokenprismError
from tokenprism.languages.limits import MAX_TRANSLATION_BYTES, check_cells
from tokenprism.languages.own.parts import FileName, Reading
from tokenprism.languages.own.table import Row, filled, header_score, read_table

_SEPARATORS = "\t;,|"
_SAMPLE_CHARACTERS = 200_000
_CODE_FENCE = re.compile(r"\A```\w*(?=[\r\n])|(?<=[\r\n])```\s*\Z")

csv.field_size_limit(MAX_TRANSLATION_BYTES)  # The default refuses a cell that holds an article.


def read_delimited(text: str, file: FileName) -> Reading:
    text = _CODE_FENCE.sub("", text)
    separator = max(_SEPARATORS, key=lambda one: _fit(_first_rows(text, one)))
    check_cells(text.count(separator) // 4)
    # Spaces are content, unless the header too has one after every separator.
    padded = any(
        len(row.cells) > 1
        and header_score([row])
        and all(cell[:1] == " " for cell in row.cells[1:])
        for row in _first_rows(text, separator)
    )
    try:
        rows = list(_rows(text, separator, padded, csv.QUOTE_MINIMAL, strict=True))
    except TokenprismError:
        if separator != "\t":
            raise
        # Programs that write tabs mostly leave quotes as they are: "Hello," she said.
        rows = list(_rows(text, separator, padded, csv.QUOTE_NONE, strict=True))
    return read_table(rows, file)


def has_header(text: str) -> bool:
    """Whether a .txt file is a table, as Excel's "Unicode Text" is."""
    return header_score(_first_rows(text, "\t")) > 0


def _fit(rows: list[Row]) -> tuple[float, int]:
    """The right separator finds a header, or failing that cuts the most rows alike."""
    widths = [len(row.cells) for row in rows if len(row.cells) > 1]
    return header_score(rows), max(map(widths.count, widths), default=0)


def _first_rows(text: str, separator: str) -> list[Row]:
    rows = _rows(text[:_SAMPLE_CHARACTERS], separator, False, csv.QUOTE_MINIMAL, strict=False)
    return list(islice(rows, 50))


def _rows(text: str, separator: str, padded: bool, quoting: int, strict: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        skipinitialspace=padded,
        quoting=quoting,  # type: ignore[arg-type]
        strict=strict,
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            check_cells(number)
            yield from filled([Row(number, cells)])
    except csv.Error as error:
        raise TokenprismError(
            f"Row {number + 1} has a quote that is not closed where its cell ends. "
            'Inside a quoted cell, write a quote twice ("").'
        ) from error
