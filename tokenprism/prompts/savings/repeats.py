"""Paragraphs that a request says more than once. They are pointed at, never removed."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from tokenprism.requests.json_fields import Path

# Shorter paragraphs ("Yes.", "Example:") repeat on purpose.
SHORTEST_REPEAT = 60
_PARAGRAPH = re.compile(r"\S[^\n]*+(?:\n[ \t]*+\S[^\n]*+)*+")


class Repeat(NamedTuple):
    paragraph: str
    places: list[tuple[Path, int]]


def find_repeats(texts: Mapping[Path, str]) -> list[Repeat]:
    """Those that waste the most characters come first."""
    places: dict[str, list[tuple[Path, int]]] = {}
    for path, text in texts.items():
        for match in _PARAGRAPH.finditer(text):
            if len(paragraph := match[0].rstrip()) >= SHORTEST_REPEAT:
                places.setdefault(paragraph, []).append((path, match.start()))
    repeats = [Repeat(*item) for item in places.items() if len(item[1]) > 1]
    return sorted(repeats, key=lambda each: len(each.paragraph) * (1 - len(each.places)))
