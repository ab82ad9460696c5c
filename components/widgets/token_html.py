"""Tokens as HTML: the one drawing for the live view, every page and the exports."""

import html
import re
from collections.abc import Container, Iterable
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

import streamlit as st

from tokenprism.colours import DARK_INK, LIGHT_INK, PALETTE, colour_index
from tokenprism.figure import Certainty
from tokenprism.learn.wording import token_label
from tokenprism.live.rows import row_edges
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.spans import Span, spans
from tokenprism.tokenizers.tokenization import Tokenization

_MAX_DRAWN = 20_000
_MAX_BADGE = 32
_MAX_STRIPES = 8
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
# Joiners, variation selectors and tags are left alone where they shape the character before.
_UNSEEN = re.compile(
    " +|[\x00-\x1f\x7f-\xa0\xad\u034f\u061c\u115f\u1160\u180e\u2000-\u200b\u200e\u200f"
    "\u2028-\u202f\u205f-\u206f\u2800\u3000\u3164\ufeff\uffa0\ufff9-\ufffc]"
    "|(?:^|(?<=[\x00-\x7f]))[\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e01ef]+(?!\u20e3)"
    "|(?<![\U0001f3f4\U000e0000-\U000e007f])[\U000e0000-\U000e007f]+"
    "|\u200c|(?<=[ij])\u0307"
)
_COMBINING = re.compile("[\u0300-\u034e\u0350-\u036f\u200d\ufe00-\ufe0f]")
_FIRST_LETTER = re.compile(r"[^\W\d_]")
_TAGS = re.compile("<[^>]*>")
_LABELS = {
    "\r": "CR",
    "\x1b": "ESC",
    "\xa0": "NBSP",
    "\xad": "SHY",
    "\u200b": "ZWSP",
    "\u200c": "ZWNJ",
    "\u200d": "ZWJ",
    "\u200e": "LRM",
    "\u200f": "RLM",
    "\u202e": "RLO",
    "\u202f": "NNBSP",
    "\u2060": "WJ",
    "\ufeff": "BOM",
}


def show_tokens(tokens: Tokenization, ids: bool = False) -> None:
    st.html(tokens_html(tokens, ids))


def tokens_html(tokens: Tokenization, ids: bool = False) -> str:
    """A whole text in coloured tokens, with details on hover. A long one is cut, and says so."""
    edges = row_edges(tokens.text, 0, _MAX_DRAWN)
    rows = "".join(
        row_html(row_parts(tokens, start, stop, stop == len(tokens.text), ids=ids, titles=True))
        for start, stop in pairwise(edges)
    )
    if edges[-1] < len(tokens.text):
        rows += f'<p class="tp-note">The first {edges[-1]:,} of {len(tokens.text):,} characters</p>'
    classes = " ids" * ids + " likely" * (not tokens.tokenizer.has_ids)
    return f'<div class="tp-tokens spaces{classes}">{rows}</div>'


def chip_html(tokenizer: Tokenizer, token: int, below: str | None = None, kind: str = "") -> str:
    """A token apart from any text, in its colour, over its ID unless `below` says otherwise."""
    if below is None:
        below = str(token) if tokenizer.has_ids else ""
    try:
        label = token_label(tokenizer, token)
    except KeyError:
        return box_html("no such ID", "lost", below)
    if token == tokenizer.unknown_id:
        kind += " lost"
    elif token in tokenizer.special_ids:
        kind += " special"
    return box_html(label, f"c{colour_index(token)} {kind}", below)


def chips_html(tokenizer: Tokenizer, ids: Iterable[int]) -> str:
    return f'<div class="chips">{"".join(chip_html(tokenizer, token) for token in ids)}</div>'


def box_html(text: str, kind: str = "plain", below: str = "") -> str:
    """A chip around any stretch of text, with small print under it."""
    small = f"<small>{html.escape(below)}</small>" if below else ""
    return f'<span class="chip {kind}"><bdi>{visible_html(text)}</bdi>{small}</span>'


def row_html(parts: list[str]) -> str:
    return f'<div class="row">{"".join(parts)}</div>'


def row_parts(
    tokens: Tokenization,
    start: int,
    stop: int,
    last: bool,
    *,
    ids: bool = False,
    titles: bool = False,
    disputed: Container[int] = (),
    cut_at: int | None = None,
) -> list[str]:
    """One element for each span of a row. `disputed` holds indexes of tokens."""
    if tokens.tokenizer.certainty is Certainty.ROUGH:  # its boundaries mean nothing
        return [f'<span class="uncut">{visible_html(tokens.text[start:stop])}</span>']
    found, has_ids = spans(tokens, start, stop, last), tokens.tokenizer.has_ids
    # IDs between right-to-left letters would break their joining, so they get a line below.
    joined = bool(_RIGHT_TO_LEFT.search(tokens.text, start, stop))
    plain = not (joined or disputed or titles) and cut_at is None
    parts = []
    for span in found:
        text = tokens.text[span.start : span.end]
        if plain and not (span.mark or span.carried) and len(span.ids) == 1:
            parts.append(_plain_element(span.ids[0], text, has_ids))
            continue
        classes: str = span.mark
        if joined:
            classes += " joined rtl" if _RIGHT_TO_LEFT.search(text) else " joined"
        if disputed and any(span.first + i in disputed for i in range(len(span.ids))):
            classes += " disputed"
        if cut_at is not None and span.start >= cut_at:
            classes += " truncated"
        title = f' title="{html.escape(_title(tokens, span))}"' if titles else ""
        if span.mark == "added":
            text = tokens.tokenizer.spelling(span.ids[0])
        parts.append(_element(span, visible_html(text), classes, title, has_ids))
    if ids and joined and has_ids:
        opened = (i for span in found for i in span.ids[span.carried :])
        chips = " ".join(f'<b class="c{colour_index(i)}">{i}</b>' for i in opened)
        # It runs the way the row does, so that a word sits over its own IDs.
        letter = _FIRST_LETTER.search(tokens.text, start, stop)
        way = "rtl" if letter and _RIGHT_TO_LEFT.match(letter[0]) else "ltr"
        parts.append(f'<div class="id-line" dir="{way}">{chips}</div>')
    return parts


