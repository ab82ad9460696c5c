"""CSV that a spreadsheet opens as text, never as formulas."""

import csv
import io
from collections.abc import Iterable, Mapping
from functools import cache


def csv_bytes(records: Iterable[Mapping[str, object]]) -> bytes:
    """One row a record, under the first record's keys. The BOM makes Excel read UTF-8."""
    file = io.StringIO()
    literal = cache(_literal)  # cells repeat, above all in a list of tokens
    writer = csv.writer(file)
    for index, record in enumerate(records):
        if index == 0:
            writer.writerow(map(literal, record))
        writer.writerow([literal(c) if isinstance(c, str) else c for c in record.values()])
    return file.getvalue().encode("utf-8-sig")


def _literal(cell: str) -> str:
    is_formula = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + cell if is_formula else cell
