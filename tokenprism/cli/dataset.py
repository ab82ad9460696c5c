"""`tokenprism dataset`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.inputs import load_as_typed, source_file
from tokenprism.cli.output import (
    explain_estimates,
    figure_fields,
    misses_budget,
    note,
    print_records,
    progress_bar,
)
from tokenprism.errors import TokenprismError
from tokenprism.text import plural, printable

if TYPE_CHECKING:
    from tokenprism.files.datasets import DatasetCount, ModelTotals
    from tokenprism.files.row_batches import RowBatch
    from tokenprism.models import Model

_LONGEST_SHOWN = 5
_START_SHOWN = 50
_DATA_FILE = re.compile(r"[^~].*\.((jsonl|ndjson|csv|tsv|parquet|xlsx)(\.gz)?|json\.gz)", re.I)


@click.command()
@options.files
@options.tokenizers
@click.option(
    "-c", "--column", "columns", metavar="NAME", multiple=True, help="A text column. Repeatable."
)
@options.budget("--max", "limit", "Exit with status 1 if a row has over N tokens.")
@options.allow_uncounted
@click.option("--rows", "rows_file", type=options.PATH, help="Save every row's count as CSV.")
@options.added
@options.encoding
@options.as_json
def dataset(
    files: Sequence[Path],
    names: Sequence[str],
    columns: Sequence[str],
    limit: int | None,
    allow_uncounted: bool,
    rows_file: Path | None,
    added: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Count the rows of a data set: how long they are, which are too long, and the price.

    \b
      tokenprism dataset articles.parquet -t text-embedding-3-small --column body
      tokenprism dataset train.jsonl.gz -t gpt-5 --max 4096 --rows counts.csv

    Reads JSONL, CSV, TSV, Parquet and xlsx, gzipped too, or a folder of them. Fine-tuning and
    Batch API files are counted as chats. Without --max, the limit is the model's own.
    """
    from tokenprism.files.datasets import count_dataset
    from tokenprism.files.row_batches import model_named_in

    files = [file for path in files for file in _data_files(path)]
    sources = [source_file(path) for path in files or [Path("-")]]
    if not names and (named := model_named_in(sources[0], encoding)):
        note(f"Counting for {named.name}, which the first row names.")
        names = [named.name]
    tokenizers = load_as_typed(names)
    if (
        rows_file
        and rows_file.exists()
        and any(map(rows_file.samefile, filter(Path.exists, files)))
    ):
        raise TokenprismError(f"--rows {rows_file} would overwrite the data set.")

    with (
        _saving(rows_file, [model for model, _ in tokenizers]) as save,
        progress_bar("Counting") as report,
    ):
        found = count_dataset(
            sources,
            tokenizers,
            columns=columns,
            encoding=encoding,
            added=added,
            on_batch=save,
            progress=report,
        )

    counted = [totals for totals in found.totals if totals.lengths.rows]
    if as_json:
        print_records([_record(totals, limit, found.bad_rows) for totals in counted], as_json)
    elif counted:
        _print_report(counted, limit)
        if price_note := found.price_note():
            note(price_note)
        explain_estimates((totals.model.name, totals.total) for totals in counted)
    _remark(found)
    missed = limit is not None and [
        misses_budget(
            f"The longest row ({totals.longest[0].table}, line {totals.longest[0].line:,})",
            totals.figure(totals.lengths.longest),
            totals.model.name,
            "--max",
            limit,
            allow_uncounted,
        )
        for totals in counted
    ]
    raise SystemExit(2 if found.problems or found.bad_rows else int(any(missed or ())))


