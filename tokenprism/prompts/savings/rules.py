"""Ways to say the same in fewer tokens. Each rule lists edits; none changes the text itself."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import regex

from tokenprism.prompts.changes import Edit
from tokenprism.requests.json_fields import JSON_STRING
from tokenprism.requests.layout import Layout

# Shorter paragraphs ("Yes.", "Example:") repeat on purpose.
SHORTEST_REPEAT = 60


@dataclass(frozen=True)
class Rule:
    name: str
    title: str
    explanation: str
    find: Callable[[Layout], Iterator[Edit]]
    removes_words: bool = False


_INNER_TAB = re.compile(r"\t(?<=\S\t)\t*+\S")


def trailing_whitespace(layout: Layout) -> Iterator[Edit]:
    text = layout.text
    # Between tab-separated values, a tab at the end of a line is an empty cell.
    keep_tabs = _INNER_TAB.search(text)
    place = 0
    for line in text.split("\n"):
        body = line.removesuffix("\r")
        kept = body.rstrip(" " if keep_tabs else " \t")
        start, end = place + len(kept), place + len(body)
        # After a backslash, losing the space would continue the line.
        if start < end and not kept.endswith("\\") and layout.is_prose(start, end):
            yield Edit(start, end, "")
        place += len(line) + 1


_GAP = re.compile(r"  (?<=\S  ) *+(?=\S)")
_BLANK_LINES = re.compile(r"\n\r?\n((?:\r?\n)++)")


def repeated_whitespace(layout: Layout) -> Iterator[Edit]:
    lines = layout.text.split("\n")
    gaps = [list(_GAP.finditer(line)) if "  " in line else [] for line in lines]
    place = 0
    for at, line in enumerate(lines):
        if gaps[at] and not line.lstrip().startswith("|"):
            # Gaps that end in the same column as a neighbour's line up a table or a drawing.
            near = gaps[max(at - 1, 0) : at] + gaps[at + 1 : at + 2]
            columns = {gap.end() for other in near for gap in other}
            if columns.isdisjoint(gap.end() for gap in gaps[at]):
                edits = (Edit(place + gap.start() + 1, place + gap.end(), "") for gap in gaps[at])
                yield from (edit for edit in edits if layout.is_prose(edit.start, edit.end))
        place += len(line) + 1
    for match in _BLANK_LINES.finditer(layout.text):
        if layout.is_prose(*match.span(1)):
            yield Edit(*match.span(1), "")


_CRLF = re.compile(r"\r(?<!\r\r)\n")


def crlf(layout: Layout) -> Iterator[Edit]:
    for match in _CRLF.finditer(layout.text):
        if not layout.in_code_block(start := match.start(), start + 1):
            yield Edit(start, start + 1, "")


_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff\U000e0001-\U000e007f]+")
_ALWAYS_IDLE = frozenset("\u00ad\ufeff")
_NEEDS_NO_JOINERS = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Han}\p{P}\x00-\x7f]*")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}--\u200f]", regex.V1)


def invisible_characters(layout: Layout) -> Iterator[Edit]:
    text = layout.text
    if text.isascii():
        return
    keep_marks = ("\u200e" in text or "\u200f" in text) and _RIGHT_TO_LEFT.search(text)
    for match in _INVISIBLE.finditer(text):
        start, end = match.span()
        neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
        # Joiners shape emoji, Persian and Indic scripts; Thai and Khmer part words with U+200B.
        idle = _ALWAYS_IDLE.issuperset(match[0]) or _NEEDS_NO_JOINERS.fullmatch(neighbours)
        directs = keep_marks and ("\u200e" in match[0] or "\u200f" in match[0])
        breaks_up_a_fence = neighbours in ("``", "~~")
        if idle and not directs and not breaks_up_a_fence and layout.is_prose(start, end):
            yield Edit(start, end, "")


# Spelt out for `re`, which finds them five times as fast as `regex` finds \p{M}.
_MARKS = "".join(regex.findall(r"[\p{M}\u1161-\u11c2]", "".join(map(chr, range(0x3100)))))
# The length is capped because normalizing sorts a run of marks in quadratic time.
_DECOMPOSED = re.compile(f"[{_MARKS}](?<![{_MARKS}].)[{_MARKS}]{{0,7}}+(?![{_MARKS}])")


def decomposed_unicode(layout: Layout) -> Iterator[Edit]:
    text = layout.text
    if text.isascii():
        return
    done = 0
    for match in _DECOMPOSED.finditer(text):
        start, end = max(match.start() - 1, done), match.end()
        composed = unicodedata.normalize("NFC", text[start:end])
        if len(composed) < end - start and text[start].isalpha() and layout.is_prose(start, end):
            yield Edit(start, done := end, composed)


_NEXT_SPACE = re.compile(rf'(?:{JSON_STRING}|[^\s"]++)*+(\s*+)')


def pretty_json(layout: Layout) -> Iterator[Edit]:
    for start, end in layout.json:
        value = layout.text[start:end]
        # "[1, 2]" in a sentence is more likely a citation than data.
        if "\n" in value or '"' in value:
            spaces = _NEXT_SPACE.finditer(layout.text, start, end)
            yield from (Edit(*match.span(1), "") for match in spaces if match[1])


_ESCAPES = re.compile(r"\\(?:u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*+|.)")


def unicode_escapes(layout: Layout) -> Iterator[Edit]:
    for span in layout.json:
        for match in _ESCAPES.finditer(layout.text, *span):
            if match[0][1] == "u":
                characters = json.loads(f'"{match[0]}"')
                plain = "".join(
                    json.dumps(one, ensure_ascii=not one.isprintable())[1:-1] for one in characters
                )
                if len(plain) < len(match[0]):
                    yield Edit(*match.span(), plain)
    text = layout.text
    for match in _ESCAPES.finditer(text):
        start, end = match.span()
        if match[0][1] == "u" and end - start > 2 and layout.is_prose(start, end):
            # In prose, an escape that stands alone is probably being talked about.
            in_word = text[start - 1 : start].isalpha() or text[end : end + 1].isalpha()
            characters = json.loads(f'"{match[0]}"')
            is_plain = characters.isprintable() and not min(characters).isascii()
            if is_plain and (in_word or match[0].count("u") > 1):
                yield Edit(start, end, characters)


_RULER = re.compile(
    r"\n(?=[^\n|]*+\|) {0,3}\|?(?: *+:?-++:? *+(?:\||(?=\r?\n|\Z)))++ *+(?=\r?\n|\Z)"
)
_ROWS = re.compile(r"(?:\r?\n[^\n|]*+\|[^\r\n]*+)*+")
_PADDING = re.compile(r"(?<=\|) ( ++)(?![\r\n])|(?<=[^ \n]) ( ++)(?=\|)")
_LONG_RULE = re.compile(r"---(-++)")


def padded_tables(layout: Layout) -> Iterator[Edit]:
    text, done = layout.text, 0
    for ruler in _RULER.finditer(text):
        start = text.rfind("\n", 0, ruler.start()) + 1
        rows = _ROWS.match(text, ruler.end()) if start >= done else None
        if not rows or "|" not in text[start : ruler.start()]:
            continue
        done = rows.end()
        matches = [*_PADDING.finditer(text, start, done), *_LONG_RULE.finditer(text, *ruler.span())]
        spans = (match.span(match.lastindex or 0) for match in matches)
        yield from (Edit(*span, "") for span in spans if layout.is_prose(*span))


_PARAGRAPH_BREAK = re.compile(r"\n(?:[ \t\r]*+\n)++")


def repeated_paragraphs(layout: Layout) -> Iterator[Edit]:
    text, seen = layout.text, set()
    breaks = [match.span() for match in _PARAGRAPH_BREAK.finditer(text)]
    start = previous_end = 0
    for end, next_start in [*breaks, (len(text.rstrip("\n")), 0)]:
        end -= text.endswith("\r", start, end)
        paragraph = text[start:end].rstrip()
        # Code, data and tables that repeat are examples, not redundancy.
        is_prose = layout.is_prose(previous_end, start) and paragraph[:1] not in " \t{[|"
        if len(paragraph) >= SHORTEST_REPEAT and is_prose and not layout.holds_block(start, end):
            if paragraph in seen:
                yield Edit(previous_end, end, "")
            seen.add(paragraph)
        start, previous_end = next_start, end


RULES = (
    Rule("crlf", "Windows line ends", "CRLF becomes LF, except in code blocks.", crlf),
    Rule(
        "invisible",
        "Invisible characters",
        "Zero-width spaces, soft hyphens and the like. Joiners that a script or emoji needs stay.",
        invisible_characters,
    ),
    Rule(
        "decomposed",
        "Decomposed Unicode",
        "A letter and its separate accent become the one character that looks the same.",
        decomposed_unicode,
    ),
    Rule(
        "escapes",
        "\\u escapes",
        "In JSON and inside words, the characters themselves take their place.",
        unicode_escapes,
    ),
    Rule(
        "json",
        "Pretty-printed JSON",
        "The spacing goes. Values, their order and the spelling of numbers stay.",
        pretty_json,
    ),
    Rule("tables", "Padded tables", "Markdown tables lose their alignment spaces.", padded_tables),
    Rule("trailing", "Trailing whitespace", "Spaces at the ends of lines.", trailing_whitespace),
    Rule(
        "repeated-whitespace",
        "Repeated whitespace",
        "Runs of spaces and blank lines. Indentation and aligned columns stay.",
        repeated_whitespace,
    ),
    Rule(
        "paragraphs",
        "Repeated paragraphs",
        "Later copies within one message go. Read the changes first: a repeat can be deliberate.",
        repeated_paragraphs,
        removes_words=True,
    ),
)
