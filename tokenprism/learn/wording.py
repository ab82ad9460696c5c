"""Counts, lists and tokens as they are written for a student."""

import re
from collections.abc import Iterable

import regex

from tokenprism.tokenizers.base import Tokenizer

_SIGNS = {" ": "·", "\n": "↵", "\t": "→", "\r": "␍"}
_UNSEEN = regex.compile(r"[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}]")
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "token"), counted(1200, "token")
    ('1 token', '1,200 tokens')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(items: Iterable[str]) -> str:
    """
    >>> listed("abc")
    'a, b and c'
    """
    *rest, last = items
    return f"{', '.join(rest)} and {last}" if rest else last


def visible(data: bytes) -> str:
    r"""Bytes as text, with signs for what cannot be seen and hex for parts of a character.

    >>> visible(b" owl\n\xf0\x9f")
    '·owl↵‹F0 9F›'
    """
    text = data.decode(errors="surrogateescape")
    text = _UNSEEN.sub(lambda found: _SIGNS.get(found[0], f"‹U+{ord(found[0]):04X}›"), text)
    return show_stray_bytes(text)


def show_stray_bytes(text: str) -> str:
    """Write in hex the bytes that decoding with "surrogateescape" could not read."""
    return _STRAY_BYTES.sub(
        lambda run: f"‹{run[0].encode(errors='surrogateescape').hex(' ').upper()}›", text
    )


def token_label(tokenizer: Tokenizer, token: int) -> str:
    """A token as text. Marks that set it apart from a like token, such as "##", are kept."""
    data, spelling = tokenizer.token_bytes(token), tokenizer.spelling(token)
    marked = spelling.startswith("##") or spelling.endswith("</w>")
    return visible(spelling.encode() if marked and data in spelling.encode() else data)


def word_count(text: str) -> int | None:
    """Runs between whitespace; None where a script without spaces makes that meaningless."""
    words = len(text.split())
    return None if len(_UNSPACED.findall(text)) > words / 2 else words
