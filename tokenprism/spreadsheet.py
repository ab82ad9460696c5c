"""CSV that a spreadsheet opens as text, never as formulas."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

_PIECE_CHARACTERS = 1 << 18


def csv_bytes(records: Iterable[Mapping[str, object]]) -> bytes:
    return b"".join(csv_pieces(records))


def csv_pieces(records: Iterable[Mapping[str, object]], header: bool = True) -> Iterator[bytes]:
    """One row a record, under the first record's keys. The BOM makes Excel read UTF-8."""
    file = io.StringIO()
    literal = lru_cache(maxsize=1 << 12)(_literal)  # cells repeat, above all in a list of tokens
    writer = csv.writer(file)
    for index, record in enumerate(records):
        if index == 0 and header:
            file.write("\ufeff")
            writer.writerow(map(literal, record))
        writer.writerow([literal(c) if isinstance(c, str) else c for c in record.values()])
        if file.tell() > _PIECE_CHARACTERS:
            yield file.getvalue().encode(errors="replace")
            file.seek(0)
            file.truncate()
    yield file.getvalue().encode(errors="replace")


def _literal(cell: str) -> str:
    is_formula = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + cell if is_formula else cell
