"""The Data set tab's files and columns, and their count."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import streamlit as st

from components import state
from components.files.examples import example_dataset
from components.files.inputs import LoadedModel, Progress, counted_once
from components.widgets.uploads import Upload, kept_uploads, pick_encoding
from tokenprism.errors import TokenprismError
from tokenprism.files.columns import choose_columns, text_columns
from tokenprism.files.datasets import DatasetCount, count_dataset
from tokenprism.files.folders import SourceFile
from tokenprism.files.limits import MAX_PAGE_ROWS, MAX_UNPACKED_BYTES
from tokenprism.files.row_batches import RowBatch, first_records
from tokenprism.files.row_files import RowLengths


class DatasetChoice(NamedTuple):
    files: list[SourceFile]
    columns: list[str]
    encoding: str | None


def pick_dataset() -> tuple[DatasetChoice, tuple[str, ...]]:
    """What to count, and the IDs of its uploads."""
    example = st.empty()
    uploads = kept_uploads(
        "JSONL, CSV, TSV, Parquet or xlsx",
        "files_dataset",
        help="Gzipped too. Fine-tuning and Batch API files are counted as chats.",
    )
    if uploads:
        state.left_out("your files")
    else:
        example.caption("This is an example, a made-up ferry company's articles. Try your own:")
    above = st.container()
    encoding = pick_encoding("files_dataset_encoding")
    files, ids = _files(uploads) or [example_dataset()], tuple(upload.id for upload in uploads)
    with above:
        return DatasetChoice(files, _pick_columns(files[0], ids[:1], encoding), encoding), ids


def _files(uploads: list[Upload]) -> list[SourceFile]:
    seen: Counter[str] = Counter()
    files = []
    for upload in uploads:
        seen[upload.name] += 1
        number = f"({seen[upload.name]}) " if seen[upload.name] > 1 else ""
        files.append(SourceFile.from_bytes(number + upload.name, upload.data))
    return files


def _pick_columns(file: SourceFile, ids: tuple[str, ...], encoding: str | None) -> list[str]:
    def look(_: Progress) -> tuple[list[str], str]:
        names, hint = [], "Choose"
        with suppress(TokenprismError):  # The count says what is wrong.
            sample = first_records(file, encoding)
            names = [".".join(path) for path in text_columns(sample) if path]
            plain = choose_columns(sample, [])
            hint = ", ".join(plain.names) or "Each row as a chat"
        return names, hint

    names, hint = counted_once("_files_dataset_columns", (ids, encoding), look)
    key = state.private("files_columns", [""])
    st.session_state[key] = [name for name in st.session_state[key] if name in names]
    return st.multiselect(
        "Text columns",
        names,
        key=key,
        placeholder=hint,
        accept_new_options=False,
        persist_state="session",
        help="With several, a row's count is their sum.",
    )


def count_chosen(
    chosen: DatasetChoice, models: list[LoadedModel], progress: Progress
) -> tuple[DatasetCount, list[RowLengths]]:
    rows: list[RowLengths] = []
    seen = 0

    def keep(batch: RowBatch) -> None:
        nonlocal seen
        rows.append(RowLengths.of(batch))
        if (seen := seen + len(batch.lines) + len(batch.bad)) > MAX_PAGE_ROWS:
            raise TokenprismError(
                f"The page counts at most {MAX_PAGE_ROWS:,} rows. `tokenprism dataset` takes more."
            )

    try:
        found = count_dataset(
            chosen.files,
            models,
            columns=chosen.columns,
            encoding=chosen.encoding,
            max_bytes=MAX_UNPACKED_BYTES,
            on_batch=keep,
            progress=progress,
        )
    except TokenprismError as error:
        return DatasetCount([], problems=[str(error)]), []
    return found, rows
