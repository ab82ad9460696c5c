"""Find the structure of a prompt: its sections, and the code and JSON in it."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tokenprism.requests.json_fields import JSON_STRING

Span = tuple[int, int]

# Patterns for lines start with "\n" and run on "\n" + text: a literal start is much faster than
# "^", and a match's start is then the line's place in the text itself.
_FENCE = re.compile(r"\n[ \t>]*+(?:[-*+] +|\d+[.)] +)?(`{3,}+(?=[^`\n]*+(?:\n|\Z))|~{3,}+)([^\n]*)")
_HEADING = re.compile(r"\n(#{1,6})[ \t]++(\S[^\n]*)")
_OPENING_TAG = re.compile(r"\n[ \t]{0,8}+<([A-Za-z_][\w.:-]*+)(?:[ \t][^<>\n]*+)?(?<!/)>")
_CLOSING_TAG = re.compile(r"</([A-Za-z_][\w.:-]*+)>[ \t\r]*+(?:\n\s*|\Z)")
_HTML_TAG = re.compile(r"<(/?)(pre|code|script|style)(?=[\s>])[^<>]*+>")
_INDENTED = re.compile(
    r"\n(?: {4}| {0,3}\t)[ \t]*+\S[^\n]*+(?:\s*\n(?: {4}| {0,3}\t)[ \t]*+\S[^\n]*+)*+"
)
_INLINE_CODE = re.compile(r"`(?<!``)(`*+)(?:[^`\n]++|\n(?!\r?\n)|(?!`\1(?!`))`++){1,20}+`\1(?!`)")
_QUOTED = [
    re.compile(r'"(?<!\\")' + JSON_STRING[1:]),
    re.compile(r"'(?<!\w')[^'\n]*+'(?!\w)"),
]
_JSON_LIKE = re.compile(
    rf'[\[{{](?=\s*+["\[{{\dtfn-])(?:[\s\d,:.+\-eE\[\]{{}}]++|{JSON_STRING}|true|false|null)*+'
)
_NEXT_VALUE = re.compile(r"[\[{]")
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)


@dataclass(frozen=True)
class Fence:
    span: Span
    body: Span
    language: str


class ProseMap:
    """Which characters of a text are prose, and so may be tidied."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._marks = bytearray(len(text))  # 1 at each character that is not prose
        self.json: list[Span] = []
        for fence in fences(text):
            self._mark(fence.span)
            if fence.language in ("json", "jsonl"):
                self.json += _whole_json(text, fence.body)
        for span in _html_code(text):
            if not self._marks[span[0]]:
                self._mark(span)
        self._code_blocks = bytes(self._marks)
        for match in _INDENTED.finditer("\n" + text):
            self._mark((match.start(), match.end() - 1))
        self._find_quoted(_INLINE_CODE)
        bare = [span for span in _json_values(text, (0, len(text))) if self._starts_free(span)]
        for span in bare:
            self._mark(span)
        self.json = sorted(self.json + bare)
        for pattern in _QUOTED:
            self._find_quoted(pattern)

    def is_prose(self, start: int, end: int) -> bool:
        """Outside code of any kind, JSON and quotation marks."""
        return self._marks.count(0, start, end) == end - start

    def in_code_block(self, start: int, end: int) -> bool:
        return self._code_blocks.find(1, start, end) >= 0

    def _starts_free(self, span: Span) -> bool:
        return not self._marks[span[0]] and not self.in_code_block(*span)

    def _find_quoted(self, pattern: re.Pattern[str]) -> None:
        for match in pattern.finditer(self.text):
            self._mark(match.span())

    def _mark(self, span: Span) -> None:
        self._marks[span[0] : span[1]] = b"\1" * (span[1] - span[0])


def fences(text: str) -> Iterator[Fence]:
    """Fenced code blocks. One that is never closed runs to the end, as in Markdown."""
    opening = None
    for line in _FENCE.finditer("\n" + text):
        if opening is None:
            opening = line
        elif line[1].startswith(opening[1]) and not line[2].strip():
            body = (opening.end(), line.start())
            yield Fence((opening.start(), line.end() - 1), body, opening[2].strip().lower())
            opening = None
    if opening:
        yield Fence((opening.start(), len(text)), (len(text), len(text)), "")


