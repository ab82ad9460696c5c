"""What the commands print. Nothing here lets a user's text act on the terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from tokenprism.figure import Figure
from tokenprism.text import printable


def note(message: str) -> None:
    """A line for the person, kept out of the output that scripts read."""
    if sys.stderr is not None:  # Or print would fall back to standard output.
        print(printable(message), file=sys.stderr)


def print_records(records: Iterable[Mapping[str, object]], as_json: bool) -> None:
    """Flat records as one JSON list, or as a table without the columns that are empty."""
    if as_json:
        import json

        # One at a time, and nothing before the first, which may be an error instead.
        opening = "["
        for record in records:
            sys.stdout.write(opening + json.dumps(record))
            opening = ", "
        print("[]" if opening == "[" else "]")
        return
    rows = list(records)
    keys = dict.fromkeys(key for row in rows for key, value in row.items() if value is not None)
    print_table([(key.replace("_", " "), [row.get(key) for row in rows]) for key in keys])


def print_table(columns: Sequence[tuple[str, Sequence[object]]]) -> None:
    rows = zip(*(_column(heading, values) for heading, values in columns), strict=True)
    sys.stdout.writelines("  ".join(row).rstrip() + "\n" for row in rows)


def figure_fields(figure: Figure, **others: object) -> dict[str, object]:
    """A JSON record of a count."""
    return {
        "tokens": figure.tokens,
        **others,
        "estimate": None if figure.exact else " ".join(figure.reasons),
        "certainty": figure.certainty.name.lower(),
    }


def explain_estimates(figures: Iterable[tuple[str, Figure]]) -> None:
    """Say once for each name what the sign before its figures means."""
    kinds = ("", "an estimate", "a rough estimate", "a lower bound")
    for name, figure in figures:
        if not figure.exact:
            reasons = " ".join(figure.reasons)
            note(f"{figure.certainty.mark(name)}: {kinds[figure.certainty]}. {reasons}")


def misses_budget(
    what: str, figure: Figure, name: str, flag: str, limit: int, allow_uncounted: bool
) -> bool:
    """Whether to exit with status 1. CI reads only that, so what may be over must not pass."""
    within = figure.within(limit)
    if within or (within is None and allow_uncounted):
        return False
    if within is None:
        note(
            f"{what}: {figure} in {name}, which does not show that it is within {flag} {limit:,}."
            " --allow-uncounted lets it pass."
        )
    else:
        note(f"{what}: {figure} in {name}, over {flag} {limit:,}.")
    return True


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

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(printable(label)))
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _column(heading: str, values: Sequence[object]) -> list[str]:
    numeric = all(type(value) in (int, float, Figure, type(None)) for value in values)
    cells = [printable(heading), *map(_cell, values)]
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
    if cell.isascii():  # Importing rich would slow a small command.
        return len(cell)
    from rich.cells import cell_len

    return cell_len(cell)
