"""What the commands print. Nothing here lets a user's text act on the terminal."""

import sys
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from tokenprism.text import printable


def note(message: str) -> None:
    """A line for the person, kept out of the output that scripts read."""
    print(printable(message), file=sys.stderr)


def print_records(records: Sequence[Mapping[str, object]], as_json: bool) -> None:
    """Flat records as one JSON list, or as a table without the columns that are empty."""
    if as_json:
        import json

        print(json.dumps(records))
        return
    keys = dict.fromkeys(key for row in records for key, value in row.items() if value is not None)
    columns = [_column(key, [record.get(key) for record in records]) for key in keys]
    for row in zip(*columns, strict=True):
        print("  ".join(row).rstrip())


@contextmanager
def progress_bar(label: str, shown: bool = True) -> Iterator[Callable[[int, int | None], None]]:
    """Yields report(done, total). The bar appears at the first report, on a terminal only."""
    if not (shown and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from contextlib import ExitStack

    with ExitStack() as stack:
        update: Callable[[int, int | None], None] | None = None

        def report(done: int, total: int | None) -> None:
            nonlocal update
            update = update or stack.enter_context(_bar(label))
            update(done, total)

        yield report


@contextmanager
def _bar(label: str) -> Iterator[Callable[[int, int | None], None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(printable(label)))
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _column(key: str, values: list[object]) -> list[str]:
    numeric = all(type(value) in (int, float, type(None)) for value in values)
    cells = [printable(key.replace("_", " ")), *map(_cell, values)]
    widths = list(map(_width, cells))
    widest = max(widths)
    pads = (" " * (widest - width) for width in widths)
    return [pad + cell if numeric else cell + pad for cell, pad in zip(cells, pads, strict=True)]


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.3f}" if abs(value) >= 0.1 else f"{value:.3g}"
    return printable(str(value))


def _width(cell: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in cell
    )
