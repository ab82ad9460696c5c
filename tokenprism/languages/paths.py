"""Reads parallel text from the files and folders named on the command line."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tokenprism.errors import TokenprismError
from tokenprism.languages import flores
from tokenprism.languages.corpus import Corpus
from tokenprism.languages.limits import MAX_ARCHIVE_BYTES, check_size
from tokenprism.languages.own.files import NOTHING_TO_READ, is_wanted_in_folder, read_translations


def read_paths(
    paths: Sequence[Path], corrections: Mapping[str, str] | None = None, encoding: str | None = None
) -> Corpus:
    """One FLORES archive or folder, or any number of translation files and folders of them."""
    try:
        for path in filter(_is_flores, paths):
            if len(paths) > 1:
                raise TokenprismError(f"{path} holds FLORES files: give it as the only path.")
            if path.is_dir():
                return flores.read_folder(path)
            check_size(path.stat().st_size, f"{path} is", MAX_ARCHIVE_BYTES)
            return flores.read_archive(path.name, path.read_bytes())
    except OSError as error:
        raise TokenprismError(f"{error.filename}: {error.strerror}.") from error

    files, problems, size = [], [], 0
    for path in paths:
        found = _files_under(path) if path.is_dir() else [path]
        if not found:
            problems.append(f"{path}: {NOTHING_TO_READ}")
        for file in found:
            try:
                size += file.stat().st_size
                check_size(size, "Together the files are")
                files.append((file.as_posix(), file.read_bytes()))
            except OSError as error:
                problems.append(f"{file}: {error.strerror}.")
    return read_translations(files, problems, corrections, encoding)


def _is_flores(path: Path) -> bool:
    return bool(flores.files_in(path)) if path.is_dir() else flores.is_archive(path.name)


def _files_under(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if is_wanted_in_folder(path.relative_to(folder).as_posix()) and path.is_file()
    )
