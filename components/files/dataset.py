"""The Data set tab: how long are the rows, which are too long, and what does it cost?"""

from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

import streamlit as st

from components import state
from components.compare.sources import open_in_compare
from components.files import charts
from components.files.examples import example_dataset
from components.files.inputs import LoadedModel, Progress, counted_once, show_problems
from components.widgets import literal
from components.widgets.charts import show_chart
from components.widgets.downloads import download_button
from components.widgets.token_html import show_tokens
from components.widgets.uploads import Upload, kept_uploads, pick_encoding
from tokenprism.errors import TokenprismError
from tokenprism.figure import Certainty
from tokenprism.files.columns import choose_columns, text_columns
from tokenprism.files.datasets import DatasetCount, ModelTotals, count_dataset
from tokenprism.files.folders import SourceFile
from tokenprism.files.limits import MAX_PAGE_ROWS, MAX_UNPACKED_BYTES
from tokenprism.files.row_batches import ReadingLog, RowBatch, first_records, read_batches
from tokenprism.files.row_files import RowLengths, over_records, row_text, row_tokens
from tokenprism.models.prices import price_source
from tokenprism.spreadsheet import csv_pieces
from tokenprism.text import plural

_LIMIT = "files_limit"
_LONGEST_LIMIT = 100_000_000


class DatasetChoice(NamedTuple):
    files: list[SourceFile]
    columns: list[str]
    encoding: str | None


def show_dataset(models: list[LoadedModel]) -> None:
    results, inputs = st.columns([3, 1], gap="medium")
    with inputs:
        example = st.empty()
        uploads = kept_uploads(
            "JSONL, CSV, TSV, Parquet or xlsx",
            "files_dataset",
            help="Gzipped too. Fine-tuning and Batch API files are counted as chats.",
        )
        above = st.container()
        encoding = pick_encoding("files_dataset_encoding")
        files = _files(uploads) or [example_dataset()]
        ids = tuple(upload.id for upload in uploads)
        with above:
            chosen = DatasetChoice(files, _pick_columns(files[0], ids[:1], encoding), encoding)
    if uploads:
        state.left_out("your files")
    else:
        example.caption(
            "This is an example, a made-up ferry company's help articles. Try your own:"
        )
    with results:
        if not models:
            st.info("Choose a model.")
            return
        found, rows = counted_once(
            "_files_dataset_counts",
            (ids, tuple(chosen.columns), encoding, tuple(models)),
            lambda progress: _count(chosen, models, progress),
        )
        show_problems(found.problems)
        bad = f"{found.bad_rows:,} bad {plural(found.bad_rows, 'row')} not counted"
        show_problems(found.first_bad_rows, bad)
        if found.totals and found.totals[0].lengths.rows:
            _show_counts(found, rows, chosen, models)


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


