"""Reads message catalogs: PO, properties, Fluent, Apple's .strings, Android and XLIFF."""

import logging
import math
import re
from collections.abc import Callable, Iterable, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from moz.l10n.model import Entry, Markup, Message, Pattern, Resource

from tokenprism.errors import TokenprismError
from tokenprism.languages.limits import check_cells
from tokenprism.languages.own.lines import split_lines
from tokenprism.languages.own.sheet import OWN, SOURCE, NoStringsError, Sheet, numbered

logging.getLogger("moz.l10n").setLevel(logging.ERROR)  # Its warnings quote the user's text.

_MAX_ENTRY_LINES = 5_000  # The PO parser takes quadratic time over one entry's lines.
_MAX_VARIANTS = 1_000
# It would end a line at these. Decoded text holds no lone surrogates, so they can stand in.
_HIDE = {ord(mark): 0xD800 + n for n, mark in enumerate("\v\f\x1c\x1d\x1e\x85\u2028\u2029")}
_SHOW = {stand_in: mark for mark, stand_in in _HIDE.items()}
# It drops an entry that only comments follow, and opens text that is the path of a file.
_LAST_ENTRY = '\n#~ msgid "end"\n#~ msgstr ""\n'

_QUOTED = r'"((?:[^"\\]++|\\.)*+)"'
_SPACE = r"(?:\s++|//[^\r\n]*+|/\*.*?\*/)*+"
_APPLE_SPACE = re.compile(_SPACE, re.DOTALL)
_APPLE_ENTRY = re.compile(
    rf"(?:{_QUOTED}|([\w.$/:-]++)){_SPACE}(?:={_SPACE}{_QUOTED}{_SPACE})?;{_SPACE}", re.DOTALL
)
_APPLE_ESCAPE = re.compile(r"\\(?:[Uu]([0-9a-fA-F]{4})|(.))", re.DOTALL)


def read_po(text: str) -> Sheet:
    from moz.l10n.formats.gettext import gettext_parse

    lines, entry_start = split_lines(text.translate(_HIDE)), 0
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith(("msgid ", "#~ msgid ")):
            entry_start = number
        elif number - entry_start > _MAX_ENTRY_LINES:
            raise TokenprismError(f"One of its entries is over {_MAX_ENTRY_LINES:,} lines long.")
        if line and not line.startswith("#") and not line.endswith('"'):
            raise TokenprismError(
                f"It is not a valid PO file: line {number} lacks a closing quote."
            )
    catalog = _parsed(
        "PO", lambda: gettext_parse("\n".join(lines) + _LAST_ENTRY, skip_obsolete=True)
    )
    columns: dict[str, dict[str, str]] = {SOURCE: {}, OWN: {}}
    for entry in _entries(catalog):
        key = ": ".join(reversed(entry.id)).translate(_SHOW)
        forms = [_as_written(pattern) for _, pattern in entry.value]
        # A language with one form uses it for the plural too.
        plural = (f"{key} (plural)", entry.get_meta("plural") or "", forms[:2][-1])
        for name, source, form in [(key, entry.id[0], forms[0]), plural]:
            if source:
                columns[SOURCE][name] = source.translate(_SHOW)
                columns[OWN][name] = (
                    "" if entry.has_meta("flag", "fuzzy") else form.translate(_SHOW)
                )
    return Sheet(columns, "msgid", SOURCE, catalog.get_meta("Language"))


def read_properties(text: str) -> Sheet:
    from moz.l10n.formats.properties import properties_parse

    check_cells(text.count("\n"))
    # An entry at a time: over a whole file, the parser takes quadratic time.
    entries = re.split(r"(?<![\\\r])(?:\r\n?|\n)", text)
    return _messages(entry for one in entries for entry in _entries(properties_parse(one)))


def read_fluent(text: str) -> Sheet:
    from moz.l10n.formats.fluent import fluent_parse, fluent_serialize_message
    from moz.l10n.model import PatternMessage

    def written(pattern: Pattern) -> str:
        return fluent_serialize_message(PatternMessage(pattern), escape_syntax=False)

    text = "\n".join(split_lines(text))
    for message in re.split(r"\n(?=[a-zA-Z-])", text):  # Each mix of selectors is written out.
        if math.prod(one.count("[") or 1 for one in message.split("->")[1:]) > _MAX_VARIANTS:
            raise TokenprismError(f"One of its messages has over {_MAX_VARIANTS:,} variants.")
    resource = _parsed("Fluent", lambda: fluent_parse(text, with_linepos=False))
    return _messages(_entries(resource), written)


