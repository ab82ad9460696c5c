"""Tables in a text: finding them, reading their cells and writing them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence

from tokenprism.requests.layout import Span

Cells = Sequence[Sequence[str]]

_RULER = re.compile(
    r"\n(?=[^\n|]*+\|) {0,3}\|?(?: *+:?-++:? *+(?:\||(?=\r?\n|\Z)))++ *+(?=\r?\n|\Z)"
)
_ROWS = re.compile(r"(?:\r?\n[^\n|]*+\|[^\r\n]*+)*+")
_BAR = re.compile(r"(?<!\\)\|")
# A header of short names with no space after the separator, which prose would have.
_NAME = r'(?:"[^"\n]{1,40}"|[^\W\d][\w .%/()#-]{0,39}+)'
_DELIMITED = re.compile(
    rf"^{_NAME}([,;\t]){_NAME}(?:\1{_NAME})*+(?:\r?\n(?=[^\r\n]*?\1)[^\r\n]++){{2,}}+", re.MULTILINE
)


def markdown_tables(text: str) -> Iterator[tuple[Span, Span]]:
    """Each table's place, and that of the line under its header."""
    done = 0
    for ruler in _RULER.finditer(text):
        start = text.rfind("\n", 0, ruler.start()) + 1
        rows = _ROWS.match(text, ruler.end()) if start >= done else None
        if rows and "|" in text[start : ruler.start()]:
            done = rows.end()
            yield (start, done), ruler.span()


def markdown_cells(table: str) -> Cells:
    header, _, *rows = table.split("\n")
    inner = (re.sub(r"^\||(?<!\\)\|$", "", line.strip()) for line in (header, *rows))
    return [[cell.strip().replace("\\|", "|") for cell in _BAR.split(line)] for line in inner]


def delimited_tables(text: str) -> Iterator[tuple[Span, Cells]]:
    """Runs of comma-, semicolon- or tab-separated lines under a header."""
    for table in _DELIMITED.finditer(text):
        try:
            cells = list(csv.reader(io.StringIO(table[0]), delimiter=table[1], strict=True))
        except csv.Error:
            continue
        yield table.span(), cells


def write_markdown(cells: Cells) -> str:
    header, *rows = (
        "|" + "|".join(cell.replace("|", "\\|") for cell in row) + "|" for row in cells
    )
    return "\n".join([header, "|" + "-|" * len(cells[0]), *rows])
