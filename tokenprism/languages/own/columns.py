"""Tells a table's language columns from keys, comments and the rest."""

from collections.abc import Iterable, Mapping
from itertools import islice

import regex

from tokenprism.languages.corpus import KEY, SKIP
from tokenprism.languages.own.sheet import OWN, SOURCE
from tokenprism.languages.tags import Mention, find_language, find_languages

SOURCE_WORDS = {"source", "src", "original", "default", "base", "msgid"}
LANGUAGE_WORDS = {"language", "lang", "locale"}
_KEY_WORDS = (
    "key", "keys", "identifier", "schlüssel", "clé", "clave", "ключ", "id", "term", "sku", "slug",
    "name", "code",
)  # fmt: skip
_TARGET_WORDS = {"target", "tgt", "translation", "translated", "msgstr"}
_TEXT_WORDS = _TARGET_WORDS | {
    "value",
    "text",
    "message",
    "string",
    "definition",
    "content",
    "copy",
    "label",
}
_NOTE_WORDS = {
    "comment", "comments", "note", "notes", "context", "msgctxt", "description", "status", "state",
    "length", "remarks", "instructions", "screenshot", "location", "reference", "tags", "fuzzy",
    "max", "screen", "translator", "reviewer", "kommentar", "commentaire", "comentario",
    "комментарий",
}  # fmt: skip
_IDENTIFIER = regex.compile(r"[\d_]|\w[./:]\w")
_LETTER = regex.compile(r"\p{L}")

Cells = Mapping[str, Mapping[str, str]]


def words(name: str) -> set[str]:
    """The words of "StringID", "string_id" or "String ID"."""
    spaced = regex.sub(r"(?<=\p{Ll})(?=\p{Lu})", " ", name[:200])
    return set(regex.findall(r"[\p{L}\p{M}]+", spaced.casefold()))


def is_known_name(name: str) -> bool:
    """Whether a cell holds only words that column names are made of, such as "Source text"."""
    known = _NOTE_WORDS | SOURCE_WORDS | _TEXT_WORDS | LANGUAGE_WORDS | {*_KEY_WORDS, "title"}
    return bool(words(name)) and words(name) <= known


def is_key_or_language(name: str) -> bool:
    return bool(words(name) & set(_KEY_WORDS) or find_language(name))


def guess_columns(columns: Cells, file_language: str | None) -> dict[str, Mention | str | None]:
    """Each column's language, or KEY, SKIP, SOURCE or OWN. None where the user must say."""
    with_text = [name for name in columns if any(map(_LETTER.search, columns[name].values()))]
    found = {
        name: one for name, one in zip(with_text, find_languages(with_text), strict=True) if one
    }
    rests = [one.rest for one in found.values()]
    has_key = any(words(name) & set(_KEY_WORDS) and name not in found for name in columns)
    guesses: dict[str, Mention | str | None] = {}
    for name, one in found.items():
        cells = _sample(columns[name].values())
        if one.spelling.lower() in ("id", "no"):  # Indonesian and Norwegian, or the rows' names.
            is_prose = 4 * sum(" " in cell for cell in cells) > len(cells)
            if not is_prose and (_are_identifiers(cells) or not (has_key or one.code != "id")):
                continue
        if not words(one.rest) & _NOTE_WORDS - {"description"} or rests.count(one.rest) > 1:
            guesses[name] = one

    # Beside name_de, and with no name_en, a plain "name" is what was translated.
    english = {one.rest for one in found.values() if one.code == "en"}
    for name in with_text:
        if name not in found and name.casefold() in set(rests) - english:
            guesses[name] = Mention(SOURCE, name.casefold(), SOURCE)

    others = [name for name in columns if name not in guesses and any(columns[name].values())]
    keys = [name for word in _KEY_WORDS for name in others if word in words(name)]
    keys += [name for name in others[:1] if _are_distinct_identifiers(columns[name].values())]
    guesses |= dict.fromkeys(keys[:1], KEY)
    texts = [
        name
        for name in with_text
        if name not in guesses
        and not words(name) & (_NOTE_WORDS | LANGUAGE_WORDS)
        and not _are_identifiers(_sample(columns[name].values()))
    ]
    named = [one.code for one in guesses.values() if isinstance(one, Mention)]
    sources = [
        name for name in texts if words(name) & SOURCE_WORDS and "message" not in words(name)
    ]
    texts = [name for name in texts if name not in sources[:1]]
    guesses |= dict.fromkeys(sources[:1], SOURCE)
    own = find_language(file_language or "")
    # Beside English, a "translation" is a language, but a "label" may be anything.
    signs = _TARGET_WORDS if (named or sources) and not file_language else _TEXT_WORDS
    targets = [name for name in texts if words(name) & signs]
    is_missing = file_language and not (own and own.code in named)
    is_settled = len(named + sources[:1]) > 1 or (named and own and not is_missing)
    if not is_settled and len(mine := targets or (texts if is_missing else [])) == 1:
        guesses[mine[0]], is_settled = OWN, True
    return {
        name: guesses.get(name, SKIP if is_settled or name not in texts else None)
        for name in columns
    }


def _sample(cells: Iterable[str]) -> list[str]:
    return list(islice(filter(None, map(str.strip, cells)), 1000))


def _are_identifiers(cells: list[str]) -> bool:
    """Whether most cells look like menu.save, BTN_OK or 17."""
    alike = [one for one in cells if one.isascii() and " " not in one and _IDENTIFIER.search(one)]
    return 2 * len(alike) > len(cells)


def _are_distinct_identifiers(cells: Iterable[str]) -> bool:
    sample = _sample(cells)
    return _are_identifiers(sample) and len(set(sample)) == len(sample)
