"""Places where a text can be cut so that its parts' tokens, joined, equal the whole's.

Each rule matches the empty string at a cut, and looks at most two characters back and one
ahead. An adapter names the rules that hold for its pipeline; docs/architecture.md says why.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

REACH = 2
"""How far from a cut an edit can still undo it."""

# "▁" is a space to SentencePiece.
BEFORE_SPACE = r"(?<=[^\s▁])(?= )"
# o200k_base joins a slash to the line end before it.
LINE_START = r"(?<=\S\n)(?=[^\s/])"
# The apostrophe is left out because it starts a contraction.
_STOPS = r"!-&(-/:-@\[-`{-~\r\n"
ASCII_RUN_END = rf"(?<=[A-Za-z])(?=[0-9{_STOPS}])|(?<=[0-9])(?=[A-Za-z{_STOPS}])"
# Cyrillic, Arabic, Thai, kana, Han and Hangul letters that NFC leaves as letters.
_LETTERS = "а-я\u0627-\u063a\u0641-\u064aก-ฮぁ-ゖァ-ヺ一-龥가-힣"
WORD_END = rf"(?<=[{_LETTERS}])(?=[{_STOPS}，。、；：！？])"

# Every pre-splitting pattern of the GPT-2 family ends a piece at all four.
GPT_RULES = (BEFORE_SPACE, LINE_START, ASCII_RUN_END, WORD_END)

_SEARCH_WIDTH = 256


def compile_rules(rules: Sequence[str], whole: Iterable[str] = ()) -> re.Pattern[str] | None:
    """One pattern for the rules that never cut inside any of the strings in `whole`."""
    # No rule matches next to an em space, so it keeps the strings apart.
    joined = "\u2003".join(whole)
    safe = [rule for rule in rules if not re.search(rule, joined)]
    return re.compile("|".join(safe)) if safe else None


def find_cuts(
    rule: re.Pattern[str] | None, text: str, size: int, start: int = 0, stop: int | None = None
) -> list[int]:
    """Offsets from `start` to `stop`, both included, about `size` apart where cuts exist."""
    stop = len(text) if stop is None else stop
    cuts, at = [start], start + size
    while rule and at < stop - size // 2:
        # A short search, so that text without cuts costs little.
        if found := rule.search(text, at, min(at + _SEARCH_WIDTH, stop)):
            at = found.start()
            cuts.append(at)
        at += size
    return [*cuts, stop]


def blocks(rule: re.Pattern[str] | None, chunks: Iterable[str], size: int) -> Iterator[str]:
    """A text that arrives in chunks, cut afresh at safe places."""
    waiting: list[str] = []
    for chunk in chunks:
        start = 0
        for cut in find_cuts(rule, chunk, size)[1:-1]:
            yield "".join([*waiting, chunk[start:cut]])
            waiting, start = [], cut
        waiting.append(chunk[start:])
    yield "".join(waiting)
