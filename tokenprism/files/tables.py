"""A data set's file as numbered records: JSONL, CSV, TSV, Parquet or xlsx, gzipped or not."""

from __future__ import annotations

import gzip
import io
import shutil
import tempfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from tokenprism.errors import TokenprismError
from tokenprism.files.chats import with_messages_parsed, written_out_columns
from tokenprism.files.decoding import CHUNK_BYTES, TextStream, has_damage
from tokenprism.files.delimited import delimited_rows
from tokenprism.files.json_rows import json_records
from tokenprism.files.limits import MAX_UNPACKED_BYTES
from tokenprism.files.rows import DAMAGED, ROWS_SEARCHED, BadRow, Record, Row, find_header

_SAMPLE_ROWS = 100
_PARQUET_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class RecordTable:
    name: str
    sample: list[Record]
    records: Callable[[Collection[str] | None], Iterator[Record]]
    """Every record, once. It need hold only the fields that are named."""
    remark: str = ""


@contextmanager
def open_tables(
    file: IO[bytes],
    name: str,
    is_name: Callable[[str], bool],
    encoding: str | None = None,
    max_bytes: int | None = None,
) -> Iterator[list[RecordTable]]:
    """One table, or a workbook's sheets. `is_name` helps to find a header."""
    source: Any = file if hasattr(file, "peek") else io.BufferedReader(file)
    try:
        with ExitStack() as stack:
            if packed := source.peek(2).startswith(b"\x1f\x8b"):
                source = stack.enter_context(_Unpacked(source, name, max_bytes))
            start = source.peek(4)[:4]
            if start in (b"PAR1", b"PK\x03\x04") and (packed or not source.seekable()):
                # These formats are read from their end.
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(source, copy, CHUNK_BYTES)
                source = copy
                source.seek(0)
            if start == b"PAR1":
                tables = [_parquet(source, name)]
            elif start == b"PK\x03\x04":
                tables = _sheets(source, name, is_name)
            else:
                stream = TextStream(source, name, encoding, keep_damage=True)
                tables = [_text_table(stream, is_name)]
            yield [_with_chats_parsed(table) for table in tables]
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise TokenprismError(f"{name} is a gzip file that is damaged or cut short.") from None


class _Unpacked(gzip.GzipFile):
    def __init__(self, file: IO[bytes], name: str, max_bytes: int | None) -> None:
        super().__init__(fileobj=file, mode="rb")
        self._shown, self._max_bytes = name, max_bytes

    def read(self, size: int | None = -1) -> bytes:
        if self._max_bytes and self.tell() > self._max_bytes:
            limit = f"{self._max_bytes // 10**6:,} MB"
            raise TokenprismError(f"{self._shown}: unpacked, it is over the limit of {limit}.")
        return super().read(size)


def _table(name: str, records: Iterator[Record], remark: str = "") -> RecordTable:
    sample = list(islice(records, _SAMPLE_ROWS))
    return RecordTable(name, sample, lambda fields: chain(sample, records), remark)


def _with_chats_parsed(table: RecordTable) -> RecordTable:
    def parsed(records: Iterable[Record]) -> Iterator[Record]:
        for line, record in records:
            try:
                yield line, with_messages_parsed(record)
            except TokenprismError as error:
                yield line, BadRow(line, str(error))

    if 2 * sum(bool(written_out_columns(row)) for _, row in table.sample) < len(table.sample):
        return table
    return replace(
        table, sample=[*parsed(table.sample)], records=lambda fields: parsed(table.records(fields))
    )


def _text_table(stream: TextStream, is_name: Callable[[str], bool]) -> RecordTable:
    chunks = iter(stream)
    start = next(chunks, "")
    kind = stream.name.lower().removesuffix(".gz").rpartition(".")[2]
    if kind in ("jsonl", "ndjson", "json") or (
        kind not in ("csv", "tsv") and start.lstrip().startswith(("{", "["))
    ):
        records = json_records(chain([start], chunks), lambda: stream.is_damaged)
    else:
        header_of = partial(find_header, is_name=is_name, enough=1)
        records = _under_header(delimited_rows(chain([start], chunks), header_of), is_name, stream)
    return _table(stream.name, records, stream.remark)


def _under_header(
    rows: Iterator[Row | BadRow], is_name: Callable[[str], bool], stream: TextStream | None = None
) -> Iterator[Record]:
    first = list(islice(rows, ROWS_SEARCHED))
    if not (whole := [row for row in first if isinstance(row, Row)]):
        yield from ((row.line, row) for row in first)
        return
    header = whole[find_header(whole, is_name, enough=1).place]
    names = _unique(header.cells)
    for row in chain(first[first.index(header) + 1 :], rows):
        if isinstance(row, BadRow):
            yield row.line, row
        elif stream and len(row.cells) > len(names) and row.width > len(names):
            cause = f"has {row.width} cells, but the header has {len(names)}"
            yield row.line, BadRow(row.line, f"{cause}. Put quotes around a cell with a separator")
        elif stream and stream.is_damaged and has_damage("".join(row.cells)):
            yield row.line, BadRow(row.line, DAMAGED)
        elif row.cells != header.cells or len(names) == 1:  # Files that were joined repeat it.
            # In a sheet, a row ends at its last filled cell; in CSV, a short row is a broken one.
            cells = row.cells if stream else chain(row.cells, [""] * len(names))
            yield row.line, dict(zip(names, cells, strict=False))


def _unique(cells: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(cells, 1):
        name = " ".join(cell.split()) or f"column {place}"
        names[f"{name} {place}" if name in names else name] = None
    return list(names)


def _sheets(file: IO[bytes], name: str, is_name: Callable[[str], bool]) -> list[RecordTable]:
    """The likeliest sheet, and the others with the same columns."""
    from tokenprism.files.workbook import workbook_sheets

    sheets = workbook_sheets(file, MAX_UNPACKED_BYTES)
    tables = {
        title: _table(f"{name}, sheet {title}" if len(sheets) > 1 else name, records)
        for title, rows in sheets.items()
        for records in [_under_header(rows, is_name)]
    }
    columns = {title: list(one.sample[0][1]) for title, one in tables.items() if one.sample}
    if not columns:
        return [_table(name, iter([]))]
    best = max(columns, key=lambda t: (any(map(is_name, columns[t])), len(tables[t].sample)))
    others = [title for title in columns if columns[title] != columns[best]]
    first, *rest = (tables[title] for title in columns if title not in others)
    remark = f"sheets with other columns are not counted: {', '.join(others)}." if others else ""
    return [RecordTable(first.name, first.sample, first.records, remark), *rest]


def _parquet(file: IO[bytes], name: str) -> RecordTable:
    import pyarrow
    import pyarrow.parquet

    def records(fields: Collection[str] | None) -> Iterator[Record]:
        try:
            table = pyarrow.parquet.ParquetFile(file, buffer_size=CHUNK_BYTES, pre_buffer=False)
            sizes: Sequence[int] = [
                group.total_byte_size // max(group.num_rows, 1)
                for group in map(table.metadata.row_group, range(table.num_row_groups))
            ]
            at_once = min(_PARQUET_ROWS_AT_ONCE, 1 + 8 * CHUNK_BYTES // max([1, *sizes]))
            batches = table.iter_batches(
                at_once, columns=fields and list(fields), use_threads=False
            )
            yield from enumerate(chain.from_iterable(one.to_pylist() for one in batches), 1)
        except (pyarrow.ArrowException, OSError, ValueError) as error:
            raise TokenprismError(f"{name} is a damaged Parquet file: {error}") from None

    return RecordTable(name, list(islice(records(None), _SAMPLE_ROWS)), records)
