"""The Folder tab: will it fit, and what takes the room?"""

import io
import secrets
from collections.abc import Sequence

import streamlit as st

from components import state
from components.compare.sources import open_in_compare
from components.files import charts
from components.files.examples import example_folder
from components.files.inputs import LoadedModel, Progress, counted_once, show_problems
from components.server import upload_memory
from components.widgets import literal
from components.widgets.charts import show_chart
from components.widgets.downloads import download_button
from components.widgets.uploads import Upload, kept_uploads, pick_encoding
from tokenprism.errors import TokenprismError
from tokenprism.figure import Figure
from tokenprism.files.counting import FileCount, count_files, file_text
from tokenprism.files.folders import Listing, SourceFile
from tokenprism.files.limits import MAX_UNPACKED_BYTES
from tokenprism.files.tree import Branch, file_tree, file_type, fit_sentence, tokens_by_type
from tokenprism.limits import MAX_PAGE_CHARACTERS
from tokenprism.spreadsheet import csv_bytes
from tokenprism.text import plural, printable
from tokenprism.tokenizers.loading import figure_of

_TYPES_OFF = "files_types_off"
_CLEARED = "_files_uploaders"
_MAX_TYPES = 12
_OTHER = "other types"


def show_folder(models: list[LoadedModel]) -> None:
    results, inputs = st.columns([3, 1], gap="medium")
    with inputs:
        example = st.empty()
        fresh = st.session_state.get(_CLEARED, "")
        uploads = kept_uploads(
            "A folder", f"files_folder{fresh}", accept_multiple_files="directory"
        )
        uploads += kept_uploads(
            "A zip, or several files",
            f"files_several{fresh}",
            help="A browser sends every file of a folder, ignored or not. A zip is faster.",
        )
        encoding = pick_encoding("files_encoding", help="For files that are not Unicode.")
    if uploads:
        state.left_out("your files")
        if example.button("Remove all files", icon=":material/close:", type="tertiary"):
            _clear(uploads, fresh)
    else:
        example.caption("This is an example, a made-up ferry company's code. Try your own:")
    with results:
        if not models:
            st.info("Choose a model.")
            return
        listing, counts = counted_once(
            "_files_folder_counts",
            (tuple(upload.id for upload in uploads), encoding, tuple(models)),
            lambda progress: _count(uploads, models, encoding, progress),
        )
        show_problems(listing.problems, "Not counted")
        if counts:
            _show_counts(listing, counts, models, encoding)
        elif not listing.problems:
            st.info(f"There are no text files to count. {listing.skipped_sentence()}")


def _clear(uploads: list[Upload], fresh: str) -> None:
    """An uploader lets go of a folder's files only one by one, so new uploaders take its place."""
    for upload in uploads:
        upload_memory.free(upload.id)
    for key in list(map(str, st.session_state)):
        if key.startswith((f"_files_folder{fresh}_", f"_files_several{fresh}_")):
            del st.session_state[key]
    st.session_state[_CLEARED] = f"_{secrets.token_hex(4)}"
    st.rerun()


def _count(
    uploads: list[Upload], models: list[LoadedModel], encoding: str | None, progress: Progress
) -> tuple[Listing, list[FileCount]]:
    listing = Listing()
    # A zip inside an uploaded folder is one of its binary files.
    zips = [one for one in uploads if one.name.lower().endswith(".zip") and "/" not in one.name]
    files = [SourceFile.from_bytes(one.name, one.data) for one in uploads if one not in zips]
    try:
        listing.add_files(files if uploads else example_folder())
    except TokenprismError as error:
        listing.problems.append(str(error))
    for upload in zips:
        try:
            listing.add_zip(upload.name, io.BytesIO(upload.data))
        except TokenprismError as error:
            listing.problems.append(str(error))
        if sum(file.size or 0 for file in listing.files) > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES // 10**6:,} MB"
            return Listing(problems=[f"Together the files are over the limit of {limit}."]), []
    tokenizers = [one.tokenizer for one in models]
    return listing, count_files(listing, tokenizers, encoding=encoding, progress=progress)


