"""Frames for the browser. A row that it already has is sent as its index in the last frame."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from components.compare import summaries
from components.compare.switches import Switches
from components.widgets.editor.updater import ColumnUpdater
from components.widgets.token_html import row_parts
from tokenprism.live.column import Window
from tokenprism.live.differences import disputed_tokens
from tokenprism.live.edited_text import EditedText


@dataclass
class Painter:
    edges: list[int] = field(default_factory=list)
    length: int = 0
    windows: dict[str, Window] = field(default_factory=dict)
    """What each up-to-date column shows."""
    _sent: dict[ColumnUpdater, list[Hashable]] = field(default_factory=dict)

    def frame(
        self,
        document: EditedText,
        lanes: list[ColumnUpdater],
        edges: list[int],
        switches: Switches,
        *,
        repaired: bool,
    ) -> dict[str, Any]:
        same_place = len(edges) == len(self.edges) and edges[0] == self.edges[0]
        self.edges, self.length = edges, len(document.text)
        self.windows = {
            lane.name: lane.current.window(edges[0], edges[-1], switches.added)
            for lane in lanes
            if lane.current
        }
        disputes: dict[str, set[int]] = {}
        if switches.differences:
            found = disputed_tokens(list(self.windows.values()), edges[0], edges[-1])
            disputes = dict(zip(self.windows, found, strict=True))
        fewest = summaries.fewest([lane.counted for lane in lanes if lane.counted], switches.added)

        earlier, self._sent = self._sent, {}
        columns = []
        for lane in lanes:
            sent = earlier.get(lane, [])
            rows: list[Any]
            if lane.current:
                disputed = disputes.get(lane.name, set())
                rows = self._rows(lane, sent, disputed, lane.current.cut_at, switches)
            else:
                # While it works, a column keeps its old rows, dimmed, if they are still in place.
                self._sent[lane] = sent if same_place and not lane.error else []
                rows = list(range(len(self._sent[lane])))
            columns.append({"name": lane.name, "rows": rows} | _header(lane, switches, fewest))
        return {
            "edges": edges,
            "length": self.length,
            "totals": summaries.totals(document),
            "hints": summaries.hints(document, repaired),
            "columns": columns,
        }

    def _rows(
        self,
        lane: ColumnUpdater,
        sent: list[Hashable],
        disputed: set[int],
        cut_at: int | None,
        switches: Switches,
    ) -> list[int | list[str]]:
        tokens, offset = self.windows[lane.name]
        local = np.array(self.edges) - offset
        begun = tokens.starts.searchsorted(local)
        lows = np.minimum(tokens.ends.searchsorted(local, "right"), begun).tolist()
        highs = begun.tolist()[1:]
        if self.edges[-1] == self.length:
            highs[-1] = len(tokens)
        cut = None if cut_at is None else cut_at - offset

        reusable: dict[Hashable, list[int]] = {}
        for index, signature in reversed(list(enumerate(sent))):
            reusable.setdefault(signature, []).append(index)
        rows: list[int | list[str]] = []
        signatures = self._sent[lane] = []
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
            last = stop + offset == self.length
            rows.append(
                row_parts(
                    tokens, start, stop, last, ids=switches.ids, disputed=disputed, cut_at=cut
                )
            )
        return rows


def _header(lane: ColumnUpdater, switches: Switches, fewest: int | None) -> dict[str, Any]:
    header: dict[str, Any] = {"usedBy": summaries.used_by(lane.name, lane.slot), "count": None}
    if lane.error:
        can_retry = bool(lane.slot.error and lane.slot.resolved)
        return header | {"state": "error", "summary": summaries.failure(lane.error, can_retry)}
    if lane.counted is None:
        status = lane.slot.status if lane.loading else "Counting…"
        return header | {"state": "waiting", "summary": summaries.waiting(status)}
    header["summary"] = summaries.summary(lane.counted, lane.slot, switches.added, fewest)
    if lane.current is None:
        return header | {"state": "waiting"}
    return header | {"state": "ready", "count": summaries.count(lane.current, switches.added)}
