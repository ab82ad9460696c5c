"""Formatting that can go without a change of meaning. Each rule lists edits to one text.

Spaces in prose are never touched: nothing tells a stray one from a column of figures, a tree, a
patch or a Markdown line break.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

import regex

from tokenprism.prompts.changes import Edit, apply_edits, marked
from tokenprism.prompts.savings.tables import markdown_tables
from tokenprism.requests.json_fields import JSON_STRING
from tokenprism.requests.layout import ProseMap, Span

Key = TypeVar("Key")
Passages = Iterator[tuple[Span, list[Edit]]]
"""Each passage that a rule looked at, with its edits: none if it is tidy already."""

_HUNK = re.compile(r"^@@ .*(?:\n(?:[-+ \\@].*|\r?$))*+", re.MULTILINE)
_CRLF = re.compile(r"\r(?<!\r\r)\n")
_BARE_LF = re.compile(r"\n(?<!\r\n)")


def _crlf(prose: ProseMap) -> Passages:
    def outside_code(pattern: re.Pattern[str]) -> Iterator[int]:
        places = (match.start() for match in pattern.finditer(prose.text))
        return (at for at in places if not prose.in_code_block(at, at + 1))

    # Where a text has both kinds of line end, the difference may be its subject.
    if "\r\n" in prose.text and next(outside_code(_BARE_LF), None) is None:
        yield (0, len(prose.text)), [Edit(at, at + 1, "") for at in outside_code(_CRLF)]


_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]+")
_ALWAYS_IDLE = frozenset("\u00ad\ufeff")
_NEEDS_NO_JOINERS = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Han}\p{P}\x00-\x7f]*")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}--\u200f]", regex.V1)
# What a line says, less a label such as "Input:" or a list mark; "a -> b" says two things.
_STATEMENT = re.compile(
    r"(?:^[-+*> \t]*+(?:[\w ]{1,24}: )?|[-=]>|→|\|) *+((?:[^\n|→=-]|[-=](?!>))*+)", re.M
)


def _invisible_characters(prose: ProseMap) -> Passages:
    text = prose.text
    keep_marks = ("\u200e" in text or "\u200f" in text) and _RIGHT_TO_LEFT.search(text)

    def is_idle(match: re.Match[str]) -> bool:
        start, end = match.span()
        neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
        # Joiners shape emoji, Persian and Indic scripts; Thai and Khmer part words with U+200B.
        idle = _ALWAYS_IDLE.issuperset(match[0]) or _NEEDS_NO_JOINERS.fullmatch(neighbours)
        directs = keep_marks and ("\u200e" in match[0] or "\u200f" in match[0])
        breaks_up_a_fence = neighbours in ("``", "~~")
        return bool(idle and not directs and not breaks_up_a_fence and prose.is_prose(start, end))

    for statement in _STATEMENT.finditer(text):
        idle = filter(is_idle, _INVISIBLE.finditer(text, *statement.span(1)))
        yield statement.span(1), [Edit(*match.span(), "") for match in idle]


_NEXT_SPACE = re.compile(rf'(?:{JSON_STRING}|[^\s"]++)*+(\s*+)')


def json_spacing(text: str, start: int, end: int) -> list[Edit]:
    """The edits that make the JSON value at text[start:end] compact."""
    return [Edit(*gap.span(1), "") for gap in _NEXT_SPACE.finditer(text, start, end) if gap[1]]


def _spaced_json(prose: ProseMap) -> Passages:
    for start, end in prose.json:
        # Without a string in it, it may be a citation or a grid drawn row by row.
        if '"' in prose.text[start:end]:
            yield (start, end), json_spacing(prose.text, start, end)


_PADDING = re.compile(r"(?<=\|)(?<!\\\|) ( ++)(?![\r\n])|(?<=[^ \n]) ( ++)(?=\|)")
_LONG_RULE = re.compile(r"---(-++)")


def _padded_tables(prose: ProseMap) -> Passages:
    text = prose.text
    for whole, ruler in markdown_tables(text):
        matches = [*_PADDING.finditer(text, *whole), *_LONG_RULE.finditer(text, *ruler)]
        spans = sorted(match.span(match.lastindex or 0) for match in matches)
        yield whole, [Edit(*span, "") for span in spans if prose.is_prose(*span)]


# Each with what a text must hold for the rule to be worth trying.
_RULES: Sequence[tuple[str, re.Pattern[str], Callable[[ProseMap], Passages]]] = (
    ("Windows line ends", _CRLF, _crlf),
    ("invisible characters", _INVISIBLE, _invisible_characters),
    ("spacing in JSON", re.compile(r'[\[{]\s*+["{]'), _spaced_json),
    ("padding in tables", re.compile(r"-:? *+\|"), _padded_tables),
)


def cut_formatting(texts: Mapping[Key, str]) -> tuple[dict[Key, str], list[str]]:
    """The texts that change, and the names of the rules that changed them.

    >>> cut_formatting({"system": 'Two  spaces stay. {"port": "Hull"}'})
    ({'system': 'Two  spaces stay. {"port":"Hull"}'}, ['spacing in JSON'])
    """
    changed: dict[Key, str] = {}
    names = []
    for name, sign, rule in _RULES:
        current = {**texts, **changed}
        if any(map(sign.search, current.values())) and (cut := _apply(rule, current)):
            changed |= cut
            names.append(name)
    return changed, names


def _apply(rule: Callable[[ProseMap], Passages], texts: Mapping[Key, str]) -> dict[Key, str]:
    """Passages that differ only by what a rule removes stay: they are an example of it."""
    spellings: dict[str, set[str]] = {}
    offered: dict[Key, list[tuple[str, list[Edit]]]] = {}
    for key, text in texts.items():
        in_a_patch = marked(text, (hunk.span() for hunk in _HUNK.finditer(text)))
        for (start, end), edits in rule(ProseMap(text)):
            written = text[start:end]
            after = apply_edits(written, ((a - start, b - start, new) for a, b, new in edits))
            spellings.setdefault(after.strip(), set()).add(written.strip())
            if edits and in_a_patch.find(1, start, end) < 0:
                offered.setdefault(key, []).append((after.strip(), edits))
    kept = {
        key: [edit for after, edits in found if len(spellings[after]) == 1 for edit in edits]
        for key, found in offered.items()
    }
    return {key: apply_edits(texts[key], edits) for key, edits in kept.items() if edits}