@lru_cache(maxsize=20_000)
def _plain_element(token_id: int, text: str, has_ids: bool) -> str:
    """The commonest span. Its leading space is a class, as an element would cost a third more."""
    lead = " " if text[0] == " " and text[1:2] != " " else ""
    content = lead + visible_html(text[len(lead) :])
    return _element(Span(0, 0, 0, [token_id], 0, ""), content, "lead" if lead else "", "", has_ids)


def _element(span: Span, content: str, classes: str, title: str, has_ids: bool) -> str:
    """Without `has_ids`, the span's IDs are only keys to colours."""
    if not span.ids:
        blank = " blank" if "<em" not in content and not _TAGS.sub("", content).strip() else ""
        return f'<span class="{classes}{blank}"{title}>{content}</span>'
    if len(span.ids) == 1:
        token_id = span.ids[0]
        colour = f"c{colour_index(token_id)} {classes}".rstrip()
        if span.carried:
            return f'<span class="{colour} carried"{title}>{content}</span>'
        data = f' data-id="{token_id}"' if has_ids else ""
        return f'<span class="{colour}"{data}{title}>{content}</span>'
    colours = [colour_index(token_id) for token_id in span.ids[:_MAX_STRIPES]]
    stripes = ",".join(
        f"var(--c{colour}) 0 {100 * (index + 1) // len(colours)}%"
        for index, colour in enumerate(colours)
    )
    opened = "".join(
        f'<i data-id="{token_id}"></i>' for token_id in span.ids[span.carried :] if has_ids
    )
    return (
        f'<span class="split n{min(len(span.ids), _MAX_BADGE)} {classes}"'
        f' data-parts="{len(span.ids)}" style="--stripes:linear-gradient(90deg,{stripes})"{title}>'
        f"{content}{opened}</span>"
    )


def _title(tokens: Tokenization, span: Span) -> str:
    tokenizer = tokens.tokenizer
    if not tokenizer.has_ids:
        return "A likely token, with no known ID"
    lines = [f"ID {i}: {tokenizer.token_bytes(i).hex(' ')}" for i in span.ids[:_MAX_BADGE]]
    return "\n".join([*lines, span.mark]).strip()


def visible_html(text: str, marks: bool = False) -> str:
    """Any text as HTML in which nothing is unseen. It belongs inside a .tp-tokens element.

    `marks` also labels the accents and joiners that blend into the character before them.
    """
    shown = _UNSEEN.sub(_stand_in, html.escape(text, quote=False))
    return _COMBINING.sub(lambda found: found[0] + _label(found[0]), shown) if marks else shown


def _stand_in(found: re.Match[str]) -> str:
    unseen = found[0]
    if unseen[0] == " ":
        return f"<s>{unseen}</s>"
    if unseen == "\n":
        return "<q></q>"
    if unseen == "\t":
        return "<u>\t</u>"
    if unseen == "\u200c" and found.start() and not found.string[found.start() - 1].isascii():
        return '\u200c<em class="shaping" data-label="ZWNJ"></em>'
    return "".join(map(_label, unseen))


@lru_cache(maxsize=512)
def _label(character: str) -> str:
    return f'<em data-label="{_LABELS.get(character) or f"U+{ord(character):04X}"}"></em>'


@cache
def stylesheet() -> str:
    colours = "".join(f"--c{i}:light-dark({c.light},{c.dark});" for i, c in enumerate(PALETTE))
    rules = [f".tp-tokens{{--ink:light-dark({LIGHT_INK},{DARK_INK});{colours}}}"]
    rules += [f".tp-tokens .c{i}{{background-color:var(--c{i})}}" for i in range(len(PALETTE))]
    rules += [f".tp-tokens .n{n}{{--badge:url({_badge(n)})}}" for n in range(2, _MAX_BADGE + 1)]
    return (Path(__file__).parent / "tokens.css").read_text("utf-8") + "".join(rules)


def _badge(number: int) -> str:
    # A background image, because an element between letters would break their joining.
    label = f"{number}+" if number == _MAX_BADGE else str(number)
    width = 3 + 5 * len(label)
    return "data:image/svg+xml," + quote(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} 9" width="{width}"'
        f' height="9"><rect width="{width}" height="9" rx="2.5" fill="#565c72"/><text x="50%"'
        f' y="7.4" font-size="8" font-family="sans-serif" font-weight="bold" fill="#fff"'
        f' text-anchor="middle">{label}</text></svg>'
    )
