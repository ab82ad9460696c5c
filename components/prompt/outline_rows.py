"""The outline as the flat rows that the browser draws."""

from collections.abc import Iterator, Sequence
from typing import Any

from components.prompt import wire
from components.prompt.bar import signed
from tokenprism.errors import TokenprismError
from tokenprism.prompts.draft import Draft
from tokenprism.prompts.outline import OutlineEntry, uncounted_outline


def outline_rows(groups: Sequence[OutlineEntry], largest_first: bool) -> list[dict[str, Any]]:
    parts = [part for group in groups for part in group.children]
    most = [max([1, *(entry.tokens or 0 for entry in level)]) for level in (groups, parts)]
    # Small parts have a scale of their own, or each of a hundred tools would be the same sliver.
    if most[1] > most[0] / 4:
        most[1] = most[0]

    def rows(entries: Sequence[OutlineEntry], above: str, depth: int) -> Iterator[dict[str, Any]]:
        placed = list(enumerate(entries))
        if largest_first:
            placed.sort(key=lambda each: -(each[1].tokens or 0))
        for place, entry in placed:
            name = f"{above}.{place}" if depth else entry.label
            yield _row(entry, depth, most[min(depth, 1)]) | {"id": name}
            yield from rows(entry.children, name, depth + 1)

    return list(rows(groups, "", 0))


def uncounted_rows(draft: Draft, model: str) -> list[dict[str, Any]]:
    try:
        return outline_rows(uncounted_outline(draft, draft.read(model, with_off=True)), False)
    except TokenprismError:
        return []


def _row(entry: OutlineEntry, depth: int, most: int) -> dict[str, Any]:
    row: dict[str, Any] = {
        "depth": depth,
        "kind": entry.kind,
        "label": f"{entry.number} {entry.label}" if entry.number else entry.label,
        "note": entry.note,
        "tokens": "?" if entry.tokens is None else f"{entry.tokens:,}",
        "share": round(min(max(entry.tokens or 0, 0) / most, 1), 4),
        "change": signed(entry.change),
        "on": entry.on,
        "key": entry.editable and wire.editable_key(entry.editable),
        "at": entry.at,
        "item": entry.item and wire.path_key(entry.item),
        "switches": entry.item is not None,
        "parent": bool(entry.children),
        "open": _starts_open(entry, depth),
    }
    if depth == 0 and entry.kind == "tool" and entry.children:
        on = sum(tool.on for tool in entry.children)
        members = [wire.path_key(tool.item) for tool in entry.children if tool.item]
        label = f"{entry.label}, {on:,} of {len(members):,}"
        row |= {"label": label, "members": members, "switches": True, "on": on > 0}
    return row


def _starts_open(entry: OutlineEntry, depth: int) -> bool:
    if depth == 0:
        return entry.kind != "framing"
    return entry.kind == "system" or any(child.kind == "picture" for child in entry.children)