def _show_counts(
    listing: Listing,
    counts: list[FileCount],
    models: list[LoadedModel],
    encoding: str | None,
) -> None:
    totals = st.container(horizontal=True, key="files_totals")
    by_type = tokens_by_type(counts)
    kept = _pick_types(counts, by_type)
    if not kept:
        st.info("Every type of file is switched off.")
        return
    root = file_tree(kept)
    with totals:
        _show_totals(root, models, listing.unread)
    first = models[0].model
    chart, tiles = charts.treemap(
        root, charts.type_colours(list(by_type)), figure_of(first, 0).certainty
    )
    alt = f"Treemap of the files by their tokens in {first.title}"
    show_chart(chart, alt=alt, key="files_map", on_select=_note_click, selection_mode="points")
    if click := st.session_state.pop("_files_clicked", None):
        path = tiles[click].path if click in tiles else None
        if file := next((count.file for count in kept if count.file.path == path), None):
            _open(file, encoding)
    st.caption(
        literal.markdown(
            f"{root.files:,} {plural(root.files, 'file')}, sized by {first.title}'s"
            f" tokens. {listing.skipped_sentence()} Click a file to open it in Compare."
        )
    )
    _show_table(kept, models, encoding)


def _percent(share: float) -> str:
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def _pick_types(counts: list[FileCount], by_type: dict[str, int]) -> list[FileCount]:
    """What is off is remembered, so that a type that is new is always on."""
    shares = dict(list(by_type.items())[:_MAX_TYPES])
    whole = sum(by_type.values()) or 1
    if len(by_type) > len(shares):
        shares[_OTHER] = whole - sum(shares.values())
    # What was switched off for other files must not shrink the total of these.
    own = state.recall(state.private(f"{_TYPES_OFF}_among", [""]), [""]) == sorted(shares)
    off = st.session_state[state.private(_TYPES_OFF, [""])] if own else []

    def note_click() -> None:
        state.put(_TYPES_OFF, [one for one in shares if one not in st.session_state["files_types"]])
        state.put(f"{_TYPES_OFF}_among", sorted(shares))

    st.session_state["files_types"] = [one for one in shares if one not in off]
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    row.caption("Types counted", width="content")
    on = row.pills(
        "Types of file to count",
        shares,
        selection_mode="multi",
        format_func=lambda one: literal.markdown(f"{one} {_percent(shares[one] / whole)}"),
        key="files_types",
        on_change=note_click,
        label_visibility="collapsed",
        size="small",
        wrap=True,
    )
    return [
        count
        for count in counts
        if (kind if (kind := file_type(count.file.path)) in shares else _OTHER) in on
    ]


def _show_totals(root: Branch, models: list[LoadedModel], unread: Figure) -> None:
    for (model, _), tokens in zip(models, root.tokens, strict=True):
        total = figure_of(model, tokens) + unread
        limit = model.limits.input
        with st.container(border=True, gap=None, height="stretch"):
            reasons = literal.markdown(" ".join(total.reasons)) or None
            st.markdown(literal.markdown(model.title), help=reasons)
            st.subheader(f"{total} tokens", anchor=False)  # st.metric would cut a number short.
            colour = {True: "green", False: "red", None: "gray"}[total.within(limit)]
            sentence = f":{colour}[{literal.markdown(fit_sentence(model, total))}]"
            if limit:
                st.progress(min(tokens / limit, 1.0), sentence)
            else:
                st.caption("Its window is unknown. Choose a model to see whether this fits.")


def _show_table(
    counts: Sequence[FileCount], models: list[LoadedModel], encoding: str | None
) -> None:
    counts = sorted(counts, key=lambda count: -count.tokens[0])
    whole = sum(count.tokens[0] for count in counts) or 1
    titles = [figure_of(model, 0).certainty.mark(model.name) for model, _ in models]
    any_remark = any(count.remark for count in counts)
    rows = [
        {"file": printable(count.file.path)}
        | dict(zip(titles, count.tokens, strict=True))
        | {"share": count.tokens[0] / whole}
        | ({"note": count.remark} if any_remark else {})
        for count in counts
    ]
    st.dataframe(
        [{**row, "open": "Open in Compare"} for row in rows],
        column_config={
            "file": "File",
            "share": st.column_config.ProgressColumn("Share", format="percent", max_value=1),
            "note": "Note",
            "open": st.column_config.ButtonColumn("", type="tertiary", key="files_open"),
            **dict.fromkeys(titles, st.column_config.NumberColumn(format="localized")),
        },
        key="files_table",
        alt="The files, largest first",
    )
    download_button("Every file's count", lambda: csv_bytes(rows), "files.csv", key="files_csv")
    if click := st.session_state.get("files_open"):
        _open(counts[click["row"]].file, encoding)


def _note_click() -> None:
    """A selection outlasts its run, and may by then stand for another file."""
    for point in st.session_state["files_map"]["selection"]["points"]:
        st.session_state["_files_clicked"] = point.get("id")


def _open(file: SourceFile, encoding: str | None) -> None:
    try:
        open_in_compare(file_text(file, encoding, MAX_PAGE_CHARACTERS))
    except TokenprismError as error:
        literal.show_error(error)
