"""Find the structure of a prompt: its headings, and the code and JSON in it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from tokenprism.requests.json_fields import JSON_STRING

Span = tuple[int, int]

# Patterns for lines start with "\n" and run on "\n" + text: a literal start is much faster than
# "^", and a match's start is then the line's place in the text itself.
_FENCE = re.compile(r"\n[ \t>]*+(?:[-*+] +|\d+[.)] +)?(`{3,}+(?=[^`\n]*+(?:\n|\Z))|~{3,}+)([^\n]*)")
_HEADING = re.compile(r"\n#{1,6}[ \t]++(\S[^\n]*)")
_INDENTED = re.compile(
    r"\n(?: {4}| {0,3}\t)[ \t]*+\S[^\n]*+(?:\s*\n(?: {4}| {0,3}\t)[ \t]*+\S[^\n]*+)*+"
)
_HTML_CODE = re.compile(r"<(pre|code|script|style)\b.*?(?:</\1>|\Z)", re.DOTALL)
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


class Layout:
    """Which characters of a text are prose, and so may be tidied."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._marks = bytearray(len(text))  # 1 at each character that is not prose
        self.json: list[Span] = []
        for fence in fences(text):
            self._mark(fence.span)
            if fence.language in ("json", "jsonl"):
                self.json += _whole_json(text, fence.body)
        for match in _HTML_CODE.finditer(text):
            if not self._marks[match.start()]:
                self._mark(match.span())
        self._code_blocks = bytes(self._marks)
        for match in _INDENTED.finditer("\n" + text):
            self._mark((match.start(), match.end() - 1))
        indented = bytes(self._marks)
        self._find_quoted(_INLINE_CODE)
        bare = [span for span in _json_values(text, (0, len(text))) if self._starts_free(span)]
        self._blocks = bytearray(indented)
        for start, end in bare:
            self._marks[start:end] = self._blocks[start:end] = b"\1" * (end - start)
        self.json = sorted(self.json + bare)
        for pattern in _QUOTED:
            self._find_quoted(pattern)

    def is_prose(self, start: int, end: int) -> bool:
        """Outside code of any kind, JSON and quotation marks."""
        return self._marks.count(0, start, end) == end - start

    def in_code_block(self, start: int, end: int) -> bool:
        return self._code_blocks.find(1, start, end) >= 0

    def holds_block(self, start: int, end: int) -> bool:
        """Whether any of this is in a code block, an indented line or JSON."""
        return self._blocks.find(1, start, end) >= 0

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


def headings(text: str) -> list[tuple[int, str]]:
    """The place and title of each Markdown heading outside code blocks."""
    found = []
    blocks = fences(text)
    block = next(blocks, None)
    for match in _HEADING.finditer("\n" + text):
        while block and block.span[1] <= match.start():
            block = next(blocks, None)
        if not block or match.start() < block.span[0]:
            found.append((match.start(), match[1].strip()))
    return found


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
