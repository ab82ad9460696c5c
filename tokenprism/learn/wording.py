"""Counts, lists and tokens as they are written for a student."""

from collections.abc import Iterable

import regex

from tokenprism.text import plural
from tokenprism.tokenizers.base import Tokenizer

_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
_STRAY_BYTES = {0xDC00 + byte: f"‹{byte:02X}›" for byte in range(0x80, 0x100)}


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "token"), counted(1200, "token")
    ('1 token', '1,200 tokens')
    """
    return f"{number:,} {plural(number, noun)}"


def listed(items: Iterable[str]) -> str:
    """
    >>> listed("abc")
    'a, b and c'
    """
    *rest, last = items
    return f"{', '.join(rest)} and {last}" if rest else last


def readable(data: bytes) -> str:
    r"""Bytes as text, with hex for those that are only part of a character.

    >>> readable(b" owl\xf0\x9f")
    ' owl‹F0›‹9F›'
    """
    return data.decode(errors="surrogateescape").translate(_STRAY_BYTES)


def token_label(tokenizer: Tokenizer, token: int) -> str:
    return readable(marked_bytes(tokenizer.token_bytes(token), tokenizer.spelling(token)))


def marked_bytes(data: bytes, spelling: str) -> bytes:
    """A token's bytes, with the marks that set it apart from a like token, such as "##"."""
    marked = spelling.startswith("##") or spelling.endswith("</w>")
    return spelling.encode() if marked and data in spelling.encode() else data


def word_count(text: str) -> int | None:
    """Runs between whitespace; None where a script without spaces makes that meaningless."""
    words = len(text.split())
    return None if len(_UNSPACED.findall(text)) > words / 2 else words
