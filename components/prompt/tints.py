"""The colours that lie behind the editor's text, line by line.

token_html.py draws stand-ins for unseen characters. Here every character must keep its own width,
or the colours would drift from the text area's letters.
"""

import html
import re
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any

from tokenprism.colours import colour_index
from tokenprism.figure import Certainty
from tokenprism.live.column import Column
from tokenprism.live.rows import row_end, row_start
from tokenprism.tokenizers.spans import spans, token_range
from tokenprism.tokenizers.tokenization import Tokenization

_LINE_END = re.compile(r"\r\n?|\n")
_MOST_STRIPES = 6


def whole_rows(text: str, start: int, stop: int) -> tuple[int, int]:
    """A stretch of the text, widened to places where no character is cut."""
    start, stop = row_start(text, start), row_end(text, row_start(text, stop))
    return start, min(stop, len(text))


class Tinter:
    """Remembers the last frame's lines, as a key changes only one of them."""

    def __init__(self) -> None:
        self._drawn: dict[Hashable, str] = {}

    def tints(self, column: Column, start: int, stop: int) -> dict[str, Any]:
        text = column.text
        tokens, offset = column.window(start, stop, added=False)
        lines = list(_lines(text, start, stop))
        before = column.tokens_before([lines[0][0], *(end for _, end in lines)])
        earlier, self._drawn = self._drawn, {}
        drawn = []
        for index, (begin, end) in enumerate(lines):
            left, right = max(begin, start) - offset, min(end, stop) - offset
            low, high = token_range(tokens, left, right, False)
            key = tokens.text[left:right], tokens.id_array[low:high].tobytes()
            self._drawn[key] = earlier.get(key) or _html(tokens, left, right)
            skipped = len(text[begin:start].encode("utf-16-le")) // 2
            count = before[index + 1] - before[index]
            drawn.append((f"{count:,}" if count else "", skipped, self._drawn[key]))
        first = text.count("\n", 0, start)
        if "\r" in text:
            first += text.count("\r", 0, start) - text.count("\r\n", 0, start + 1)
        return {"first": first, "lines": drawn, "covers": (start, stop)}


def _lines(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """The lines, with their ends, that text[start:stop] touches."""
    begin = max(text.rfind("\n", 0, start), text.rfind("\r", 0, start)) + 1
    for line_end in _LINE_END.finditer(text, start):
        yield begin, (begin := line_end.end())
        if stop <= begin < len(text):
            return
    yield begin, len(text)


def _html(tokens: Tokenization, start: int, stop: int) -> str:
    # A rough count comes from another vocabulary, whose boundaries say nothing about this model.
    if start >= stop or tokens.tokenizer.certainty is Certainty.ROUGH:
        return ""
    return "".join(
        _span(tuple(span.ids[:_MOST_STRIPES]), tokens.text[span.start : span.end], span.carried > 0)
        for span in spans(tokens, start, stop, last=False)
    )


@lru_cache(maxsize=20_000)
def _span(ids: tuple[int, ...], text: str, carried: bool) -> str:
    shown = html.escape(text.rstrip("\r\n"), quote=False).replace("\0", "\ufffd")
    if not ids or not text or (carried and not shown):
        return shown
    colours = [colour_index(token) for token in ids]
    kind = " carried" if carried else "" if shown else " line-end"
    stripes = ",".join(
        f"var(--c{colour}) 0 {100 * (at + 1) // len(ids)}%" for at, colour in enumerate(colours)
    )
    style = f' style="background:linear-gradient(90deg,{stripes})"' if len(ids) > 1 else ""
    return f'<span class="c{colours[0]}{kind}"{style}>{shown}</span>'