def _data_files(path: Path) -> list[Path]:
    """A folder stands for the shards in it, without what their writer keeps beside them."""
    if not os.path.isdir(path):  # noqa: PTH112 (never raises)
        return [path]
    found = [
        file
        for file in sorted(path.rglob("*"))
        if _DATA_FILE.fullmatch(file.name)
        and not any(name.startswith((".", "_")) for name in file.relative_to(path).parts)
        and file.is_file()
    ]
    if not found:
        raise TokenprismError(
            f"{path} has no JSONL, CSV, TSV, Parquet or xlsx file."
            " To count a folder's text files, use: tokenprism count FOLDER"
        )
    note(f"{path}: {len(found):,} data {plural(len(found), 'file')}.")
    return found


@contextmanager
def _saving(path: Path | None, models: Sequence[Model]) -> Iterator[Callable[[RowBatch], None]]:
    from tokenprism.files.row_files import RowLengths
    from tokenprism.spreadsheet import csv_pieces

    if path is None:
        yield lambda batch: None
        return
    with _replacing(path) as file:
        has_header = False

        def save(batch: RowBatch) -> None:
            nonlocal has_header
            pairs = zip(models, batch.counts, strict=True)
            titles = [one.trust.certainty.mark(model.name) for model, one in pairs]
            file.writelines(csv_pieces(RowLengths.of(batch).records(titles), not has_header))
            has_header = has_header or bool(batch.lines or batch.bad)

        yield save


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """An older file stays as it is, unless something is written and nothing fails."""
    if path.is_symlink() or (path.exists() and not path.is_file()):  # Such as /dev/stdout.
        with path.open("wb") as file:
            yield file
        return
    waiting = path.with_name(f".tokenprism-{os.getpid()}")
    try:
        with waiting.open("xb") as file:
            yield file
        if waiting.stat().st_size:
            if path.exists():
                waiting.chmod(path.stat().st_mode)
            waiting.replace(path)
    except OSError as error:
        raise TokenprismError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            waiting.unlink()


def _figures(totals: ModelTotals, limit: int | None) -> dict[str, int | None]:
    lengths = totals.lengths
    limit = totals.model.limits.input if limit is None else limit
    return {
        "p50": lengths.percentile(50),
        "p95": lengths.percentile(95),
        "p99": lengths.percentile(99),
        "max": lengths.longest,
        "limit": limit,
        "over": None if limit is None else lengths.over(limit),
        "tokens_cut": None if limit is None else lengths.cut(limit),
    }


def _record(totals: ModelTotals, limit: int | None, bad_rows: int) -> dict[str, object]:
    return figure_fields(
        totals.total,
        tokenizer=totals.model.name,
        rows=totals.lengths.rows,
        **_figures(totals, limit),
        bad_rows=bad_rows,
        dollars=totals.price,
        batch_rate=totals.at_batch_rate,
    )


def _print_report(counted: Sequence[ModelTotals], limit: int | None) -> None:
    from tokenprism.files.row_files import row_text

    rows = [
        {"tokenizer": totals.model.name, "rows": totals.lengths.rows, "tokens": totals.total}
        | _figures(totals, limit)
        | {"price": totals.written_price()}
        for totals in counted
    ]
    print_records(rows, as_json=False)
    first = counted[0]
    print(f"\nThe longest rows in {printable(first.model.name)}:")
    longest = [
        {"tokens": first.figure(row.length), "line": row.line, "file": row.table}
        | {"starts with": _start(row_text(row.values, first.model))}
        for row in first.longest[:_LONGEST_SHOWN]
    ]
    print_records(longest, as_json=False)


def _start(text: str) -> str:
    words = " ".join(text[: 20 * _START_SHOWN].split())
    return words if len(words) <= _START_SHOWN else words[: _START_SHOWN - 1] + "…"


def _remark(found: DatasetCount) -> None:
    for remark in found.remarks:
        note(remark)
    for problem in (*found.first_bad_rows, *found.problems):
        note(f"tokenprism: {problem}")
    if found.bad_rows:
        more = " --rows FILE names them all." if found.bad_rows > len(found.first_bad_rows) else ""
        note(f"Not counted: {found.bad_rows:,} bad {plural(found.bad_rows, 'row')}.{more}")
