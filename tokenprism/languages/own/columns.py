"""Tells a table's language columns from keys, comments and the rest."""

from collections import Counter
from collections.abc import Sequence

import regex

from tokenprism.languages.tags import find_language, identify

_KEY_WORDS = ("key", "keys", "identifier", "schlüssel", "clé", "clave", "ключ", "id", "name")
_COMMENT_WORDS = {
    "comment", "comments", "note", "notes", "context", "status", "state", "length", "max", "limit",
    "chars", "count", "remark", "remarks", "instructions", "screenshot", "reviewed", "approved",
    "fuzzy", "translator", "reviewer", "msgctxt", "kommentar", "kontext", "commentaire", "contexte",
    "comentario", "contexto", "комментарий",
}  # fmt: skip
# "description_de" is a language column, and "description" alone is not.
_OTHER_WORDS = {
    "description", "desc", "tag", "tags", "label", "labels", "location", "file", "path", "url",
    "link", "reference", "ref", "type", "category", "section", "screen", "page", "module",
    "namespace", "group", "platform", "author", "owner", "date", "updated", "created", "modified",
    "version", "index", "row", "line", "number", "no", "nr", "code", "variable", "token",
    "resource", "slug", "sku",
}  # fmt: skip
_SOURCE_WORDS = {"source", "src", "original", "default", "base", "msgid"}
_TARGET_WORDS = {"target", "tgt", "translation", "translated", "msgstr", "value", "text"}
_LANGUAGE_WORDS = {"language", "lang", "locale"}
_IDENTIFIER = regex.compile(r"[\d_]|\w[./:]\w")
_LETTER = regex.compile(r"\p{L}")


def words(name: str) -> set[str]:
    """The words of "StringID", "string_id" or "String ID"."""
    spaced = regex.sub(r"(?<=\p{Ll})(?=\p{Lu})", " ", name[:200])
    return set(regex.findall(r"[\p{L}\p{M}]+", spaced.casefold()))


def is_source(name: str) -> bool:
    return bool(words(name) & _SOURCE_WORDS)


def is_target(name: str) -> bool:
    """Whether a column holds the language that its file or sheet is named after."""
    return bool(words(name) & _TARGET_WORDS) and not is_source(name) and not find_language(name)


def is_known_name(name: str) -> bool:
    """Whether a cell holds only words that column names are made of, such as "Source text"."""
    known = _COMMENT_WORDS | _OTHER_WORDS | _SOURCE_WORDS | _TARGET_WORDS | _LANGUAGE_WORDS
    return bool(words(name)) and words(name) <= known | {*_KEY_WORDS, "string", "title"}


def key_column(names: Sequence[str], languages: Sequence[int]) -> int | None:
    """The column that names the rows."""
    others = [index for index in range(len(names)) if index not in languages]
    named = [index for word in _KEY_WORDS for index in others if word in words(names[index])]
    implied = [
        index for index, name in enumerate(names) if name == "msgid" or (index, name) == (0, "")
    ]
    return next(iter(named + implied), None)


def language_name_column(names: Sequence[str], columns: Sequence[Sequence[str]]) -> int | None:
    """The column that names each row's language, in a table with a row for each translation."""
    for index, name in enumerate(names):
        if words(name) & _LANGUAGE_WORDS:
            values = {value.strip() for value in columns[index]} - {""}
            if len(values) > 1 and all(map(identify, values)):
                return index
    return None


def language_columns(names: Sequence[str], columns: Sequence[Sequence[str]]) -> list[int]:
    """The columns that hold text to count.

    Those named after a language, and "source" or "translation". Columns with other names count
    only where that leaves nothing to compare, and never if named like a key or a comment.
    """
    with_text = [
        index
        for index, name in enumerate(names)
        if name and not words(name) & _COMMENT_WORDS and any(map(_LETTER.search, columns[index]))
    ]
    mentions = {index: find_language(names[index]) for index in with_text}
    # "text_it" is Italian beside "text_de", but "Assigned to" is no Tongan.
    certain_rests = Counter(one.rest for one in mentions.values() if one and one.is_certain)
    has_key = any(words(name) & set(_KEY_WORDS) and words(name) != {"id"} for name in names)

    named, unnamed = [], []
    for index, mention in mentions.items():
        name, cells = words(names[index]), columns[index]
        if name in ({"id"}, {"no"}):  # Indonesian and Norwegian, or the names of the rows.
            if _is_prose(cells) or ((has_key or name == {"no"}) and not _are_identifiers(cells)):
                named.append(index)
        elif mention and (mention.is_certain or certain_rests[mention.rest]):
            named.append(index)
        elif name & (_OTHER_WORDS | _LANGUAGE_WORDS | set(_KEY_WORDS)):
            continue
        elif name & (_SOURCE_WORDS | _TARGET_WORDS) and not _are_identifiers(cells):
            named.append(index)
        elif not _are_identifiers(cells):
            unnamed.append(index)
    has_target = any(is_target(names[index]) for index in named)
    return named if len(named) > 1 or has_target else sorted(named + unnamed)


def _are_identifiers(cells: Sequence[str]) -> bool:
    """Whether most cells look like menu.save, BTN_OK or 17."""
    filled = [cell.strip() for cell in cells[:1000] if cell.strip()]
    alike = [
        cell for cell in filled if cell.isascii() and " " not in cell and _IDENTIFIER.search(cell)
    ]
    return 2 * len(alike) > len(filled)


def _is_prose(cells: Sequence[str]) -> bool:
    filled = [cell.strip() for cell in cells[:1000] if cell.strip()]
    return 4 * sum(" " in cell for cell in filled) > len(filled)