class Section(NamedTuple):
    start: int
    title: str
    depth: int


def sections(text: str) -> list[Section]:
    """Where Markdown headings and XML elements start, outside code blocks.

    An element counts if it opens a line and its closing tag ends one. The text after it belongs
    to what held it.

    >>> [section.title for section in sections("# Rules\\n<tone>Dry.</tone>\\nBe brief.")]
    ['Rules', '<tone>', 'Rules (continued)']
    """
    if "#" not in text and "</" not in text:
        return []
    lines = "\n" + text
    marks = [
        *_HEADING.finditer(lines),
        *_OPENING_TAG.finditer(lines),
        *_CLOSING_TAG.finditer(lines),
    ]
    marks = _outside_code(text, sorted(marks, key=re.Match.start))
    paired = _paired(marks)
    found: dict[int, Section] = {}
    held: list[tuple[str, int]] = []  # the open sections, with a heading's level or 0
    for mark in marks:
        start = mark.start()
        if mark.re is _HEADING:
            while held and held[-1][1] >= len(mark[1]):
                held.pop()
            held.append((mark[2].strip(), len(mark[1])))
        elif start not in paired:
            continue
        elif mark.re is _OPENING_TAG:
            held.append((f"<{mark[1]}>", 0))
        else:
            while held.pop()[1]:
                pass
            start = mark.end() - 1
        title = held[-1][0] if held else "Text"
        title += " (continued)" * (mark.re is _CLOSING_TAG)
        found[start] = Section(start, title, max(len(held) - 1, 0))
    # A closing tag with nothing before it stays with the section that it follows.
    return [
        section
        for start, section in sorted(found.items())
        if start < len(text) and not _CLOSING_TAG.match(text, start)
    ]


def _outside_code(text: str, marks: list[re.Match[str]]) -> list[re.Match[str]]:
    blocks = fences(text) if marks else iter(())
    block, kept = next(blocks, None), []
    for mark in marks:
        while block and block.span[1] <= mark.start():
            block = next(blocks, None)
        if not block or mark.start() < block.span[0]:
            kept.append(mark)
    return kept


def _paired(marks: list[re.Match[str]]) -> set[int]:
    """The places of the tags that open or close a properly nested element."""
    paired: set[int] = set()
    unclosed: list[re.Match[str]] = []
    names: Counter[str] = Counter()
    for mark in marks:
        if mark.re is _OPENING_TAG:
            unclosed.append(mark)
            names[mark[1]] += 1
        while mark.re is _CLOSING_TAG and names[mark[1]]:
            opening = unclosed.pop()
            names[opening[1]] -= 1
            if opening[1] == mark[1]:
                paired |= {opening.start(), mark.start()}
                break
    return paired


def _html_code(text: str) -> list[Span]:
    """Elements that hold code. A tag that is never closed is only a mention."""
    openings: dict[str, list[int]] = defaultdict(list)
    spans = []
    for tag in _HTML_TAG.finditer(text):
        if not tag[1]:
            openings[tag[2]].append(tag.start())
        elif openings[tag[2]]:
            spans.append((openings[tag[2]].pop(), tag.end()))
    return sorted(spans)


def _json_values(text: str, within: Span) -> Iterator[Span]:
    # The decoder gets a slice, as each of its errors counts the lines of all that it was given.
    for run in _JSON_LIKE.finditer(text, *within):
        candidate, end = run[0], 0
        while opening := _NEXT_VALUE.search(candidate, end):
            try:
                _, end = _DECODER.raw_decode(candidate, opening.start())
            except (ValueError, RecursionError):
                break
            yield run.start() + opening.start(), run.start() + end


def _whole_json(text: str, body: Span) -> list[Span]:
    """The values in a code block, if it holds nothing else."""
    values = list(_json_values(text, body))
    edges = [body[0], *(edge for span in values for edge in span), body[1]]
    between = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [] if any(gap.strip() for gap in between) else values
