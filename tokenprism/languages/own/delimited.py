"""Reads CSV and TSV files, whichever separator they use."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from tokenprism.errors import TokenprismError
from tokenprism.languages.limits import MAX_TRANSLATION_BYTES, check_cells
from tokenprism.languages.own.header import Row, find_header, has_header
from tokenprism.languages.own.parts import FileName, Reading
from tokenprism.languages.own.table import read_table

_SEPARATORS = "\t;,|"
_SAMPLE_CHARACTERS = 200_000
_CODE_FENCE = re.compile(r"\A```\w*(?=[\r\n])|(?<=[\r\n])```\s*\Z")

csv.field_size_limit(MAX_TRANSLATION_BYTES)  # The default refuses a cell that holds an article.


def read_delimited(text: str, file: FileName) -> Reading:
    text = _CODE_FENCE.sub("", text)
    separator = max(_SEPARATORS, key=lambda one: _fit(_first_rows(text, one)))
    check_cells(text.count(separator) // 4)
    # Spaces are content, unless the header too has one after every separator.
    first = _first_rows(text, separator)
    names = first[find_header(first).place].cells[1:] if has_header(first) else []
    padded = bool(names) and all(name.startswith(" ") for name in names)
    try:
        rows = list(_rows(text, separator, padded, csv.QUOTE_MINIMAL, strict=True))
    except TokenprismError:
        if separator != "\t":
            raise
        # Programs that write tabs mostly leave quotes as they are: "Hello," she said.
        rows = list(_rows(text, separator, padded, csv.QUOTE_NONE, strict=True))
    return read_table(rows, file)


def is_table(text: str) -> bool:
    """Whether a .txt file is a table, as Excel's "Unicode Text" is."""
    return has_header(_first_rows(text, "\t"))


def _fit(rows: list[Row]) -> tuple[int, int]:
    """The right separator finds a header, or failing that cuts the most rows alike."""
    widths = [len(row.cells) for row in rows if len(row.cells) > 1]
    return find_header(rows).known if widths else 0, max(map(widths.count, widths), default=0)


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
    number = kept = 0
    try:
        for number, cells in enumerate(reader, 1):
            check_cells(max(number, kept))
            if any(map(str.strip, cells)):
                kept += len(cells)
                yield Row(number, cells)
    except csv.Error as error:
        raise TokenprismError(
            f"Row {number + 1} has a quote that is not closed where its cell ends. "
            'Inside a quoted cell, write a quote twice ("").'
        ) from error
