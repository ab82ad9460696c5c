"""From tokens, which may split or share characters, to spans that can be drawn."""

from bisect import bisect_left
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

import regex

from tokenprism.tokenizers.tokenization import Tokenization

Mark = Literal["", "added", "special", "unknown", "changed", "dropped"]

# \X is quadratic on a run of flags, so they are paired first. CR and LF can be two tokens.
_CLUSTER = regex.compile(r"\r|\p{RI}\p{RI}[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*|\X")


class Span(NamedTuple):
    """Whole graphemes that lie in the same tokens. Spans cover the text exactly once."""

    start: int
    end: int
    first: int
    """The index of the first token that touches the span."""
    ids: list[int]
    """Every token that touches the span: none if the text was dropped."""
    carried: int
    """How many of them began in an earlier span."""
    mark: Mark


def token_range(tokens: Tokenization, start: int, stop: int, last: bool) -> tuple[int, int]:
    """The tokens that touch text[start:stop]. Empty ones at its end count only if it is `last`."""
    low = min(tokens.ends.searchsorted(start, "right"), tokens.starts.searchsorted(start))
    return int(low), int(tokens.starts.searchsorted(stop, "right" if last else "left"))


def spans(
    tokens: Tokenization, start: int = 0, stop: int | None = None, last: bool = True
) -> list[Span]:
    """The spans of text[start:stop], which must start and stop between graphemes."""
    stop = len(tokens.text) if stop is None else stop
    low, high = token_range(tokens, start, stop, last)
    ids: list[int] = tokens.id_array[low:high].tolist()
    starts: list[int] = tokens.starts[low:high].tolist()
    ends: list[int] = tokens.ends[low:high].tolist()
    marks = _marks(tokens, ids, starts, ends)

    found: list[Span] = []
    first, begun = 0, bisect_left(starts, start)
    for left, right in pairwise([*_edges(tokens.text, start, stop, starts + ends), stop]):
        while begun < len(ids) and ends[begun] == left:
            found.append(Span(left, left, low + begun, [ids[begun]], 0, "added"))
            begun += 1
        if left == right:
            break
        while first < begun and ends[first] <= left:
            first += 1
        carried, begun = begun - first, bisect_left(starts, right, begun)
        mark: Mark = max(marks[first:begun]) if begun > first else "dropped"
        found.append(Span(left, right, low + first, ids[first:begun], carried, mark))
    return found


def _edges(text: str, start: int, stop: int, places: list[int]) -> list[int]:
    """Token boundaries; one inside a grapheme gives way to that grapheme's two ends."""
    edges = {start, stop, *(place for place in places if start < place < stop)}
    stretch = text[start:stop]
    if not stretch.isascii():
        clusters = _CLUSTER.findall(stretch)
        if len(clusters) < len(stretch):
            between = list(accumulate(map(len, clusters), initial=start))
            for inside in edges.difference(between):
                after = bisect_left(between, inside)
                edges.remove(inside)
                edges.update(between[after - 1 : after + 1])
    return sorted(edges)


def _marks(tokens: Tokenization, ids: list[int], starts: list[int], ends: list[int]) -> list[Mark]:
    tokenizer = tokens.tokenizer
    marks: list[Mark] = [
        "unknown" if i == tokenizer.unknown_id else "special" if i in tokenizer.special_ids else ""
        for i in ids
    ]
    if tokens.verbatim or not tokenizer.has_ids:
        return marks
    # Tokens that share characters are compared with the text together.
    groups = [i for i in range(len(ids)) if i == 0 or starts[i] >= ends[i - 1]]
    for first, stop in pairwise([*groups, len(ids)]):
        kept = b"".join(map(tokenizer.token_bytes, ids[first:stop]))
        written = tokens.text[starts[first] : ends[stop - 1]]
        if kept.strip() != written.strip().encode() and not any(marks[first:stop]):
            marks[first:stop] = ["changed"] * (stop - first)
    return marks
