"""What every reader returns: one language's strings from one place."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from tokenprism.languages.tags import find_language, identify

SOURCE = "source"
"""The language of PO files' msgids."""
_GETTEXT_FOLDER = "LC_MESSAGES"


@dataclass(frozen=True)
class Part:
    language: str
    strings: dict[str, str]
    """Key to text. A blank text is a row that was not translated."""
    group: str = ""
    """The file or sheet within which keys are unique, such as "errors" in de/errors.json."""


@dataclass
class Reading:
    parts: list[Part] = field(default_factory=list)
    unkeyed: list[tuple["FileName", list[str]]] = field(default_factory=list)
    """Files of one language whose lines have only their order to be matched by."""
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Reading", place: str) -> None:
        """Take in the reading of a file or sheet. Its messages start with `place`."""
        self.parts += other.parts
        self.unkeyed += other.unkeyed
        self.problems += [place + problem for problem in other.problems]
        self.notes += [place + note for note in other.notes]


@dataclass(frozen=True)
class FileName:
    """What a path such as locales/de/errors.json or errors.de.json says of its content."""

    path: str
    stem: str
    language: str | None
    group: str
    home: PurePosixPath
    """The folder that holds its other languages, such as locales."""

    @classmethod
    def parse(cls, name: str, by_folder: bool) -> "FileName":
        path = PurePosixPath(name)
        stem, extension = path.stem, path.suffix[1:]
        folder = _folder(name)
        # de/nav.json is German, though "nav" is the code of Navajo.
        by_folder = by_folder or path.parent.name == _GETTEXT_FOLDER
        if by_folder and identify(folder.name) and (len(stem) == 3 or not identify(stem)):
            return cls(name, stem, folder.name, stem, folder.parent)
        if len(extension) != 3 and identify(extension):  # news.de, as corpora are named.
            return cls(name, stem, extension, stem, folder)
        mention = find_language(stem)
        if mention and (mention.is_certain or stem.endswith(mention.spelling)):
            # In "errors.de" the code names the language, in "Chinese (Traditional)" all of it.
            language = mention.spelling if mention.is_code else stem
            return cls(name, stem, language, mention.rest, folder)
        return cls(name, stem, None, stem, folder)

    def part(self, strings: dict[str, str]) -> Part:
        """The strings of a file that holds one language."""
        return Part(self.language or self.stem, strings, self.group if self.language else "")


def parse_names(names: Sequence[str]) -> list[FileName]:
    """Folders name languages only side by side: alone, hr/ or it/ may be a department's."""
    by_folder = len({folder.name for folder in map(_folder, names) if identify(folder.name)}) > 1
    return _kept_apart([FileName.parse(name, by_folder) for name in names])


def _kept_apart(files: list[FileName]) -> list[FileName]:
    """Files of one name in several folders, as in shop/de.json and blog/de.json.

    A folder with something to compare is a part of the product, with keys of its own.
    Files that name no language go by their folders.
    """
    homes: dict[tuple[str | None, str], set[PurePosixPath]] = defaultdict(set)
    languages: dict[PurePosixPath, set[str | None]] = defaultdict(set)
    for file in files:
        homes[file.language, file.group].add(file.home)
        languages[file.home].add(file.language)
        if file.path.lower().endswith(".po"):
            languages[file.home].add(SOURCE)
    repeated = {home for own in homes.values() if len(own) > 1 for home in own}

    def apart(file: FileName) -> FileName:
        if file.home in repeated and len(languages[file.home]) > 1:
            return replace(file, group=str(file.home / file.group))
        if not file.language and len(homes[None, file.group]) > 1:
            return replace(file, stem=str(file.home / file.stem))
        return file

    return list(map(apart, files))


def _folder(name: str) -> PurePosixPath:
    folder = PurePosixPath(name).parent
    return folder.parent if folder.name == _GETTEXT_FOLDER else folder


def unique(key: str, taken: dict[str, str]) -> str:
    """A key for a row whose own key an earlier row has."""
    return f"{key} #{len(taken) + 1}" if key in taken else key
