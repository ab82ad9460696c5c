"""Reads a set of translation files. One that cannot be read is named, and the rest count."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath

from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import decode_text
from tokenprism.files.zips import unzip
from tokenprism.languages.corpus import SKIP, Corpus, Reading
from tokenprism.languages.limits import (
    MAX_FILES,
    MAX_TRANSLATION_BYTES,
    check_cells,
    check_files,
    check_size,
)
from tokenprism.languages.own import catalogs, nested, table
from tokenprism.languages.own.file_names import (
    FileLabel,
    is_language_suffix,
    kept_apart,
    label_files,
)
from tokenprism.languages.own.lines import read_lines
from tokenprism.languages.own.merge import merge
from tokenprism.languages.own.reading import Corrections, place_of, places_in, read_sheet
from tokenprism.languages.own.sheet import NoStringsError, Sheet, numbered
from tokenprism.text import repair_surrogates

FORMATS = "CSV, TSV, xlsx, JSON, YAML, PO, XLIFF, Android XML, properties, Fluent, .strings or text"
NOTHING_TO_READ = f"It holds no {FORMATS} files."
NOT_CLEAR = "is not clear."

_TABLES = {
    "csv": table.read_delimited, "tsv": table.read_delimited, "tab": table.read_delimited,
    "json": nested.read_json, "arb": nested.read_json, "xcstrings": nested.read_json,
    "yml": nested.read_yaml, "yaml": nested.read_yaml,
}  # fmt: skip
_CATALOGS: dict[str, Callable[[str], Sheet]] = {
    "po": catalogs.read_po, "pot": catalogs.read_po, "properties": catalogs.read_properties,
    "ftl": catalogs.read_fluent, "strings": catalogs.read_apple_strings,
    "xml": catalogs.read_xml, "xlf": catalogs.read_xml, "xliff": catalogs.read_xml,
}  # fmt: skip
_WORKBOOKS = ("xlsx", "xlsm")
_PLAIN = ("txt", "text", "md", "dev", "devtest", "")
_NAMED_AS_NOT_READ = ("stringsdict", "resx", "resw", "xls", "ods")
_ANDROID_PICTURES = re.compile(
    r"(?:^|/)(?:layout|drawable|mipmap|anim|menu|color)[^/]*/[^/]+\.xml$"
)


class UnclearFilesError(TokenprismError):
    """Nothing can be counted until the user corrects `readings`."""

    def __init__(self, message: str, readings: Sequence[Reading]) -> None:
        super().__init__(message)
        self.readings = readings


def read_translations(
    files: Sequence[tuple[str, bytes]],
    problems: Sequence[str] = (),
    corrections: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> Corpus:
    """A corpus from (name, content) pairs. `problems` are those met in fetching the files.

    >>> files = [("app.csv", b"key;en;Berlin office\\nsave;Save;Speichern")]
    >>> read_translations(files, corrections={"Berlin office": "de"}).columns
    {'en': ['Save'], 'de': ['Speichern']}
    """
    problems, notes = list(problems), list[str]()
    files = _unpacked(files, problems)
    names = [name for name, _ in files]
    said = corrections or {}
    sheets: list[tuple[str, Sheet, FileLabel]] = []
    cells = 0
    for place, label, (name, data) in zip(numbered(names), label_files(names), files, strict=True):
        with _reporting(place, problems, notes):
            for sheet in _sheets(name, data, label.language, encoding):
                whole = place_of(place, sheet.title)
                problems += [f"{whole}: {problem}" for problem in sheet.problems]
                if any(any(map(str.strip, one.values())) for one in sheet.columns.values()):
                    sheets.append((place, sheet, label))
                    cells += sum(map(len, sheet.columns.values()))
                elif not sheet.problems:
                    notes.append(f"{whole}: It holds no strings to count.")
        check_cells(cells // 2)  # Every PO file repeats the source.

    places = [*names, *(one for name, sheet, _ in sheets for one in places_in(name, sheet))]
    corrected = Corrections(said, list(dict.fromkeys(places)))
    labels = kept_apart(
        [
            replace(one, language=corrected.apply(name, one.language, "")[0])
            for name, _, one in sheets
        ]
    )
    read = [
        read_sheet(name, sheet, one, corrected)
        for (name, sheet, _), one in zip(sheets, labels, strict=True)
    ]
    _name_the_nameless(read, notes)
    readings = [one for sheet in read for one in sheet]
    if unclear := [one.place for one in readings if one.language is None]:
        more = f" and {len(unclear) - 5:,} more" if len(unclear) > 5 else ""
        problems.append(f"The language of {', '.join(unclear[:5])}{more} {NOT_CLEAR}")
    if not any(one.is_counted for one in readings):
        causes = (
            " ".join(problems or notes) or f"{''.join(names[:1])}: No column holds translations."
        )
        raise UnclearFilesError(repair_surrogates(causes), readings)
    corpus = merge([[one for one in sheet if one.is_counted] for sheet in read])
    return replace(
        corpus,
        problems=list(map(repair_surrogates, [*problems, *corpus.problems])),
        notes=list(map(repair_surrogates, [*corpus.notes, *notes])),
        readings=readings,
    )


def is_wanted_in_folder(path: str) -> bool:
    """Not hidden files, other kinds of file, or the ~$ files with which Excel locks a workbook.

    A template only repeats its PO files' source. A suffix is no language here: app.mo, Makefile.am.
    """
    known = {*_TABLES, *_CATALOGS, *_WORKBOOKS, *_NAMED_AS_NOT_READ, "txt"} - {"pot"}
    is_hidden = any(part.startswith((".", "~$")) for part in PurePosixPath(path).parts)
    return _extension(path) in known and not is_hidden and not _ANDROID_PICTURES.search(path)


def _name_the_nameless(sheets: list[list[Reading]], notes: list[str]) -> None:
    """before.json and after.json go by their names, and package.json beside en.json is skipped."""
    keys = {key for sheet in sheets for one in sheet if one.is_counted for key in one.strings}
    has_own_names = all(one.part for sheet in sheets for one in sheet) or len(sheets) == 1
    for sheet in sheets:
        texts = [one for one in sheet if one.is_counted or one.language is None]
        if len(texts) != 1 or (one := texts[0]).language or one.header:
            continue
        if not keys and has_own_names:
            stem = PurePosixPath(one.place.rpartition(":")[0] or one.place).stem
            language = one.part if "/" in one.part else stem
            sheet[sheet.index(one)] = replace(one, language=language, part="")
        elif keys and keys.isdisjoint(one.strings):
            sheet[sheet.index(one)] = replace(one, language=SKIP)
            notes.append(f"{one.place}: It names no language and shares no key, so it is skipped.")


def _unpacked(files: Sequence[tuple[str, bytes]], problems: list[str]) -> list[tuple[str, bytes]]:
    """A zip file stands for a folder of its name."""
    unpacked: list[tuple[str, bytes]] = []
    size = 0
    for name, data in files:
        members = {} if _extension(name) == "zip" else {name: data}
        if not members:
            with _reporting(name, problems, problems):
                inside = unzip(
                    data, is_wanted_in_folder, max_bytes=MAX_TRANSLATION_BYTES, max_files=MAX_FILES
                )
                for path, content in inside.items():
                    # Some Windows programs write backslashes.
                    members[f"{name[:-4]}/{path}".replace("\\", "/")] = content
                if not members:
                    raise TokenprismError(NOTHING_TO_READ)
        unpacked += members.items()
        size += sum(map(len, members.values()))
        check_files(len(unpacked))
        check_size(size, "Together the files are")
    return unpacked


def _sheets(name: str, data: bytes, language: str | None, encoding: str | None) -> list[Sheet]:
    extension = _extension(name)
    if extension in _WORKBOOKS:
        return table.read_workbook(data, language) or [Sheet({})]
    if extension not in (*_TABLES, *_CATALOGS, *_PLAIN) and not is_language_suffix(extension):
        error = NoStringsError if extension == "stringsdict" else TokenprismError
        raise error(f".{extension} files are not read. Save it as {FORMATS}.")
    text = decode_text(data, "It", encoding).text
    if not text.strip():
        raise NoStringsError("It is empty.")
    if extension in _CATALOGS:
        return [_CATALOGS[extension](text)]
    if extension in _TABLES or table.is_table(text):
        return [_TABLES.get(extension, table.read_delimited)(text, language)]
    return [read_lines(text)]


@contextmanager
def _reporting(name: str, problems: list[str], notes: list[str]) -> Iterator[None]:
    try:
        yield
    except TokenprismError as error:
        (notes if isinstance(error, NoStringsError) else problems).append(f"{name}: {error}")


def _extension(name: str) -> str:
    return PurePosixPath(name).suffix[1:].lower()
