"""CSV that a spreadsheet opens as text, never as formulas."""

import csv
import io
from collections.abc import Iterable, Mapping


def csv_bytes(records: Iterable[Mapping[str, object]]) -> bytes:
    """One row a record, under the first record's keys. The BOM makes Excel read UTF-8."""
    file = io.StringIO()
    writer = csv.writer(file)
    for index, record in enumerate(records):
        if index == 0:
            writer.writerow(map(_literal, record))
        writer.writerow(map(_literal, record.values()))
    return file.getvalue().encode("utf-8-sig")


def _literal(cell: object) -> object:
    if isinstance(cell, str) and (
        cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    ):
        return "'" + cell
    return cell
