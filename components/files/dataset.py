"""The Data set tab: how long are the rows, which are too long, and what does it cost?"""

from typing import Any

import streamlit as st

from components import state
from components.compare.sources import open_in_compare
from components.files import charts
from components.files.dataset_input import DatasetChoice, count_chosen, pick_dataset
from components.files.inputs import LoadedModel, counted_once, show_problems
from components.widgets import literal
from components.widgets.charts import show_chart
from components.widgets.downloads import download_button
from components.widgets.token_html import show_tokens
from tokenprism.errors import TokenprismError
from tokenprism.figure import Certainty
from tokenprism.files.datasets import DatasetCount, ModelTotals
from tokenprism.files.limits import MAX_UNPACKED_BYTES
from tokenprism.files.row_batches import ReadingLog, read_batches
from tokenprism.files.row_files import RowLengths, over_records, row_text, row_tokens
from tokenprism.spreadsheet import csv_pieces
from tokenprism.text import plural

_LIMIT = "files_limit"
_LONGEST_LIMIT = 100_000_000


def show_dataset(models: list[LoadedModel]) -> None:
    results, inputs = st.columns([3, 1], gap="medium")
    with inputs:
        chosen, ids = pick_dataset()
    with results:
        if not models:
            st.info("Choose a model.")
            return
        found, rows = counted_once(
            "_files_dataset_counts",
            (ids, tuple(chosen.columns), chosen.encoding, tuple(models)),
            lambda progress: count_chosen(chosen, models, progress),
        )
        show_problems(found.problems)
        bad = f"{found.bad_rows:,} bad {plural(found.bad_rows, 'row')} not counted"
        show_problems(found.first_bad_rows, bad)
        if found.totals and found.totals[0].lengths.rows:
            _show_counts(found, rows, chosen, models)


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
    if price_note := found.price_note():
        notes.append(price_note)
    st.caption(literal.markdown(" ".join(notes)))


def _show_summary(found: DatasetCount) -> None:
    rows = [
        {
            "Model": literal.markdown(totals.model.title),
            "Rows": f"{totals.lengths.rows:,}",
            "Tokens": str(totals.total),
            "Median": str(totals.figure(totals.lengths.percentile(50))),
            "p95": str(totals.figure(totals.lengths.percentile(95))),
            "p99": str(totals.figure(totals.lengths.percentile(99))),
            "Longest": str(totals.figure(totals.lengths.longest)),
            "Too long": _too_long(totals),
            "Price": literal.markdown(totals.written_price() or "unknown"),
        }
        for totals in found.totals
    ]
    # So that a narrow screen does not part a number from its sign.
    unbroken = [{name: cell.replace(" ", "\xa0") for name, cell in row.items()} for row in rows]
    st.table(unbroken, border="horizontal")


def _too_long(totals: ModelTotals) -> str:
    """For the model itself, wherever the limit below is moved."""
    limit = totals.model.limits.input
    return f"{totals.figure(totals.lengths.over(limit))} over {limit:,}" if limit else "unknown"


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
