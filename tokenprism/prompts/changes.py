"""Edits to a text: applying them, and grouping them for a reader."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

_CONTEXT = 40
_MOST_PIECES = 300

Piece = tuple[Literal["kept", "removed", "added"], str]


class Edit(NamedTuple):
    start: int
    end: int
    new: str


@dataclass(frozen=True)
class Passage:
    """Edits that lie close together, with the text between and around them."""

    where: str
    pieces: tuple[Piece, ...]


def apply_edits(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    pieces, done = [], 0
    for start, end, new in edits:
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


def marked(text: str, spans: Iterable[tuple[int, int]]) -> bytearray:
    """1 for each character in the spans, so that an overlap with any of them is one search."""
    marks = bytearray(len(text))
    for start, end in spans:
        marks[start:end] = b"\1" * (end - start)
    return marks


def passages(text: str, edits: Iterable[Edit], label: str = "") -> Iterator[Passage]:
    line, counted = 1, 0
    for group in _groups(edits):
        done = group[0].start
        line, counted = line + text.count("\n", counted, done), done
        pieces: list[Piece] = [("kept", text[max(done - _CONTEXT, 0) : done].rpartition("\n")[2])]
        for start, end, new in group:
            pieces += [("kept", text[done:start]), ("removed", text[start:end]), ("added", new)]
            done = end
        pieces.append(("kept", text[done : done + _CONTEXT].partition("\n")[0]))
        where = f"{label}, line {line:,}" if label else f"line {line:,}"
        yield Passage(where, tuple(piece for piece in pieces if piece[1]))


def _groups(edits: Iterable[Edit]) -> Iterator[list[Edit]]:
    group: list[Edit] = []
    for edit in edits:
        if group and (edit.start - group[-1].end > 2 * _CONTEXT or len(group) == _MOST_PIECES):
            yield group
            group = []
        group.append(edit)
    if group:
        yield group
