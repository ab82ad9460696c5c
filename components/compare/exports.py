"""What the Compare view can be saved as."""

import html
import json
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from components.compare import summaries
from components.compare.switches import Switches
from components.server.pool import Slot
from components.widgets.token_html import row_html, row_parts, stylesheet
from tokenprism.errors import TokenprismError
from tokenprism.live.column import Column
from tokenprism.live.differences import disputed_tokens
from tokenprism.live.edited_text import EditedText, Unchanged
from tokenprism.live.rows import row_edges, window_edges
from tokenprism.spreadsheet import csv_bytes
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.records import token_records

MAX_HTML_CHARACTERS = 50_000
_PICTURE_LINES, _PICTURE_WIDTH = 24, 45
_STYLED = ("spaces", "ids", "differences")


class Request(NamedTuple):
    format: str
    document: EditedText
    columns: list[tuple[str, Slot]]
    switches: Switches
    anchor: int


def make(request: Request) -> bytes:
    """The file's bytes. For a picture they are HTML, which the browser draws with its fonts."""
    loaded = [(name, slot, slot.tokenizer) for name, slot in request.columns if slot.tokenizer]
    if not loaded:
        raise TokenprismError("There are no tokens to save yet.")
    text, switches = request.document.text, request.switches
    if request.format == "html":
        return _page(request, loaded, row_edges(text, 0, MAX_HTML_CHARACTERS))
    if request.format == "png":
        edges = window_edges(text, 0, _PICTURE_WIDTH, 0, _PICTURE_LINES)
        if edges[-1] < len(text):
            edges = window_edges(text, request.anchor, _PICTURE_WIDTH, 0, _PICTURE_LINES)
        return _page(request, loaded, edges)

    name, slot, tokenizer = loaded[0]
    tokens = tokenizer.tokenize(text, switches.special, switches.added)
    if request.format == "ids":
        return json.dumps(tokens.ids).encode()
    estimate = slot.resolved and slot.resolved.estimate
    label = {"tokenizer": name} | ({"estimate": estimate} if estimate else {})
    records = (label | record for record in token_records(tokens))
    if request.format == "csv":
        return csv_bytes(records)
    lines = (json.dumps(record, ensure_ascii=False) for record in records)
    return ("[\n" + ",\n".join(lines) + "\n]\n").encode()


def _page(request: Request, loaded: list[tuple[str, Slot, Tokenizer]], edges: list[int]) -> bytes:
    text, switches = request.document.text, request.switches
    start, stop = edges[0], edges[-1]
    columns = [
        Column(tokenizer, switches.special, slot.resolved and slot.resolved.entry.context).updated(
            text, Unchanged(0, 0), start, stop
        )
        for _, slot, tokenizer in loaded
    ]
    windows = [column.window(start, stop, switches.added) for column in columns]
    disputes = disputed_tokens(windows, start, stop)
    fewest = summaries.fewest(columns, switches.added)

    sections = []
    for (name, slot, _), column, (tokens, offset), disputed in zip(
        loaded, columns, windows, disputes, strict=True
    ):
        rows = "".join(
            row_html(
                row_parts(
                    tokens,
                    left - offset,
                    right - offset,
                    right == len(text),
                    ids=switches.ids,
                    titles=True,
                    disputed=disputed if switches.differences else (),
                )
            )
            for left, right in pairwise(edges)
        )
        sections.append(
            f"<section><header><h2>{html.escape(name)}</h2>"
            f'<p class="used-by">{html.escape(summaries.used_by(name, slot))}</p>'
            f'<div class="summary">{summaries.summary(column, slot, switches.added, fewest)}</div>'
            f'</header><div class="space"></div>{rows}<div class="space"></div></section>'
        )
    totals = summaries.totals(request.document)
    if stop - start < len(text):
        totals += f" · characters {start + 1:,} to {stop:,} are drawn; counts are for all"
    classes = " ".join(name for name, on in switches._asdict().items() if on and name in _STYLED)
    return (
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width"><title>Tokens side by side</title>'
        f"<style>{stylesheet()}{Path(__file__).with_name('columns.css').read_text('utf-8')}</style></head>"
        f'<body><main class="exported tp-tokens {classes}"><p class="tp-note">{totals}</p>'
        f'<div class="columns" style="--rows:{len(edges) + 2}">{"".join(sections)}</div>'
        "</main></body></html>"
    ).encode()
