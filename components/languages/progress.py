"""A progress bar for work that reports to a callback."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from components.widgets import literal
from tokenprism.downloads import Progress

_SECONDS_A_FRAME = 0.2


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Quick work shows no bar at all."""
    bar = st.empty()
    drawn = time.monotonic()

    def report(done: int, total: int | None) -> None:
        nonlocal drawn
        if time.monotonic() - drawn > _SECONDS_A_FRAME:
            drawn = time.monotonic()
            bar.progress(min(done / total, 1.0) if total else 0.0, literal.markdown(label))

    try:
        yield report
    finally:
        bar.empty()
