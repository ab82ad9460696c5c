"""Recognises a language in a name that a person chose: "de", "pt_BR", "Deutsch", "text_de"."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import regex
from babel import localedata
from babel.core import get_global

# Headers name languages in the team's own language ("Englisch") or in their own ("日本語").
_HEADER_LOCALES = (
    "am ar bg bn ca cs da de el es et fa fi fr he hi hr hu hy id it ja ka kk ko lt lv ms nl no pl "
    "pt ro ru sk sl sr sv sw ta te th tr uk ur vi zh zh_Hant en"
)
# Country codes and everyday names that people use for a language.
_INFORMAL = {
    "jp": "ja", "cn": "zh", "cz": "cs", "dk": "da", "gr": "el", "ua": "uk", "kz": "kk", "vn": "vi",
    "bengali": "bn", "farsi": "fa", "mandarin": "zh", "tagalog": "fil", "简体中文": "zh",
    "繁體中文": "zh", "қазақша": "kk", "castellano": "es", "brazilian": "pt", "slovene": "sl",
}  # fmt: skip
# Codes that are ordinary words too: in "Assigned to" or "Row no" they name no language.
_ALSO_WORDS = frozenset({"am", "an", "as", "be", "id", "in", "is", "it", "my", "no", "or", "to"})
_NEVER_CODES = frozenset({"alt", "bin", "doi", "min", "new", "src"})
_MAX_NAME = 100

_TAG = r"([a-z]{2,3})(?:[-_](?:latn|cyrl|arab|han[st]|(?-i:[A-Z][a-z]{3})))?(?:[-_](?:r?[a-z]{2}|\d{3}))?"  # noqa: E501
_WHOLE_TAG = regex.compile(_TAG, regex.IGNORECASE)
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_TAG_AS_WORD = regex.compile(rf"(?<!\p{{L}}){_TAG}(?!\p{{L}})", regex.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    """A language inside a longer name. In "text_pt-BR": code pt, spelling pt-BR, rest "text"."""

    code: str
    spelling: str
    rest: str
    is_certain: bool = True

    @property
    def is_code(self) -> bool:
        return _WHOLE_TAG.fullmatch(self.spelling) is not None


def identify(name: str) -> str | None:
    """The code of the language that the whole name stands for.

    >>> [identify(name) for name in ("de-AT", "deu_Latn", "German", "Deutsch", "comment")]
    ['de', 'de', 'de', 'de', None]
    """
    if len(name) > _MAX_NAME:
        return None
    if tag := _WHOLE_TAG.fullmatch(name.strip()):
        code = tag[1].lower()
        if code in _codes() and tag[0].lower() not in _NEVER_CODES:
            return _codes()[code]
    folded = unicodedata.normalize("NFC", name.strip()).casefold()
    return _INFORMAL.get(folded) or _names("en").get(folded) or _names(_HEADER_LOCALES).get(folded)


def is_english_name(name: str) -> bool:
    return name.casefold() in _names("en")


def find_language(name: str) -> Mention | None:
    """The language that a header or file name mentions, if any."""
    name = unicodedata.normalize("NFC", name.strip())
    if len(name) > _MAX_NAME:
        return None
    if code := identify(name):
        return Mention(code, name, "")
    mentions = []
    for word in _WORD.finditer(name):
        if len(word[0]) > 3 or not word[0].isascii():
            mentions += _mention(word, is_certain=True)
    for tag in _TAG_AS_WORD.finditer(name, overlapped=True):
        # Hundreds of three-letter codes are words ("new", "min"): they need a region or script.
        if len(tag[0]) != 3:
            mentions += _mention(tag, is_certain=tag[0].lower() not in _ALSO_WORDS)
    return max(mentions, key=lambda mention: mention.is_certain, default=None)


def _mention(match: regex.Match[str], is_certain: bool) -> list[Mention]:
    code = identify(match[0])
    rest = match.string[: match.start()] + match.string[match.end() :]
    return [Mention(code, match[0], rest.strip(" ._-()[]").casefold(), is_certain)] if code else []


@cache
def _codes() -> dict[str, str]:
    """Each ISO 639 code that CLDR knows, to its usual form: "ger" and "deu" to "de"."""
    known = localedata.load("en", merge_inherited=False)["languages"]
    usual = {alias: code.split("_")[0] for alias, code in get_global("language_aliases").items()}
    return {code: code for code in known} | {old: new for old, new in usual.items() if new in known}


@cache
def _names(locales: str) -> dict[str, str]:
    """Names of the languages with a two-letter code. Rarer names are too often other words."""
    return {
        name.casefold(): code.split("_")[0]
        for locale in locales.split()
        for code, name in localedata.load(locale, merge_inherited=False)["languages"].items()
        if locale == "en" or len(code) == 2
    }
