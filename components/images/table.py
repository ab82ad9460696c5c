"""Every file against every model, with totals."""

from collections.abc import Mapping

import streamlit as st

from components.images.previews import Previews
from components.widgets.downloads import download_button
from tokenprism.images.media import Media
from tokenprism.images.quotes import Quote, total
from tokenprism.spreadsheet import csv_bytes


def show_table(
    files: Mapping[str, Media], quotes: Mapping[str, Mapping[str, Quote]], previews: Previews
) -> None:
    columns: dict[str, list[object]] = {
        "Preview": [None, *previews.thumbnails(files)],
        "File": [f"Total of {len(files)} files", *(media.name for media in files.values())],
        "Size": ["", *(media.describe() for media in files.values())],
    }
    config = {"Preview": st.column_config.ImageColumn(width=70)}
    for model, by_file in quotes.items():
        whole = total(list(by_file.values()))
        counts = (each.count.tokens if each.count else None for each in by_file.values())
        columns[model] = [whole.figure.tokens if whole.counted else None, *counts]
        label = whole.figure.certainty.mark(next(iter(by_file.values())).model.title)
        if whole.refused:
            label += f" ({whole.counted} of {len(files)} files)"
        config[model] = st.column_config.NumberColumn(label, format="localized")
    st.dataframe(
        columns,
        column_config=config,
        row_height=44,
        placeholder="–",
        alt="Tokens of each file with each model. A dash is a file that the model does not count.",
    )
    records = [by_file[key].record() for key in files for by_file in quotes.values()]
    download_button(
        "Download counts and prices",
        lambda: csv_bytes(records),
        "image-tokens.csv",
        key="images_csv",
    )
