"""What pointing at a token shows: its facts, and the same characters in every column."""

import html
from itertools import pairwise
from typing import Any

from components.compare.frames import Painter
from components.widgets.token_html import visible_html
from tokenprism.colours import colour_index
from tokenprism.figure import Certainty
from tokenprism.forms import word_at
from tokenprism.live.column import Window
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.spans import Span, spans

_MAX_LISTED = 12
_MARKS = {
    "added": "Added by the tokenizer: it stands for no text.",
    "special": "A control token.",
    "unknown": "Unknown to this vocabulary: the model does not get this text.",
    "changed": "The tokenizer changed this text before cutting it.",
    "dropped": "Dropped: no token stands for this text.",
}


def inspect(painter: Painter, message: dict[str, Any]) -> dict[str, Any]:
    """The answer for a span, named by its column, row and place in the row."""
    rows = list(pairwise(painter.edges))
    try:
        window = painter.windows[message["name"]]
        span = _row_spans(painter, window, *rows[message["row"]])[message["span"]]
    except LookupError:  # the browser pointed at a frame that has been replaced
        return {"html": "", "lit": {}}
    tokens, offset = window
    if tokens.tokenizer.certainty is Certainty.ROUGH:  # drawn as plain rows, with no tokens
        return {"html": "", "lit": {}, "token": {"start": span.start + offset, "word": ""}}
    start, stop = span.start + offset, span.end + offset
    if len(span.ids) == 1:
        start, stop = int(tokens.starts[span.first]) + offset, int(tokens.ends[span.first]) + offset

    lit = {
        name: [
            (row, index)
            for row, (left, right) in enumerate(rows)
            if left < stop and right > start
            for index, other in enumerate(_row_spans(painter, shown, left, right))
            if other.start + shown.offset < stop and other.end + shown.offset > start
        ]
        for name, shown in painter.windows.items()
        if shown.tokens.tokenizer.certainty < Certainty.ROUGH
    }
    token = {"start": span.start + offset, "word": word_at(painter.text, start, stop)}
    card = _describe(tokens.tokenizer, span) + _line(painter.text, span.start + offset)
    return {"html": card, "lit": lit, "token": token}


def _line(text: str, at: int) -> str:
    number = text.count("\n", 0, at) + 1
    return f'<p class="line-number">Line {number:,}</p>' if "\n" in text else ""


def _row_spans(painter: Painter, window: Window, start: int, stop: int) -> list[Span]:
    return spans(
        window.tokens, start - window.offset, stop - window.offset, stop == len(painter.text)
    )


def _describe(tokenizer: Tokenizer, span: Span) -> str:
    notes = [_MARKS[span.mark]] if span.mark else []
    if len(span.ids) > 1:
        notes.append(f"This character lies in {len(span.ids)} tokens.")
    if not tokenizer.has_ids:
        notes.insert(0, "A likely token, from an unofficial reconstruction. It has no known ID.")
    rows = "".join(
        f'<tr><td><b class="c{colour_index(i)}">{i}</b></td>'
        f"<td><bdi>{visible_html(tokenizer.spelling(i))}</bdi></td>"
        f"<td>{tokenizer.token_bytes(i).hex(' ')}</td></tr>"
        for i in span.ids[:_MAX_LISTED]
        if tokenizer.has_ids
    )
    table = f"<table><tr><th>ID</th><th>Spelling</th><th>Bytes</th></tr>{rows}</table>"
    return (table if rows else "") + "".join(f"<p>{html.escape(note)}</p>" for note in notes)
