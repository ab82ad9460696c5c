"""Places where a text can be cut so that its parts' tokens, joined, equal the whole's.

Each rule matches the empty string at a cut, and looks at most two characters back and one
ahead. An adapter names the rules that hold for its pipeline; docs/tokenizers.md says why.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from tokenprism.errors import TokenprismError
from tokenprism.limits import MAX_PAGE_CHARACTERS

REACH = 2
"""How far from a cut an edit can still undo it."""
LONGEST_STRETCH = MAX_PAGE_CHARACTERS
"""Text with no cut is tokenized in one go, which takes many times its size in memory."""

# "▁" is a space to SentencePiece.
BEFORE_SPACE = r"(?<=[^\s▁])(?= )"
# o200k_base joins a slash to the line end before it.
LINE_START = r"(?<=\S\n)(?=[^\s/])"
# The apostrophe is left out because it starts a contraction.
_STOPS = r"!-&(-/:-@\[-`{-~\r\n"
ASCII_RUN_END = rf"(?<=[A-Za-z])(?=[0-9{_STOPS}])|(?<=[0-9])(?=[A-Za-z{_STOPS}])"
# Cyrillic, Arabic, Thai, kana, Han and Hangul letters that NFC leaves as letters.
_LETTERS = "а-я\u0627-\u063a\u0641-\u064aก-ฮぁ-ゖァ-ヺ一-龥가-힣"
_WIDE_STOPS = "，。、；：！？"
WORD_END = rf"(?<=[{_LETTERS}])(?=[{_STOPS}{_WIDE_STOPS}])"
# No normalizer joins these to a neighbour, or changes a Han character.
CLAUSE_STOPS = ',.;:!?"' + _WIDE_STOPS
HAN_CLAUSE_END = f"(?<=[一-龥])(?=[{CLAUSE_STOPS}])"

# Every pre-splitting pattern of the GPT-2 family ends a piece at all four.
GPT_RULES = (BEFORE_SPACE, LINE_START, ASCII_RUN_END, WORD_END)

_LEADS = ("a", "a\n", "一")
_SEARCH_WIDTH = 256
_APART = "\ud800"  # in no token


class NoCutError(TokenprismError):
    def __init__(self) -> None:
        super().__init__(
            f"The text has a stretch of over {LONGEST_STRETCH:,} characters with no place where"
            " this tokenizer can safely cut it, which is the limit. Count it in smaller parts."
        )


def compile_rules(rules: Sequence[str], whole: Iterable[str] = ()) -> re.Pattern[str] | None:
    """One pattern for the rules, less the cuts that could fall inside a string of `whole`.

    >>> compile_rules([BEFORE_SPACE], ["> </"]).split("a b> c")
    ['a', ' b> c']
    """
    joined = _APART.join(["", *whole, ""])
    safe = []
    for rule in rules:
        pairs = {joined[cut.start() - 1 : cut.start() + 1] for cut in re.finditer(rule, joined)}
        if inside := [pair for pair in pairs if _APART not in pair]:
            lefts, rights = (_any_of(pair[side] for pair in inside) for side in (0, 1))
            safe.append(f"(?:{rule})(?!(?<={lefts}){rights})")
        else:
            safe.append(rule)
    return re.compile("|".join(safe)) if safe else None


def compile_with_lead_in(
    rules: Sequence[str], whole: Iterable[str], reserved: Iterable[str]
) -> re.Pattern[str] | None:
    """Like `compile_rules`, for a tokenizer that marks each start: after `reserved` tokens too."""
    reserved = list(reserved)
    if (rule := compile_rules(rules, [*whole, *reserved])) is None:
        return None
    if reserved:
        rule = re.compile(f"(?:{rule.pattern})(?<!{_any_of(token[-1] for token in reserved)})")
    # Any other character follows a cut only at a line's start, which is its own lead-in.
    firsts = [*map(chr, range(128)), *_WIDE_STOPS]
    unled = _any_of(first for first in firsts if lead_in(rule, first) is None)
    return re.compile(f"(?:{rule.pattern})(?!{unled})")


def compile_unspanned(
    stops: str, pieces: Collection[str], normalize: Callable[[str], str], reserved: Iterable[str]
) -> re.Pattern[str] | None:
    """Cuts between a word and one of `stops`, where no piece spans the two once normalized.

    `normalize` writes a space as "▁". The block after such a cut needs a lead-in.
    """
    joined, rules = _APART.join(["", *pieces]), []
    keeps_letters = normalize("aйآがガ한").endswith("aйآがガ한")
    for stop in stops:
        found = re.fullmatch("(?s)▁?a(.)a", normalize(f"a{stop}a"))
        # An unknown stop would share one token with unknown text before it.
        if not found or found[1] not in pieces:
            continue
        spanned = {*re.findall(f"(?s)[^{_APART}▁](?={re.escape(found[1])})", joined)}
        if not spanned:
            rules.append(rf"(?<=\w)(?={re.escape(stop)})")
        elif keeps_letters:
            left = f"(?<=[a-z0-9{_LETTERS}])(?<!{_any_of(spanned)})"
            rules.append(f"{left}(?={re.escape(stop)})")
    return compile_with_lead_in(rules, [], reserved)


def _any_of(characters: Iterable[str]) -> str:
    return f"[{_APART}{re.escape(''.join(sorted(set(characters))))}]"


def as_text(pieces: Iterable[str]) -> list[str]:
    """What pieces match, in a vocabulary that reads both a space and "▁" as "▁"."""
    pieces = list(pieces)
    return [piece.replace("▁", " ") for piece in pieces] + [p for p in pieces if "\n" in p]


def lead_in(rule: re.Pattern[str], block: str) -> str | None:
    """A short text that ends in a safe cut when `block` follows it.

    Some tokenizers put a space before a text. Set before a later block, this takes that space,
    and its own tokens are then dropped.
    """
    return next((lead for lead in _LEADS if rule.match(lead + block[:1], len(lead))), None)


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


def blocks(
    find_rule: Callable[[], re.Pattern[str] | None], chunks: Iterable[str], size: int
) -> Iterator[str]:
    """A text that arrives in chunks, cut at the first safe place after each `size` characters."""
    text, start, searched = "", 0, size
    for batch in batches(chunks, size):
        text, start, searched = text[start:] + "".join(batch), 0, searched - start
        # Finding the rule can take a pass over the vocabulary, which a short text is spared.
        rule = find_rule() if len(text) > size else None
        while rule and (cut := rule.search(text, searched, start + LONGEST_STRETCH + 1)):
            yield text[start : cut.start()]
            start, searched = cut.start(), cut.start() + size
        if len(text) - start > LONGEST_STRETCH:
            raise NoCutError
        searched = max(searched, len(text))
    yield text[start:]


def batches(texts: Iterable[str], size: int) -> Iterator[list[str]]:
    """The texts in order, in lists that end once they hold `size` characters."""
    batch, length = [], 0
    for text in texts:
        batch.append(text)
        length += len(text)
        if length >= size:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
