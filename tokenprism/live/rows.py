"""The rows in which a text is drawn: its lines, with very long ones broken up.

A row's edges depend only on the text near them, so any window can be laid out on its own.
"""

import re

import regex

ROW_CHARACTERS = 600
_SEARCH_WIDTH = 200
_FLAG_REACH = 20_000  # bounds the cost of a row; a longer run of flags may be paired wrongly
_GOOD_BREAKS = [
    re.compile(r"(?<=[.!?।؟])(?= [^\W\d])|(?<=[。！？])(?=\w)"),
    re.compile(r"(?<=\S)(?= \w)|(?<=[,;/，])(?=[\w\"{])"),
]
_WIDE = re.compile("[\u2e80-\ud7a3\uff01-\uff60]+")  # Chinese, Japanese and Korean
_CLUSTER = regex.compile(r"\X")
_FLAG_HALVES = regex.compile(r"(?r)\p{RI}*")


def row_edges(text: str, start: int, stop: int) -> list[int]:
    """The edges of the rows from the one that holds `start` to the one that reaches `stop`."""
    edges = [row_start(text, start)]
    while len(edges) == 1 or edges[-1] < min(stop, len(text)):
        edges.append(row_end(text, edges[-1]))
    return edges


def window_edges(text: str, anchor: int, width: int, above: int, below: int) -> list[int]:
    """Edges of the rows that fill about `above` and `below` lines of `width` around `anchor`."""
    edges = [row_start(text, anchor)]
    passed = _lines(text[edges[0] : anchor], width) - 1
    above, below = above - passed, below + passed
    while above > 0 and edges[-1] > 0:
        edges.append(row_start(text, edges[-1] - 1))
        above -= _lines(text[edges[-1] : edges[-2]], width)
    edges.reverse()
    while True:
        edges.append(row_end(text, edges[-1]))
        below -= _lines(text[edges[-2] : edges[-1]], width)
        if below <= 0 or edges[-1] == len(text):
            return edges


def row_start(text: str, at: int) -> int:
    at = max(0, min(at, len(text) - 1))
    line = text.rfind("\n", 0, at) + 1
    for step in range((at - line) // ROW_CHARACTERS, 0, -1):
        edge = _break(text, line + step * ROW_CHARACTERS)
        if edge is not None and edge <= at:
            return edge
    return line


def row_end(text: str, start: int) -> int:
    end = text.find("\n", start, start + ROW_CHARACTERS)
    if end >= 0:
        return end + 1
    line = text.rfind("\n", 0, start) + 1
    edge = _break(text, start + ROW_CHARACTERS - (start - line) % ROW_CHARACTERS)
    return edge or text.find("\n", start) + 1 or len(text)


def _lines(row: str, width: int) -> int:
    wide = 0 if row.isascii() else sum(map(len, _WIDE.findall(row)))
    return (len(row) + 2 * wide // 3) // width + 1


def _break(text: str, at: int) -> int | None:
    """The first good place to break at or after `at`; None if the line ends soon anyway."""
    stop = at + _SEARCH_WIDTH
    if stop >= len(text) or text.find("\n", at - ROW_CHARACTERS, stop) >= 0:
        return None
    for pattern in _GOOD_BREAKS:
        if found := pattern.search(text, at, stop):
            return found.start()
    halves = _FLAG_HALVES.match(text, max(at - _FLAG_REACH, 0), at)
    if halves and halves[0]:
        return at + len(halves[0]) % 2
    # A cluster longer than the search is broken, or one row could be the whole text.
    ends = (cluster.end() for cluster in _CLUSTER.finditer(text[at - 32 : at + 32]))
    return at - 32 + next(end for end in ends if end >= 32)
