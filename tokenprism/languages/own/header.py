"""Finds a table's header, which may stand below a title or export details.

Translations are full of words such as "Name", "No" and "Deutsch", so a row of data can look like
a header. Taking one for it would lose the rows above, hence the care.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tokenprism.languages.own.columns import is_known_name
from tokenprism.languages.tags import Mention, find_language, is_english_name

_ROWS_SEARCHED = 25
_CELLS_SEARCHED = 50


class Row(NamedTuple):
    number: int
    cells: Sequence[str]

    @property
    def width(self) -> int:
        """Up to its last filled cell."""
        return max((place for place, cell in enumerate(self.cells, 1) if cell.strip()), default=0)


class Header(NamedTuple):
    place: int
    known: int
    """How many of its cells read like column names."""


def find_header(rows: Sequence[Row]) -> Header:
    """The likeliest header among rows of which none is empty."""
    rows = rows[:_ROWS_SEARCHED]
    if not rows:
        return Header(0, 0)
    languages = [_languages_named(row) for row in rows]
    if max(languages) > 1:
        place = languages.index(max(languages))
        return Header(place, _known_names(rows[place]))

    # Otherwise only a row that opens a table will do: it is wider than the rows above it,
    # or follows an empty one.
    widths = [row.width for row in rows]
    usual = usual_width(rows)
    openers = [
        Header(place, _known_names(row))
        for place, row in enumerate(rows)
        if widths[place] > max(widths[:place], default=0) or row.number > rows[place - 1].number + 1
    ]
    best = max(openers, key=lambda one: one.known)
    return best if best.known > 1 else next(one for one in openers if widths[one.place] >= usual)


def has_header(rows: Sequence[Row]) -> bool:
    return find_header(rows).known > 1


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(row.width for row in rows[:_ROWS_SEARCHED])
    return max(widths, key=lambda width: (widths[width], width))


def _languages_named(row: Row) -> int:
    """By code or in English. A row of data has one English cell, and writes "No", not "no"."""
    return len(
        {
            one.code
            for cell in row.cells[:_CELLS_SEARCHED]
            if (one := _language_in(cell))
            and (is_english_name(one.spelling) or (one.is_code and not one.spelling.istitle()))
        }
    )


def _known_names(row: Row) -> int:
    names = {cell.strip().casefold(): cell for cell in row.cells[:_CELLS_SEARCHED]}
    return sum(bool(_language_in(name) or is_known_name(name)) for name in names.values())


def _language_in(cell: str) -> Mention | None:
    """The language of "de", "text_de", "German (formal)" or "Title DE", but not "Fin de page"."""
    mention = find_language(cell)
    if mention and (
        " " not in cell.split("(")[0].strip() or not mention.rest or is_known_name(mention.rest)
    ):
        return mention
    return None
