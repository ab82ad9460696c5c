"""Recognises a language in a name that a person chose: "de", "pt_BR", "Deutsch", "text_de"."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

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
    "bengali": "bn", "farsi": "fa", "mandarin": "zh", "tagalog": "fil", "简体中文": "zh_Hans",
    "繁體中文": "zh_Hant", "қазақша": "kk", "castellano": "es", "brazilian": "pt_BR",
    "slovene": "sl",
}  # fmt: skip
# Codes that are ordinary words too: in "Assigned to" or "Row no" they name no language.
_ALSO_WORDS = frozenset({"am", "an", "as", "be", "id", "in", "is", "it", "my", "no", "or", "to"})
_NEVER_CODES = frozenset({"alt", "bin", "car", "doi", "min", "new", "src"})
_MAX_NAME = 100
_AROUND = " ._-:#()[]"
_TAG = regex.compile(
    r"([a-z]{2,3})(?:[-_+]([a-z]{4}))?(?:[-_+]r?([a-z]{2}|\d{3}))?(?:@([a-z]+))?", regex.IGNORECASE
)
_GAP = regex.compile(r"[^\p{L}\p{M}\d]+|(?<=\p{Ll})(?=\p{Lu})")


@dataclass(frozen=True)
class Mention:
    """A language inside a longer name. In "text_pt-BR": spelling "pt-BR", rest "text"."""

    spelling: str
    rest: str
    locale: str
    is_certain: bool = True

    @property
    def code(self) -> str:
        return self.locale.split("_")[0]

    @property
    def is_code(self) -> bool:
        return _TAG.fullmatch(self.spelling) is not None


@lru_cache(4096)
def locale_of(name: str) -> str | None:
    """The usual form of the locale that the whole name stands for.

    >>> [locale_of(name) for name in ("pt-rBR", "deu", "German", "Deutsch", "comment", "nav_de")]
    ['pt_BR', 'de', 'de', 'de', None, None]
    """
    name = unicodedata.normalize("NFC", name.strip())
    if (tag := _TAG.fullmatch(name)) and (locale := _locale_of_tag(tag)):
        return locale
    name = name.casefold()
    return _INFORMAL.get(name) or _names("en").get(name) or _names(_HEADER_LOCALES).get(name)


def identify(name: str) -> str | None:
    """The code of the language that the whole name stands for, without script or region."""
    locale = locale_of(name) if len(name) <= _MAX_NAME else None
    return locale and locale.split("_")[0]


def is_english_name(name: str) -> bool:
    return name.casefold() in _names("en")


def find_language(name: str) -> Mention | None:
    """The likeliest language in a name, certain or not."""
    return max(_mentions(name), key=lambda mention: mention.is_certain, default=None)


def find_languages(names: Sequence[str]) -> list[Mention | None]:
    """The language in each of a table's headers or a folder's file names, where it is certain.

    Names vouch for each other: "it" is a language beside "text_de", or beside a plain "text".

    >>> found = find_languages(["text_de", "text_it", "Assigned to", "hr-portal-fr_FR"])
    >>> [one and one.spelling for one in found]
    ['de', 'it', None, 'fr_FR']
    """
    candidates = [_mentions(name) for name in names]
    beside: dict[str, set[str]] = defaultdict(set)
    for name, own in zip(names, candidates, strict=True):
        if not any(mention.is_certain for mention in own):
            beside[name.casefold()].add("")
        for mention in own:
            beside[mention.rest].add(mention.code)

    def pick(name: str, own: list[Mention]) -> Mention | None:
        for one in own:
            is_shared = len(beside[one.rest]) > 1
            if one.rest and not one.is_code and (not is_shared or len(one.rest) == 2):
                # "German (formal)" and "English (US)" are varieties, not parts of a product.
                return replace(one, spelling=name, rest="")
            if one.is_certain or is_shared:
                return one
        return None

    return list(map(pick, names, candidates))


def _mentions(name: str) -> list[Mention]:
    """The whole name; or else its endings, then its beginnings, each longest first."""
    name = name.strip()
    if len(name) > _MAX_NAME:
        return []
    gaps = [] if locale_of(name) else list(_GAP.finditer(name))
    ends = [(name[gap.end() :], name[: gap.start()]) for gap in gaps] or [(name, "")]
    starts = [(name[: gap.start()], name[gap.end() :]) for gap in reversed(gaps)]
    found = []
    for place, (spelling, rest) in enumerate(ends + starts):
        spelling, rest = spelling.strip(_AROUND), rest.strip(_AROUND).casefold()
        if locale := locale_of(spelling):
            # Hundreds of three-letter codes are words, and so are "hr" and "it" before a name.
            is_short = spelling.isascii() and len(spelling) <= 3
            is_word = len(spelling) == 3 or (rest and spelling.lower() in _ALSO_WORDS)
            is_doubtful = is_short and (is_word or place >= len(ends)) and spelling != "fil"
            found.append(Mention(spelling, rest, locale, not is_doubtful))
    if len({(one.code, one.is_code) for one in found}) > len({one.code for one in found}):
        return [replace(found[0], spelling=name, rest="")]  # English (en-US)
    return found


def _locale_of_tag(tag: regex.Match[str]) -> str | None:
    written, script, region, variant = (part or "" for part in tag.groups())
    english = localedata.load("en", merge_inherited=False)
    # FLORES has languages that CLDR lacks, but always names their script.
    code = _codes().get(written.lower(), written if script and len(written) == 3 else None)
    if not code or tag[0].lower() in _NEVER_CODES:
        return None
    if script and script.title() not in english["scripts"]:
        return None
    if region and not (localedata.exists(f"{code}_{region.upper()}") or code == "zh"):
        # hr_de is a department's German, and nav_DE a menu's.
        is_place = region in english["territories"] or not identify(region) or script
        if not is_place or (len(written) == 3 and code != written):
            return None
    return "_".join(filter(None, [code, script.title(), region.upper(), variant]))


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
        name.casefold(): code
        for locale in locales.split()
        for code, name in localedata.load(locale, merge_inherited=False)["languages"].items()
        if locale == "en" or len(code) == 2
    }
