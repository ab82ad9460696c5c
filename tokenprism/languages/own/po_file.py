"""Reads gettext PO files, each of which holds its source strings too."""

import re

import polib

from tokenprism.errors import TokenprismError
from tokenprism.languages.own.lines import split_lines
from tokenprism.languages.own.parts import SOURCE, FileName, Part, Reading

_MAX_ENTRY_LINES = 5_000  # polib takes quadratic time over one entry's lines.
# polib would end a line at these. Decoded text holds no lone surrogates, so they can stand in.
_LINE_BREAKS = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_HIDE = {ord(mark): 0xD800 + index for index, mark in enumerate(_LINE_BREAKS)}
_SHOW = {stand_in: mark for mark, stand_in in _HIDE.items()}
# polib drops an entry that only comments follow, and opens text that is the path of a file.
_LAST_ENTRY = '\n#~ msgid "end"\n#~ msgstr ""\n'


def read_po(text: str, file: FileName) -> Reading:
    catalog = _parse(text)
    sources: dict[str, str] = {}
    translations: dict[str, str] = {}
    for entry in catalog:
        if entry.obsolete or not entry.msgid:
            continue
        key = f"{entry.msgctxt}: {entry.msgid}" if entry.msgctxt else entry.msgid
        forms = [form for _, form in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
        pairs = [(key, entry.msgid, forms[0])]
        if entry.msgid_plural:  # A language with one form uses it for the plural too.
            pairs.append((f"{key} (plural)", entry.msgid_plural, forms[:2][-1]))
        for name, source, translation in pairs:
            name = name.translate(_SHOW)
            sources[name] = source.translate(_SHOW)
            # gettext does not use a fuzzy translation.
            translations[name] = "" if entry.fuzzy else translation.translate(_SHOW)
    if not sources:
        raise TokenprismError("It holds no messages.")

    language = file.language or catalog.metadata.get("Language", "").translate(_SHOW) or file.stem
    parts = [Part(SOURCE, sources, file.group)]
    if any(translations.values()):
        return Reading([*parts, Part(language, translations, file.group)])
    return Reading(parts, notes=["It has no finished translations, so only its source counts."])


def _parse(text: str) -> polib.POFile:
    lines = split_lines(text.translate(_HIDE))
    entry_start = 0
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith(("msgid ", "#~ msgid ")):
            entry_start = number
        elif number - entry_start > _MAX_ENTRY_LINES:
            raise TokenprismError(f"One of its entries is over {_MAX_ENTRY_LINES:,} lines long.")
        if line and not line.startswith("#") and not line.endswith('"'):
            raise TokenprismError(
                f"It is not a valid PO file: line {number} lacks a closing quote."
            )
    try:
        return polib.pofile("\n".join(lines) + _LAST_ENTRY, encoding="utf-8")
    except (OSError, IndexError) as error:
        place = re.search(r"line (\d+)", str(error))
        where = f": see line {min(int(place[1]), len(lines))}" if place else ""
        raise TokenprismError(f"It is not a valid PO file{where}.") from error
