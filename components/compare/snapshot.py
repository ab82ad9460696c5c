"""The columns as one self-contained HTML page, which is also what the picture is drawn from."""

import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from components.compare import headers
from components.compare.frames import disputes, kind_of
from components.compare.switches import Switches
from components.server.pool import Loading
from components.widgets.token_html import row_html, row_parts, stylesheet
from tokenprism.live.column import Column
from tokenprism.live.edited_text import EditedText

_MOST_ABREAST = 4  # as in columns.js
_STYLED = ("spaces", "ids", "differences")


def page(
    edited: EditedText,
    shown: list[tuple[str, Loading, Column]],
    edges: list[int],
    switches: Switches,
) -> Iterator[str]:
    """The rows between `edges`, in small pieces. Each column must have their tokens."""
    start, stop, length = edges[0], edges[-1], len(edited.text)
    windows = [column.window(start, stop, switches.added) for _, _, column in shown]
    disputed = disputes(windows, start, stop, switches)
    summaries = headers.summaries(
        [column for _, _, column in shown],
        [headers.contender(column, source, switches.added) for _, source, column in shown],
    )
    totals = headers.totals(edited)
    if stop - start < length:
        totals += f" · characters {start + 1:,} to {stop:,} are drawn; counts are for all"
    classes = " ".join(name for name, on in switches._asdict().items() if on and name in _STYLED)
    styles = stylesheet() + Path(__file__).with_name("columns.css").read_text("utf-8")
    yield (
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width"><title>Tokens side by side</title>'
        f'<style>{styles}</style></head><body><main class="exported tp-tokens {classes}">'
        f'<p class="tp-note"><b>tokenprism</b> · {totals}</p>'
    )
    abreast = math.ceil(len(shown) / math.ceil(len(shown) / _MOST_ABREAST))
    for first in range(0, len(shown), abreast):
        yield f'<div class="columns" style="--rows:{len(edges) + 2}">'
        for index, (name, source, _) in enumerate(shown[first : first + abreast], first):
            yield (
                f'<section class="{kind_of(source)}"><header>'
                f'<div class="heading">{headers.heading(name, source)}</div>'
                f'<div class="summary">{summaries[index]}</div></header><div class="space"></div>'
            )
            tokens, offset = windows[index]
            for left, right in pairwise(edges):
                place = (left - offset, right - offset, right == length)
                yield row_html(
                    row_parts(
                        tokens, *place, ids=switches.ids, titles=True, disputed=disputed[index]
                    )
                )
            yield '<div class="space"></div></section>'
        yield "</div>"
    yield "</main></body></html>"
