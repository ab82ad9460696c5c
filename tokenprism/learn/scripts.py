"""Which script, or other kind of text, a token is written in."""

import regex

_SCRIPTS = (
    "Latin Cyrillic Han Arabic Hangul Hiragana Katakana Greek Hebrew Devanagari Bengali Thai "
    "Armenian Georgian Tamil Telugu Kannada Malayalam Gujarati Gurmukhi Oriya Sinhala Myanmar "
    "Khmer Lao Tibetan Ethiopic"
)
_LETTER = regex.compile(r"[[\p{L}\p{M}]--[\p{Script=Common}\p{Script=Inherited}]]", regex.V1)
_SCRIPT = regex.compile("|".join(rf"(?P<{s}>\p{{Script={s}}})" for s in _SCRIPTS.split()))

SPECIAL = "Special tokens"
_OTHER = "Other scripts"
_FRAGMENTS = "Parts of characters"
_DIGITS = "Digits"
_WHITESPACE = "Whitespace"
_SYMBOLS = "Punctuation and symbols"
KINDS = (*_SCRIPTS.split(), _OTHER, _FRAGMENTS, _DIGITS, _WHITESPACE, _SYMBOLS, SPECIAL)


def kind_of(data: bytes) -> str:
    r"""The script of the token's first whole letter; without one, what else it holds.

    >>> kind_of(" мир".encode()), kind_of(b"2027"), kind_of(b"\xf0\x9f")
    ('Cyrillic', 'Digits', 'Parts of characters')
    """
    text = data.decode(errors="ignore")
    if letter := _LETTER.search(text):
        script = _SCRIPT.match(letter[0])
        return str(script.lastgroup) if script else _OTHER
    if len(text.encode()) < len(data):
        return _FRAGMENTS
    if text.isspace():
        return _WHITESPACE
    return _DIGITS if text.strip().isnumeric() else _SYMBOLS
