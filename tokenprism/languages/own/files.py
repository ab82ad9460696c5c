"""Reads a set of translation files. One that cannot be read is named, and the rest count."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath

from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import decode_text
from tokenprism.languages.corpus import Corpus
from tokenprism.languages.limits import check_cells, check_files, check_size
from tokenprism.languages.own.delimited import is_table, read_delimited
from tokenprism.languages.own.json_file import read_json
from tokenprism.languages.own.lines import line_up, split_lines
from tokenprism.languages.own.merge import merge, pick_source
from tokenprism.languages.own.parts import FileName, Reading, parse_names
from tokenprism.languages.own.po_file import read_po
from tokenprism.languages.own.workbook import read_workbook
from tokenprism.languages.own.zips import unzip
from tokenprism.languages.tags import identify

OWN = "Your translations"
NOTHING_TO_READ = "It holds no CSV, TSV, xlsx, JSON, PO or text files."
_TEXT_READERS = {
    "csv": read_delimited, "tsv": read_delimited, "tab": read_delimited,
    "json": read_json, "arb": read_json, "po": read_po, "pot": read_po,
}  # fmt: skip
_WORKBOOKS = ("xlsx", "xlsm")
_PLAIN = ("txt", "text", "md", "dev", "devtest")


def is_wanted_in_folder(path: str) -> bool:
    """Not hidden files, other kinds of file, or the ~$ files with which Excel locks a workbook."""
    is_hidden = any(part.startswith((".", "~$")) for part in PurePosixPath(path).parts)
    return _is_translation_file(path) and not is_hidden and not path.endswith("/")


def _is_translation_file(name: str) -> bool:
    extension = _extension(name)
    is_language = len(extension) != 3 and identify(extension) is not None
    return extension in (*_TEXT_READERS, *_WORKBOOKS, "txt") or (is_language and extension != "ts")


def read_translations(files: Sequence[tuple[str, bytes]], problems: Sequence[str] = ()) -> Corpus:
    """A corpus from (name, content) pairs. `problems` are those met in fetching the files.

    >>> corpus = read_translations([("app.csv", b"key;en;de\\nsave;Save;Speichern")])
    >>> corpus.source, corpus.columns
    ('en', {'en': ['Save'], 'de': ['Speichern']})
    """
    whole = Reading(problems=list(problems))
    files = _unpacked(files, whole)
    copies = Counter(name for name, _ in files)
    for file, (name, data) in zip(parse_names([name for name, _ in files]), files, strict=True):
        with _reporting(name, whole):
            reading = _read(file, data)
            if copies[name] > 1:
                _check_language_is_named(file, reading)
            whole.add(reading, f"{name}: ")
        rows = [part.strings for part in whole.parts] + [lines for _, lines in whole.unkeyed]
        check_cells(sum(map(len, rows)) // 2)  # Every PO file repeats the source.
    _line_up_unkeyed(whole)
    whole.parts = [part for part in whole.parts if any(map(str.strip, part.strings.values()))]
    whole.problems = list(dict.fromkeys(whole.problems))
    if not whole.parts:
        raise TokenprismError(" ".join(whole.problems) or "The files hold no text to count.")
    return merge(OWN, whole)


def _unpacked(files: Sequence[tuple[str, bytes]], whole: Reading) -> list[tuple[str, bytes]]:
    """A zip file stands for a folder of its name."""
    unpacked: list[tuple[str, bytes]] = []
    size = 0
    for name, data in files:
        members = {} if _extension(name) == "zip" else {name: data}
        if not members:
            with _reporting(name, whole):
                members = _zipped_files(name, data)
        unpacked += members.items()
        size += sum(map(len, members.values()))
        check_files(len(unpacked))
        check_size(size, "Together the files are")
    return unpacked


def _zipped_files(name: str, data: bytes) -> dict[str, bytes]:
    damaged = "It is not a zip file, or is damaged or locked with a password."
    if not (members := unzip(data, is_wanted_in_folder, damaged)):
        raise TokenprismError(NOTHING_TO_READ)
    folder = name[: -len(".zip")]
    # Some Windows programs write backslashes.
    return {f"{folder}/{path}".replace("\\", "/"): content for path, content in members.items()}


def _check_language_is_named(file: FileName, reading: Reading) -> None:
    """A browser sends en/app.json and de/app.json both as app.json."""
    is_nameless = reading.unkeyed or any(part.language == file.stem for part in reading.parts)
    if is_nameless and not file.language:
        raise TokenprismError(
            "Several files have this name, and it names no language. Give the folder that holds"
            " their folders, or a zip file of it."
        )


def _read(file: FileName, data: bytes) -> Reading:
    extension = _extension(file.path)
    if not data:
        raise TokenprismError("It is empty.")
    if extension in _WORKBOOKS:
        return read_workbook(data, file)
    if not (_is_translation_file(file.path) or extension in (*_PLAIN, "")):
        raise TokenprismError(
            f".{extension} files are not read. Save it as CSV, TSV, xlsx, JSON, PO or plain text."
        )
    text = decode_text(data, "It").text
    if not text.strip():
        raise TokenprismError("It is empty.")
    if extension in _TEXT_READERS:
        return _TEXT_READERS[extension](text, file)
    if is_table(text):
        return read_delimited(text, file)
    return Reading(unkeyed=[(file, split_lines(text))])


def _line_up_unkeyed(whole: Reading) -> None:
    """Each file is lined up with the source file of its group."""
    plain = whole.unkeyed
    groups: dict[str, list[tuple[FileName, list[str]]]] = defaultdict(list)
    is_one_set = len({file.language or file.stem for file, _ in plain}) == len(plain)
    for file, lines in plain:
        groups["" if is_one_set else file.group].append((file, lines))
    for group in groups.values():
        by_language = {file.language or file.stem: (file, lines) for file, lines in group}
        source, reference = by_language[pick_source(dict.fromkeys(by_language, 1))]
        for file, lines in group:
            with _reporting(file.path, whole):
                whole.parts.append(file.part(line_up(lines, reference, source.path)))


@contextmanager
def _reporting(name: str, reading: Reading) -> Iterator[None]:
    try:
        yield
    except TokenprismError as error:
        reading.problems.append(f"{name}: {error}")


def _extension(name: str) -> str:
    return PurePosixPath(name).suffix[1:].lower()
