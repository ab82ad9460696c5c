"""Frames for the browser. A row that it already has is sent as its index in the last frame."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from components.compare import headers
from components.compare.switches import Switches
from components.server.pool import Loading
from components.widgets.editor.updater import ColumnUpdater
from components.widgets.token_html import row_parts
from tokenprism.figure import Certainty
from tokenprism.live.column import Window
from tokenprism.live.differences import disputed_tokens
from tokenprism.tokenizers.base import Tokenizer


@dataclass
class Painter:
    edges: list[int] = field(default_factory=list)
    text: str = ""
    windows: dict[str, Window] = field(default_factory=dict)
    """What each up-to-date column shows."""
    _sent: dict[ColumnUpdater, list[Hashable]] = field(default_factory=dict)

    def rows(
        self,
        text: str,
        windows: dict[ColumnUpdater, Window | None],
        edges: list[int],
        switches: Switches,
    ) -> dict[str, Any]:
        """The part of a frame that is below the headings. A column that is busy has no window."""
        same_place = len(edges) == len(self.edges) and edges[0] == self.edges[0]
        self.edges, self.text = edges, text
        self.windows = {updater.name: window for updater, window in windows.items() if window}
        found = disputes(list(self.windows.values()), edges[0], edges[-1], switches)
        disputed = dict(zip(self.windows, found, strict=True))

        earlier, self._sent = self._sent, {}
        columns = []
        for updater, window in windows.items():
            sent = earlier.get(updater, [])
            rows: list[Any]
            if window:
                cut_at = updater.current.cut_at if updater.current else None
                rows = self._rows(updater, sent, disputed[updater.name], cut_at, switches)
            else:
                # While it works, a column keeps its old rows, dimmed, if they are still in place.
                self._sent[updater] = sent if same_place and not updater.error else []
                rows = list(range(len(self._sent[updater])))
            columns.append({"name": updater.name, "rows": rows})
        return {"edges": edges, "length": len(text), "columns": columns}

    def _rows(
        self,
        updater: ColumnUpdater,
        sent: list[Hashable],
        disputed: set[int],
        cut_at: int | None,
        switches: Switches,
    ) -> list[int | list[str]]:
        tokens, offset = self.windows[updater.name]
        local = np.array(self.edges) - offset
        begun = tokens.starts.searchsorted(local)
        lows = np.minimum(tokens.ends.searchsorted(local, "right"), begun).tolist()
        highs = begun.tolist()[1:]
        if self.edges[-1] == len(self.text):
            highs[-1] = len(tokens)
        cut = None if cut_at is None else cut_at - offset

        reusable: dict[Hashable, list[int]] = {}
        for index, signature in reversed(list(enumerate(sent))):
            reusable.setdefault(signature, []).append(index)
        rows: list[int | list[str]] = []
        signatures = self._sent[updater] = []
        for (start, stop), low, high in zip(pairwise(local.tolist()), lows, highs, strict=False):
            signature = (
                tokens.text[start:stop],
                tokens.id_array[low:high].tobytes(),
                int(tokens.starts[low]) - start if low < high else 0,
                tuple(i in disputed for i in range(low, high)) if disputed else (),
                None if cut is None or cut >= stop else max(cut - start, 0),
                switches.ids,
            )
            signatures.append(signature)
            if reusable.get(signature):
                rows.append(reusable[signature].pop())
                continue
            last = stop + offset == len(self.text)
            rows.append(
                row_parts(
                    tokens, start, stop, last, ids=switches.ids, disputed=disputed, cut_at=cut
                )
            )
        return rows


def disputes(windows: list[Window], start: int, stop: int, switches: Switches) -> list[set[int]]:
    return disputed_tokens(windows, start, stop) if switches.differences else [set()] * len(windows)


def kind_of(source: Loading) -> str:
    """The column's class: "likely" where the boundaries may not be the model's."""
    stands_in = source.model and source.model.estimate
    return "likely" if stands_in or (source.tokenizer and source.tokenizer.estimate) else ""


def formats_of(tokenizer: Tokenizer) -> list[str]:
    """What a column can be exported as."""
    if tokenizer.certainty is Certainty.ROUGH:
        return []
    return ["ids", "csv", "json"] if tokenizer.has_ids else ["csv", "json"]


def column_headers(updaters: list[ColumnUpdater], added: bool) -> Iterator[dict[str, Any]]:
    columns = {updater: updater.counted for updater in updaters if updater.counted}
    counts = {u: headers.contender(column, u.source, added) for u, column in columns.items()}
    written = headers.summaries(list(columns.values()), list(counts.values()))
    summaries = dict(zip(columns, written, strict=True))
    for updater in updaters:
        source = updater.source
        if updater.error:
            summary = headers.failure(updater.error, can_retry=bool(source.error and source.model))
        else:
            status = source.status if updater.is_loading else "Counting…"
            summary = summaries.get(updater) or headers.waiting(status)
        yield {
            "title": headers.titles(updater.name, source)[:2],
            "heading": headers.heading(updater.name, source),
            "summary": summary,
            "kind": kind_of(source),
            "state": "error" if updater.error else "ready" if updater.current else "waiting",
            "count": counts[updater].figure.tokens if updater.current else None,
            "exports": formats_of(source.tokenizer)
            if source.tokenizer and not updater.error
            else [],
        }
