"""A table's rows, and its header, which may stand below a title or export details."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

ROWS_SEARCHED = 25
_CELLS_SEARCHED = 50
DAMAGED = "is not valid UTF-8. Choose the file's encoding (on the command line: --encoding NAME)"

Record = tuple[int, Any]
"""A row's line, and its value or a BadRow."""


class Row(NamedTuple):
    number: int
    """As a spreadsheet numbers it."""
    cells: Sequence[str]
    line: int = 0
    """Where it starts in a text file, in which a cell may span lines."""

    @property
    def width(self) -> int:
        """Up to its last filled cell."""
        return max((place for place, cell in enumerate(self.cells, 1) if cell.strip()), default=0)


class BadRow(NamedTuple):
    line: int
    cause: str


class Header(NamedTuple):
    place: int
    known: int
    """How many of its cells read like column names."""


def find_header(rows: Sequence[Row], is_name: Callable[[str], bool], enough: int = 2) -> Header:
    """The likeliest header among rows of which none is empty.

    Only a row that opens a table will do: it is wider than the rows above it, or follows an
    empty one. Unless one has `enough` names, it is the first that is as wide as most rows.
    """
    rows = rows[:ROWS_SEARCHED]
    if not rows:
        return Header(0, 0)
    widths = [row.width for row in rows]
    openers = [
        Header(place, known_names(row, is_name))
        for place, row in enumerate(rows)
        if widths[place] > max(widths[:place], default=0) or row.number > rows[place - 1].number + 1
    ]
    best, usual = max(openers, key=lambda one: one.known), usual_width(rows)
    return best if best.known >= enough else next(x for x in openers if widths[x.place] >= usual)


def known_names(row: Row, is_name: Callable[[str], bool]) -> int:
    names = {cell.strip().casefold(): cell for cell in row.cells[:_CELLS_SEARCHED]}
    return sum(map(is_name, names.values()))


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(row.width for row in rows[:ROWS_SEARCHED])
    return max(widths, key=lambda width: (widths[width], width))
