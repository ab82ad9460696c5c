"""The forms of one word that case and spaces give, as a writer of the word would spell them."""

import unicodedata
from collections.abc import Iterable

import regex

MAX_WORD_CHARACTERS = 60
EXTRA_FORMS = {
    "two_spaces": "Two spaces",
    "trailing_space": "Trailing space",
    "after_a_new_line": "After a new line",
    "turkish": "Turkish İ and ı",
}
_SPACED = {"two_spaces": "  {}", "trailing_space": "{} ", "after_a_new_line": "\n{}"}

# Turkish and Azerbaijani pair i with İ and ı with I. Romanian and Kurdish have ş too, but do not.
_TURKISH = regex.compile("[İıĞğŞşƏə]|[Çç][EeIi]|[Çç].*[ÖöÜü]|[ÖöÜü].*[Çç]")
_NOT_TURKISH = regex.compile("[ĂăŢţȚțÊêÎî]")
_WORD_START = regex.compile(r"(?<![\p{L}\p{M}\p{N}'’])(?:ij|\p{L})")
_GREEK_ACCENTS = "[\u0300\u0301\u0313\u0314\u0342]"
# The accent on the first of two vowels shows that they are said apart; in capitals two dots do.
_GREEK_HIATUS = regex.compile(
    r"(?<=[αεου][\u0313\u0314]?\u0301)(ι(?!\p{M}))|(?<=[αεο][\u0313\u0314]?\u0301)(υ(?!\p{M}))"
)
_GREEK_MARKED = regex.compile(rf"(?<=\p{{Greek}}\p{{M}}*){_GREEK_ACCENTS}")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LETTERS = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][[\p{{L}}\p{{M}}\p{{N}}\u200c]--[{_UNSPACED}]]*"
_WORD = regex.compile(rf"{_LETTERS}(?:['’]{_LETTERS})*", regex.V1)


def word_forms(word: str, extras: Iterable[str] = (), own: Iterable[str] = ()) -> list[str]:
    """Lower, Title and UPPER case and the word as typed, each bare and after a space; then what
    was asked for.

    >>> word_forms("red")
    ['red', ' red', 'Red', ' Red', 'RED', ' RED']
    >>> word_forms("IŞIK")[::2]
    ['ışık', 'Işık', 'IŞIK']
    """
    bare = word.strip()
    forms = []
    if bare:
        composed = unicodedata.normalize("NFC", bare)
        turkish = bool(_TURKISH.search(composed)) and not _NOT_TURKISH.search(composed)
        cases = _cases(composed, turkish)
        if _is_name(composed):
            cases[1:3] = [composed]
        cases.append(bare)
        if "turkish" in extras:
            cases += _cases(composed, not turkish)
        forms = [space + form for form in cases for space in ("", " ")]
        forms += [_SPACED[extra].format(cases[0]) for extra in extras if extra in _SPACED]
    return list(dict.fromkeys(filter(None, [*forms, word, *own])))


def word_at(text: str, start: int, stop: int) -> str:
    """The word that the token text[start:stop] is in; in an unspaced script, the token itself.

    >>> word_at("an unlikely story", 5, 9)
    'unlikely'
    """
    near = _WORD.finditer(text, max(start - MAX_WORD_CHARACTERS, 0), stop + MAX_WORD_CHARACTERS)
    word = next((found[0] for found in near if found.start() < stop and found.end() > start), None)
    if word is None or len(word) > MAX_WORD_CHARACTERS:
        word = text[start:stop].strip()
    return word[:MAX_WORD_CHARACTERS]


def _is_name(words: str) -> bool:
    """Whether the writer has shown which of several words take a capital: "Rio de Janeiro"."""
    capitals = [start[0].isupper() for start in _WORD_START.findall(words)]
    return any(capitals[1:]) and not words.isupper()


def _cases(word: str, turkish: bool) -> list[str]:
    """Lower case, the first word with a capital, every word with one, and all capitals."""
    small = word.replace("İ", "i")
    small = (small.replace("I", "ı") if turkish else small).lower()

    def capital(found: regex.Match[str]) -> str:
        if found[0] == "ij":  # one letter in Dutch, and hardly any other language starts so
            return "İj" if turkish else "IJ"
        return "İ" if turkish and found[0] == "i" else found[0].title()

    capitals = _upper(small.replace("i", "İ") if turkish else small)
    return [small, _WORD_START.sub(capital, small, 1), _WORD_START.sub(capital, small), capitals]


def _upper(small: str) -> str:
    if small == "ή":  # "or" keeps its accent, to differ from "the"
        return "Ή"
    apart = unicodedata.normalize("NFD", small.replace("և", "եվ"))
    plain = _GREEK_MARKED.sub("", _GREEK_HIATUS.sub("\\g<0>\u0308", apart))
    return unicodedata.normalize("NFC", plain.upper())
