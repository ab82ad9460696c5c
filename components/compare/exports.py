"""What the Compare view can be saved as.

A file is made in pieces of about a millisecond's work, as fast as the browser takes them. So it
needs little memory, other visitors' keys get in between, and it stops when the browser leaves.
"""

import json
import re
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import TypeVar

from components.compare import snapshot
from components.compare.frames import formats_of
from components.compare.switches import Switches
from components.server.pool import Loading
from tokenprism.errors import TokenprismError
from tokenprism.live.column import Column
from tokenprism.live.edited_text import EditedText, Unchanged
from tokenprism.live.rows import row_edges
from tokenprism.live.stoppable import Stoppable
from tokenprism.spreadsheet import csv_bytes
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.cuts import find_cuts
from tokenprism.tokenizers.records import token_records
from tokenprism.tokenizers.tokenization import Tokenization, join

MAX_DRAWN_CHARACTERS = 50_000
_BLOCK_CHARACTERS = 4_000
_RECORDS_A_PIECE = 250

T = TypeVar("T")
_waiters = ThreadPoolExecutor(32, "export")


@dataclass(frozen=True)
class Export:
    """The view as it was at the click."""

    format: str
    edited: EditedText
    columns: list[tuple[str, Loading, Column | None]]
    """Each with its counts, if those are up to date."""
    switches: Switches
    in_view: tuple[int, int]
    _work: Stoppable = field(default_factory=Stoppable)

    def __post_init__(self) -> None:
        if not self.columns:
            raise TokenprismError("There are no tokens to save yet.")
        if self.format not in ("png", "html", *formats_of(self.columns[0][1].future.result())):
            raise TokenprismError(f"{self.columns[0][0]} has nothing to save in that form.")

    @property
    def file_name(self) -> str:
        if self.format in ("png", "html"):
            return "tokens.html"
        return re.sub(r"[^\w.-]+", "-", self.columns[0][0]) + f"-tokens.{self.format}"

    def pieces(self) -> Iterator[str | bytes]:
        """For a picture they are HTML, which the browser draws with its fonts."""
        try:
            if self.format in ("png", "html"):
                yield from self._page()
            else:
                yield from self._list()
        finally:
            self._work.stop()

    def _page(self) -> Iterator[str]:
        text = self.edited.text
        start, stop = self.in_view if self.format == "png" else (0, len(text))
        edges = row_edges(text, start, min(stop, start + MAX_DRAWN_CHARACTERS))
        shown = []
        for name, source, counted in self.columns:
            context = source.model.context if source.model else None
            column = counted or Column(source.future.result(), self.switches.special, context)
            update = replace(column, work=self._work).updated
            unchanged = None if counted else Unchanged(0, 0)
            ready = yield from _patiently(partial(update, text, unchanged, edges[0], edges[-1]))
            shown.append((name, source, ready))
        yield from snapshot.page(self.edited, shown, edges, self.switches)

    def _list(self) -> Iterator[str | bytes]:
        name, source, _ = self.columns[0]
        estimate = (source.model and source.model.estimate) or source.future.result().estimate
        label = {"tokenizer": name} | ({"estimate": estimate} if estimate else {})
        opening, between, closing = {
            "ids": ("[", ", ", "]"),
            "json": ("[\n", ",\n", "\n]\n"),
            "csv": ("", "", ""),
        }[self.format]
        yield opening
        first = True
        for found in self._batches(source.future.result()):
            if isinstance(found, str):
                yield ""
                continue
            tokens, offset = found
            if self.format == "ids":
                yield ("" if first else between) + json.dumps(tokens.ids)[1:-1]
            elif self.format == "csv":
                table = csv_bytes(_records(label, tokens, offset))
                yield table if first else table.partition(b"\n")[2]  # one header is enough
            else:
                lines = json.dumps(_records(label, tokens, offset), ensure_ascii=False)[1:-1]
                # A quote inside a string is escaped, so this occurs only between records.
                yield ("" if first else between) + lines.replace('}, {"', '},\n{"')
            first = False
        yield closing

    def _batches(self, tokenizer: Tokenizer) -> Iterator[tuple[Tokenization, int] | str]:
        """A few tokens at a time, with where their text starts; "" while there are none yet."""
        text, special, added = self.edited.text, self.switches.special, self.switches.added
        for start, stop in pairwise(
            find_cuts(tokenizer.cut_rule(special), text, _BLOCK_CHARACTERS)
        ):
            block = text[start:stop]
            work = partial(self._work.tokenize, tokenizer, block, special, start > 0)
            tokens = (yield from _patiently(work)) if self._work.is_long(block) else work()
            tokens = join(
                [tokens], added_before=added and not start, added_after=added and stop == len(text)
            )
            for at in range(0, len(tokens), _RECORDS_A_PIECE):
                few = slice(at, at + _RECORDS_A_PIECE)
                ids, starts, ends = tokens.id_array[few], tokens.starts[few], tokens.ends[few]
                yield replace(tokens, id_array=ids, starts=starts, ends=ends), start


def _records(label: dict[str, str], tokens: Tokenization, offset: int) -> list[dict[str, object]]:
    places = zip((tokens.starts + offset).tolist(), (tokens.ends + offset).tolist(), strict=True)
    return [
        {**label, **record, "start": start, "end": end}
        for record, (start, end) in zip(token_records(tokens), places, strict=True)
    ]


def _patiently(work: Callable[[], T]) -> Generator[str, None, T]:
    """Yields nothing but often, since only between pieces is a browser's leaving noticed."""
    job = _waiters.submit(work)
    while not wait([job], timeout=0.1).done:
        yield ""
    return job.result()
