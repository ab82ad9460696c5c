"""Reads a data set's files as batches of rows, and sets the bad rows aside."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from tokenprism.errors import TokenprismError
from tokenprism.files.chats import is_chat, named_model
from tokenprism.files.columns import TextColumns, choose_columns, is_column_name
from tokenprism.files.counting import BATCH_CHARACTERS
from tokenprism.files.folders import SourceFile
from tokenprism.files.limits import MAX_UNPACKED_BYTES
from tokenprism.files.rows import BadRow, Record
from tokenprism.files.tables import RecordTable, open_tables
from tokenprism.models import Model, find_model

if TYPE_CHECKING:
    from tokenprism.files.row_counters import BatchCounts

_BATCH_ROWS = 20_000
_BATCH_CHATS = 500


@dataclass(kw_only=True)
class ReadingLog:
    remarks: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """The files that could not be read to their end."""


@dataclass
class RowBatch:
    table: str
    is_chat: bool
    characters: int = 0
    lines: list[int] = field(default_factory=list)
    values: list[list[Any]] = field(default_factory=list)
    bad: list[BadRow] = field(default_factory=list)
    counts: list[BatchCounts] = field(default_factory=list)
    """One for each model."""

    def drop_refused(self) -> None:
        """A row that one model cannot count is left out for all, so that their totals compare."""
        refused = {place: cause for one in self.counts for place, cause in one.refused.items()}
        if not refused:
            return
        self.bad = sorted(
            [*self.bad, *(BadRow(self.lines[at], why) for at, why in refused.items())]
        )

        def kept(items: list[Any]) -> list[Any]:
            return [item for place, item in enumerate(items) if place not in refused]

        self.lines, self.values = kept(self.lines), kept(self.values)
        for one in self.counts:
            one.tokens, one.lengths = kept(one.tokens), kept(one.lengths)


def model_named_in(file: SourceFile, encoding: str | None) -> Model | None:
    """The model of a Batch API file's first row. A pipe is not looked into."""
    with suppress(TokenprismError):
        if file.size and is_chat(row := first_records(file, encoding)[0][1]):
            return find_model(named_model(row) or "")
    return None


def first_records(file: SourceFile, encoding: str | None) -> list[Record]:
    with (
        file.open() as data,
        open_tables(data, file.path, is_column_name, encoding, MAX_UNPACKED_BYTES) as tables,
    ):
        return tables[0].sample or [(0, BadRow(0, "is empty"))]


def read_batches(
    files: Sequence[SourceFile],
    columns: Sequence[str],
    encoding: str | None,
    log: ReadingLog,
    max_bytes: int | None = None,
    progress: Callable[[int, int | None], None] = lambda done, total: None,
    size: int = BATCH_CHARACTERS,
) -> Iterator[RowBatch]:
    """The rows, not yet counted. Past `max_bytes` of text in all, reading stops."""
    sizes = [file.size for file in files]
    total, done = None if None in sizes else sum(one or 0 for one in sizes), 0
    unpacked = 0
    previous = None
    is_name = partial(is_column_name, asked=columns)
    for file in files:
        with (
            _as_problem(file.path, log),
            file.open() as data,
            open_tables(data, file.path, is_name, encoding, max_bytes) as tables,
        ):
            for table in tables:
                chosen = choose_columns(table.sample, columns)
                # A data set may have a thousand files, all with the same columns.
                remarks = [table.remark, "" if columns or chosen == previous else chosen.remark]
                log.remarks += [f"{table.name}: {remark}" for remark in remarks if remark]
                previous = chosen
                for index, batch in enumerate(_batches(table, chosen, size)):
                    if max_bytes and (unpacked := unpacked + batch.characters) > max_bytes:
                        limit = f"{max_bytes // 10**6:,} MB"
                        raise TokenprismError(f"Unpacked, the text is over the limit of {limit}.")
                    if index:
                        progress(done + (data.tell() if file.size else 0), total)
                    yield batch
        done += file.size or 0


@contextmanager
def _as_problem(path: str, log: ReadingLog) -> Iterator[None]:
    try:
        yield
    except TokenprismError as error:
        log.problems.append(str(error) if str(error).startswith(path) else f"{path}: {error}")


def _batches(table: RecordTable, columns: TextColumns, size: int) -> Iterator[RowBatch]:
    batch = RowBatch(table.name, columns.as_chat)
    room = _BATCH_CHATS if columns.as_chat else _BATCH_ROWS
    try:
        for number, (line, record) in enumerate(table.records(columns.fields), 1):
            if isinstance(record, BadRow):
                batch.bad.append(record)
            else:
                try:
                    values = columns.values(record)
                except TokenprismError as error:
                    batch.bad.append(BadRow(line, str(error)))
                else:
                    batch.lines.append(line)
                    batch.values.append(values)
                    batch.characters += (
                        len(str(values)) if columns.as_chat else sum(map(len, values))
                    )
            if batch.characters > size or number % room == 0:
                yield batch
                batch = RowBatch(table.name, columns.as_chat)
    except TokenprismError:
        yield batch  # The rows before the damage still count.
        raise
    yield batch
