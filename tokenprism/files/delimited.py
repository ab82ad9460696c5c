"""Reads CSV and TSV as a stream, whichever separator it uses."""

import csv
import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, islice

from tokenprism.errors import TokenprismError
from tokenprism.files.limits import MAX_ROW_CHARACTERS
from tokenprism.files.rows import BadRow, Header, Row

_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_SAMPLE_CHARACTERS = 200_000
_OPEN_QUOTE = (
    "has a quote that is not closed where its cell ends."
    ' Inside a quoted cell, write a quote twice ("")'
)

csv.field_size_limit(MAX_ROW_CHARACTERS)  # The default refuses a cell that holds an article.


def delimited_rows(
    chunks: Iterable[str], header_of: Callable[[Sequence[Row]], Header]
) -> Iterator[Row | BadRow]:
    """The rows that are not empty. The first chunk decides the separator and the quoting."""
    chunks = iter(chunks)
    start, following = next(chunks, ""), next(chunks, "")

    def fit(separator: str) -> tuple[int, int]:
        """The right separator finds a header, or failing that cuts the most rows alike."""
        rows = first_rows(start, separator)
        widths = [len(row.cells) for row in rows if len(row.cells) > 1]
        return header_of(rows).known, max(map(widths.count, widths), default=0)

    separator = max(_SEPARATORS, key=fit)
    first = first_rows(start, separator)
    place, known = header_of(first)
    names = first[place].cells if known else []
    # Spaces are content, unless the header too has one after every separator.
    padded = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
    # Programs that write tabs mostly leave quotes as they are: "Hello," she said.
    quoted = separator != "\t" or _quotes_pair_up(start, is_whole=not following)
    if len(names) == 1:
        separator = _NO_SEPARATOR
    return _rows(lines(chain([start, following], chunks)), separator, padded, quoted)


def first_rows(text: str, separator: str) -> list[Row]:
    """A forgiving look at how a text starts."""
    reader = csv.reader(io.StringIO(text[:_SAMPLE_CHARACTERS], newline=""), delimiter=separator)
    rows = (Row(number, cells) for number, cells in enumerate(reader, 1))
    return list(islice((row for row in rows if any(map(str.strip, row.cells))), 50))


def lines(chunks: Iterable[str], need_ends: bool = True) -> Iterator[str]:
    """Unlike in str.splitlines, only LF, CRLF and CR end a line."""
    rest, done = "", 0
    for chunk in chunks:
        if need_ends or "\r" in chunk or rest.endswith("\r"):
            found = io.StringIO(rest + chunk, newline="").readlines() or [""]
            rest = "" if found[-1].endswith("\n") else found.pop()
        else:  # Several times as fast.
            found = chunk.split("\n")
            found[0] = rest + found[0]
            rest = found.pop()
        yield from found
        done += len(found)
        if len(rest) > MAX_ROW_CHARACTERS:
            raise TokenprismError(
                f"Line {done + 1:,} is over the limit of {MAX_ROW_CHARACTERS:,} characters a row."
            )
    if rest:
        yield rest


def _quotes_pair_up(text: str, is_whole: bool) -> bool:
    file = io.StringIO(text, newline="")
    try:
        deque(csv.reader(file, delimiter="\t", strict=True), maxlen=0)
    except csv.Error:
        return not is_whole and not file.read(1)  # The last cell may go on in the next chunk.
    return True


def _rows(
    source: Iterator[str], separator: str, padded: bool, quoted: bool
) -> Iterator[Row | BadRow]:
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            yield line

    def start() -> Iterator[list[str]]:
        quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        options = {"delimiter": separator, "skipinitialspace": padded, "strict": True}
        return csv.reader(feed(), quoting=quoting, **options)  # type: ignore[arg-type]

    reader, line = start(), 1
    for number in count(1):
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # An open quote swallows the rows after it, so they are read again.
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader, cells = start(), taken[0].rstrip("\r\n").split("\t")
            if separator != "\t":
                cells = []
                yield BadRow(line, _OPEN_QUOTE)
        if any(map(str.strip, cells)):
            yield Row(number, cells, line)
        line += len(taken)
        taken.clear()
