"""What every reader returns: one language's strings from one place."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from tokenprism.languages.tags import find_language, identify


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

    @classmethod
    def parse(cls, name: str, by_folder: bool) -> "FileName":
        path = PurePosixPath(name)
        stem, extension = path.stem, path.suffix[1:]
        folder = _folder(name)
        # de/nav.json is German, though "nav" is the code of Navajo.
        if by_folder and identify(folder) and (len(stem) == 3 or not identify(stem)):
            return cls(name, stem, folder, stem)
        if len(extension) != 3 and identify(extension):  # news.de, as corpora are named.
            return cls(name, stem, extension, stem)
        mention = find_language(stem)
        if mention and (mention.is_certain or stem.endswith(mention.spelling)):
            # In "errors.de" the code names the language, in "Chinese (Traditional)" all of it.
            return cls(name, stem, mention.spelling if mention.is_code else stem, mention.rest)
        return cls(name, stem, None, stem)

    def part(self, strings: dict[str, str]) -> Part:
        """The strings of a file that holds one language."""
        return Part(self.language or self.stem, strings, self.group if self.language else "")


def parse_names(names: Sequence[str]) -> list[FileName]:
    """Folders name languages only side by side: alone, hr/ or it/ may be a department's."""
    by_folder = len({folder for folder in map(_folder, names) if identify(folder)}) > 1
    return [FileName.parse(name, by_folder) for name in names]


def _folder(name: str) -> str:
    folder = PurePosixPath(name).parent
    return folder.parent.name if folder.name == "LC_MESSAGES" else folder.name


def unique(key: str, taken: dict[str, str]) -> str:
    """A key for a row whose own key an earlier row has."""
    return f"{key} #{len(taken) + 1}" if key in taken else key