def read_apple_strings(text: str) -> Sheet:
    def unescaped(found: re.Match[str]) -> str:
        marks = {"n": "\n", "t": "\t", "r": "\r"}
        return chr(int(found[1], 16)) if found[1] else marks.get(found[2], found[2])

    check_cells(text.count(";"))
    strings, place = {}, next(_APPLE_SPACE.finditer(text)).end()
    while entry := _APPLE_ENTRY.match(text, place):
        key = _APPLE_ESCAPE.sub(unescaped, entry[1] or entry[2] or "")
        strings[key] = key if entry[3] is None else _APPLE_ESCAPE.sub(unescaped, entry[3])
        place = entry.end()
    if place < len(text):
        line = text.count("\n", 0, place) + 1
        raise TokenprismError(f'Line {line} is not of the form "key" = "text";')
    return Sheet({OWN: strings})


def read_xml(text: str) -> Sheet:
    check_cells(text.count("<") // 6)
    try:
        root = ElementTree.fromstring(text.lstrip())
        if root.tag == "resources":
            return _android(root)
        if root.tag.endswith("xliff"):
            return _xliff(root)
    except (ElementTree.ParseError, RecursionError) as error:
        raise TokenprismError(f"It is not valid XML: {error}.") from error
    raise NoStringsError("It is neither XLIFF nor Android's strings.")


def _android(root: Element) -> Sheet:
    from moz.l10n.formats.android import android_parse

    # The parser refuses a file with colours or sizes among its strings.
    kinds = ("string", "plurals", "string-array")
    root[:] = [one for one in root if one.tag in kinds and one.get("translatable") != "false"]
    strings = ElementTree.tostring(root, "unicode")
    return _messages(
        _entries(_parsed("Android", lambda: android_parse(strings, ascii_spaces=True)))
    )


def _xliff(root: Element) -> Sheet:
    """Versions 1.2 and 2. moz.l10n reads only the first."""

    def inline(element: Element) -> str:
        stands_for = element.get("equiv-text") or element.get("disp") or ""
        inside = (inline(child) + (child.tail or "") for child in element)
        return (element.text or stands_for) + "".join(inside)

    files = root.findall("{*}file")
    about = root.attrib | (files[0].attrib if files else {})
    if len({file.get("target-language") for file in files} - {None}) > 1:
        raise TokenprismError("It has several target languages. Export one file a language.")
    keys, sources, targets = [], [], []
    for file in files:
        prefix = f"{file.get('original') or file.get('id')}: " if len(files) > 1 else ""
        for unit in file.findall(".//{*}trans-unit") + file.findall(".//{*}unit"):
            if unit.get("translate") == "no":
                continue
            pieces = unit.findall("{*}segment") or [unit]
            source, target = (
                "".join(inline(one) for piece in pieces for one in piece.findall(side))
                for side in ("{*}source", "{*}target")
            )
            states = {one.get("state") for one in unit.iter()}
            is_copy = target == source and states & {"new", "needs-translation", "initial"}
            keys.append(prefix + (unit.get("id") or source))
            sources.append(source)
            targets.append("" if is_copy else target)
    written_in = about.get("source-language") or about.get("srcLang") or SOURCE
    columns = {
        name: dict(zip(numbered(keys), texts, strict=True))
        for name, texts in [(written_in, sources), (OWN, targets)]
    }
    return Sheet(columns, "id", written_in, about.get("target-language") or about.get("trgLang"))


def _parsed(kind: str, parse: Callable[[], Resource[Message]]) -> Resource[Message]:
    try:
        return parse()
    except Exception as error:  # moz.l10n raises whatever its parsers do.
        raise TokenprismError(f"It is not a valid {kind} file: {str(error)[:200]}") from error


def _entries(resource: Resource[Message]) -> Iterator[Entry[Message]]:
    return (one for part in resource.sections for one in part.entries if isinstance(one, Entry))


def _as_written(pattern: Pattern) -> str:
    """With its placeholders and markup, but not a reference to another string."""
    written = ""
    for piece in pattern:
        if isinstance(piece, str):
            written += piece
        elif isinstance(piece, Markup):
            options = "".join(f' {name}="{value}"' for name, value in piece.options.items())
            tag = f"<{'/' * (piece.kind == 'close')}{piece.name}{options}>"
            written += "" if "translate" in piece.attributes else tag
        elif piece.function != "reference":
            written += str(piece.attributes.get("source", piece.arg))
    return written


def _messages(
    entries: Iterable[Entry[Message]], written: Callable[[Pattern], str] = _as_written
) -> Sheet:
    """Each plural form and attribute is a string: seats.one, seats.other, save.tooltip."""
    strings = {}
    for entry in entries:
        for name, message in [("", entry.value), *entry.properties.items()]:
            for variant, pattern in message:
                key = ".".join(filter(None, [*entry.id, name, *map(str, variant)]))
                strings[key] = written(pattern) if pattern else ""
    return Sheet({OWN: strings})
