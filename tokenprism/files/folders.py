"""The files of a folder, a zip or an upload that are worth counting, and what was left out."""

from __future__ import annotations

import io
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING

from tokenprism.errors import TokenprismError
from tokenprism.figure import Certainty, Figure
from tokenprism.files.ignoring import IgnoreRules
from tokenprism.text import plural

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

_MAX_IGNORE_BYTES = 1_000_000
_MAX_DEPTH = 200


@dataclass(frozen=True)
class SourceFile:
    path: str
    size: int | None
    """None for a pipe."""
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    in_folder: bool = False

    @classmethod
    def from_bytes(cls, path: str, data: bytes) -> SourceFile:
        return cls(path, len(data), partial(io.BytesIO, data))

    @classmethod
    def on_disk(cls, path: str, size: int | None) -> SourceFile:
        return cls(path, size, partial(open_file, path))


@dataclass
class Listing:
    files: list[SourceFile] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """How many of each kind, such as "ignored file"."""
    problems: list[str] = field(default_factory=list)

    @property
    def unread(self) -> Figure:
        """What to add to a total, for the files that could not be read."""
        return (
            Figure(0, Certainty.AT_LEAST, ("Some files could not be read.",))
            if self.problems
            else Figure(0)
        )

    def add_folder(self, folder: Path) -> None:
        """A folder on the disk. No link in it is followed."""
        shown = "" if folder == Path() else folder.as_posix().removesuffix("/") + "/"
        rules, inside = _rules_from_above(folder.resolve())
        self._walk(partial(_scan, shown), shown, rules, inside)

    def add_zip(self, name: str, file: IO[bytes]) -> None:
        """A zip stands for a folder of its name. `file` must stay open."""
        from stat import S_ISLNK

        from tokenprism.files.zips import open_zip

        try:
            archive, members = open_zip(file, lambda path: not path.startswith("__MACOSX/"))
        except TokenprismError as error:
            raise TokenprismError(f"{name}: {error}") from None
        files = [x for x in members if not S_ISLNK(x.external_attr >> 16)]
        self.skipped["link"] += len(members) - len(files)
        self.add_files(
            (
                SourceFile(x.filename, x.file_size, partial(_unzipped, name, archive, x))
                for x in files
            ),
            under=name + "/",
        )

    def add_files(self, files: Iterable[SourceFile], under: str = "") -> None:
        """Files whose paths spell out their folders. Two of one path are numbered."""
        top: _Folder = {}
        for file in files:
            *folders, name = file.path.replace("\\", "/").strip("/").split("/", _MAX_DEPTH)
            here = top
            for folder in filter(None, folders):
                here = here.setdefault(folder + "/", {})  # type: ignore[assignment]
            copies = (f"{name} ({number})" for number in range(2, len(here) + 3))
            here[next(x for x in copies if x not in here) if name in here else name] = file
        self._walk(partial(_listed, top), under, IgnoreRules(), "")

    def skipped_sentence(self) -> str:
        kinds = [f"{n:,} {plural(n, kind)}" for kind, n in sorted(self.skipped.items()) if n]
        return f"Skipped: {', '.join(kinds)}." if kinds else ""

    def _walk(
        self, scan: _Scan, shown: str, rules: IgnoreRules, inside: str, is_top: bool = True
    ) -> None:
        """`shown` is the folder's path for the user, and `inside` its path for the rules."""
        try:
            items = sorted(scan(), key=lambda pair: pair[0])
        except TokenprismError as error:
            self.problems.append(str(error))
            return
        named = dict(items)
        if ".git" in named and not is_top:  # Another repository has its own rules.
            rules = IgnoreRules()
        if isinstance(own := named.get(".gitignore"), SourceFile):
            with own.open() as file:
                rules = rules.with_file(inside, file.read(_MAX_IGNORE_BYTES))
        for name, item in items:
            kind = "folder" if callable(item) else "file"
            if name == ".git":
                self.skipped[f".git {kind}"] += 1
            elif rules.ignores(inside + name, callable(item)):
                self.skipped[f"ignored {kind}"] += 1
            elif isinstance(item, str):
                self.skipped[item] += 1
            elif isinstance(item, SourceFile):
                self.files.append(replace(item, path=shown + name, in_folder=True))
            else:
                self._walk(item, f"{shown}{name}/", rules, f"{inside}{name}/", is_top=False)


_Folder = dict[str, "_Folder | SourceFile"]
_Scan = Callable[[], Iterable[tuple[str, "_Scan | SourceFile | str"]]]
"""Lists a folder: each name with a folder, a file, or the kind of thing that is not read."""


@contextmanager
def open_file(path: str) -> Iterator[IO[bytes]]:
    with _unreadable(path), open(path, "rb") as file:  # noqa: PTH123 (a Path for each is slow)
        yield file


@contextmanager
def _unreadable(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TokenprismError(f"{path} cannot be read: {error.strerror or error}.") from None


def _scan(folder: str) -> Iterator[tuple[str, _Scan | SourceFile | str]]:
    with _unreadable(folder or "."), os.scandir(folder or ".") as entries:
        for entry in entries:
            path = folder + entry.name
            if entry.is_symlink():
                yield entry.name, "link"
            elif entry.is_dir():
                yield entry.name, partial(_scan, path + "/")
            elif entry.is_file():
                yield entry.name, SourceFile.on_disk(path, entry.stat().st_size)
            else:
                yield entry.name, "special file"


def _listed(folder: _Folder) -> Iterator[tuple[str, _Scan | SourceFile]]:
    for name, item in folder.items():
        yield name.removesuffix("/"), partial(_listed, item) if isinstance(item, dict) else item


@contextmanager
def _unzipped(name: str, archive: ZipFile, member: ZipInfo) -> Iterator[IO[bytes]]:
    from tokenprism.files.zips import damage_as

    damaged = f"{name}/{member.filename} is damaged, or locked with a password."
    with damage_as(damaged), archive.open(member) as file:
        yield file


def _rules_from_above(folder: Path) -> tuple[IgnoreRules, str]:
    """The rules that a folder gets from the repository around it, and its path in there."""
    root = next((one for one in (folder, *folder.parents) if (one / ".git").exists()), folder)
    rules, inside = _with_rules_in(IgnoreRules(), "", root / ".git" / "info" / "exclude"), ""
    for name in folder.relative_to(root).parts:
        rules = _with_rules_in(rules, inside, root / inside / ".gitignore")
        if rules.ignores(inside + name, is_folder=True):
            return IgnoreRules(), ""  # It was asked for by name.
        inside += name + "/"
    return rules, inside


def _with_rules_in(rules: IgnoreRules, folder: str, path: Path) -> IgnoreRules:
    if not path.is_file() or path.is_symlink():
        return rules
    with open_file(str(path)) as file:
        return rules.with_file(folder, file.read(_MAX_IGNORE_BYTES))