def _count(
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


def _show_counts(
    found: DatasetCount,
    rows: list[RowLengths],
    chosen: DatasetChoice,
    models: list[LoadedModel],
) -> None:
    table = st.container(key="files_summary")
    with st.container(horizontal=True, vertical_alignment="center"):
        index = _pick_model(found)
        totals = found.totals[index]
        limit = _pick_limit(totals)
    with table:
        _show_summary(found)
    lengths = totals.lengths
    over, cut = lengths.over(limit), lengths.cut(limit)
    st.markdown(
        f"**{totals.figure(over)} of {lengths.rows:,} {plural(lengths.rows, 'row')}**"
        f" ({over / lengths.rows:.1%}) {'is' if over == 1 else 'are'} over {limit:,} tokens."
        f" Cutting there drops **{totals.figure(cut)} {plural(cut, 'token')}**"
        f" ({cut / (totals.total.tokens or 1):.1%})."
    )
    show_chart(charts.histogram(lengths, limit), alt="How many rows have each length")
    _show_notes(found, totals)

    names = [one.total.certainty.mark(one.model.name) for one in found.totals]
    with st.container(horizontal=True):
        download_button(
            "Rows over the limit",
            lambda: csv_pieces(
                over_records(
                    read_batches(*chosen, ReadingLog(), MAX_UNPACKED_BYTES), rows, index, limit
                )
            ),
            f"rows-over-{limit}.csv",
            key="files_over_csv",
        )
        download_button(
            "Every row's count",
            lambda: csv_pieces(record for some in rows for record in some.records(names)),
            "row-counts.csv",
            key="files_rows_csv",
        )
    _show_longest(totals, models[index])


def _show_notes(found: DatasetCount, totals: ModelTotals) -> None:
    notes = [*found.remarks[:10], *totals.total.reasons]
    if context := totals.model.context:
        title = totals.model.title
        notes.append(f"{title} keeps {context:,} tokens of a text. Those that it adds are counted.")
    if any(one.price is not None for one in found.totals):
        notes.append(f"Prices are for input, with no batch discount ({price_source()}).")
    st.caption(literal.markdown(" ".join(notes)))


def _show_summary(found: DatasetCount) -> None:
    st.table(
        [
            {
                "Model": literal.markdown(totals.model.title),
                "Rows": f"{totals.lengths.rows:,}",
                "Tokens": str(totals.total),
                "Median": str(totals.figure(totals.lengths.percentile(50))),
                "p95": str(totals.figure(totals.lengths.percentile(95))),
                "p99": str(totals.figure(totals.lengths.percentile(99))),
                "Longest": str(totals.figure(totals.lengths.longest)),
                "Price": literal.markdown(totals.written_price() or "unknown"),
            }
            for totals in found.totals
        ],
        border="horizontal",
    )


def _pick_model(found: DatasetCount) -> int:
    titles = {totals.model.name: totals.model.title for totals in found.totals}
    if len(titles) == 1:
        return 0
    name = st.selectbox(
        "Model",
        titles,
        format_func=titles.__getitem__,
        key=state.choice("files_model", next(iter(titles)), titles),
        persist_state="session",
        width=200,
    )
    return list(titles).index(name)


def _pick_limit(totals: ModelTotals) -> int:
    """It starts anew for each model. A slider moves it, and a field sets it exactly."""
    if st.session_state.setdefault("_files_limit_for", totals.model) != totals.model:
        st.session_state["_files_limit_for"] = totals.model
        state.put(_LIMIT, 0)
    start = totals.starting_limit()
    limit: int = st.session_state[state.choice(_LIMIT, 0, between=(0, _LONGEST_LIMIT))] or start
    most = max(totals.lengths.longest, start, limit, 2)

    def options(key: str) -> dict[str, Any]:
        st.session_state[key] = limit
        return {"key": key, "on_change": lambda: state.put(_LIMIT, st.session_state[key])}

    st.slider("Move the limit", 1, most, format="localized", **options("files_limit_slider"))
    st.number_input("Limit", 1, _LONGEST_LIMIT, width=150, **options("files_limit_field"))
    return limit


def _show_longest(totals: ModelTotals, loaded: LoadedModel) -> None:
    st.subheader("The longest rows", anchor=False)
    labels = [
        f"{totals.figure(row.length)} tokens: line {row.line:,} of {row.table}"
        for row in totals.longest
    ]
    with st.container(horizontal=True):
        label = st.selectbox("Row to view as tokens", labels, label_visibility="collapsed")
        row = totals.longest[labels.index(label)]
        opening = st.button("Open in Compare", icon=":material/view_column:")
    try:
        if opening:
            open_in_compare(row_text(row.values, loaded.model))
        if loaded.model.estimate or loaded.tokenizer.certainty >= Certainty.ROUGH:
            st.caption("Where this model cuts text is not known.")
            st.code(row_text(row.values, loaded.model)[:20_000], None, wrap_lines=True, height=320)
        else:
            with st.container(height=320):
                show_tokens(row_tokens(row.values, *loaded))
    except TokenprismError as error:
        literal.show_error(error)
