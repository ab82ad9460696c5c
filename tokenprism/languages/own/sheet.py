"""What the reader of every format returns."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from tokenprism.errors import TokenprismError

SOURCE = "source"
"""The language of a base file or of msgids, which do not say what they are written in."""
OWN = ""
"""The column that holds the language of the file itself."""
ROW, LINE = "row", "line"


class NoStringsError(TokenprismError):
    """Among other files, this is only worth a note."""


@dataclass
class Sheet:
    columns: dict[str, dict[str, str]]
    """By header, then by key. A blank text is a row that was not translated."""
    key: str = "key"
    """What the keys are. Where they only number the rows (ROW), a column may be the true key."""
    source: str | None = None
    """The column that the others were translated from, if the format says."""
    language: str | None = None
    """What the file says that its own column is written in."""
    title: str = ""
    """Its name in a workbook of several."""
    problems: list[str] = field(default_factory=list)


def numbered(keys: Iterable[str]) -> list[str]:
    """Keeps the rows of a repeated key apart.

    >>> numbered(["ok", "save", "ok"])
    ['ok', 'save', 'ok #2']
    """
    seen: Counter[str] = Counter()
    distinct = []
    for key in keys:
        seen[key] += 1
        distinct.append(key if seen[key] == 1 else f"{key} #{seen[key]}")
    return distinct
