"""Reads FLORES-200: from the official download, an archive or an unpacked folder."""

import gzip
import io
import re
import tarfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from tokenprism.downloads import Progress, cache_folder, fetch
from tokenprism.errors import TokenprismError
from tokenprism.languages.corpus import Corpus
from tokenprism.languages.limits import MAX_ARCHIVE_BYTES, check_cells, check_files, check_size
from tokenprism.languages.names import ENGLISH
from tokenprism.languages.shipped import FLORES, is_shipped_text

URL = "https://dl.fbaipublicfiles.com/nllb/flores200_dataset.tar.gz"
SHA256 = "b8b0b76783024b85797e5cc75064eb83fc5288b41e9654dabc7be6ae944011f6"


_FILE_NAME = re.compile(r"(?:^|/)([a-z]{3}_[A-Z][a-z]{3})\.(dev|devtest)$")


def download_path() -> Path:
    return cache_folder() / "flores200_dataset.tar.gz"


def download_flores(progress: Progress | None = None) -> Corpus:
    """The official archive, from the cache if it was downloaded before."""
    path = download_path()
    return read_archive(path.name, fetch(URL, path, sha256=SHA256, progress=progress))


def cached_flores() -> Corpus | None:
    """FLORES-200 if the cache holds all of it. Never uses the network."""
    path = download_path()
    try:
        corpus = read_archive(path.name, path.read_bytes())
    except (OSError, TokenprismError):
        return None
    return corpus if corpus.name == FLORES else None


def is_archive(name: str) -> bool:
    return name.lower().endswith((".tar.gz", ".tgz", ".tar"))


def read_archive(name: str, data: bytes) -> Corpus:
    try:
        return _corpus(name, _archive_files(data))
    except (tarfile.TarError, zlib.error, EOFError, OSError) as error:
        raise TokenprismError(f"{name} is not a tar archive, or is cut short.") from error
    except TokenprismError as error:
        raise TokenprismError(f"{name}: {error}") from error


def files_in(folder: Path) -> list[Path]:
    """The FLORES files of a folder, such as devtest/kaz_Cyrl.devtest."""
    return sorted(path for path in folder.rglob("*.dev*") if _FILE_NAME.match(path.name))


def read_folder(folder: Path) -> Corpus:
    paths = files_in(folder)
    check_size(sum(path.stat().st_size for path in paths), f"{folder} is", MAX_ARCHIVE_BYTES)
    return _corpus(folder.resolve().name, ((path.name, path.read_bytes()) for path in paths))


def _archive_files(data: bytes) -> Iterator[tuple[str, bytes]]:
    """Members are read into memory, never written out, so their paths do not matter."""
    if data.startswith(b"\x1f\x8b"):
        with gzip.open(io.BytesIO(data)) as packed:
            data = packed.read(MAX_ARCHIVE_BYTES + 1)
    check_size(len(data), "Unpacked, it is", MAX_ARCHIVE_BYTES)
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for number, member in enumerate(archive):
            check_files(number)
            if member.isfile() and not member.issparse() and (file := archive.extractfile(member)):
                yield member.name, file.read()


def _corpus(name: str, files: Iterable[tuple[str, bytes]]) -> Corpus:
    splits: dict[str, dict[str, list[str]]] = defaultdict(dict)
    problems = []
    lines = 0
    for path, data in files:
        if match := _FILE_NAME.search(path):
            lines += data.count(b"\n")
            check_cells(lines)
            try:
                text = data.decode("utf-8-sig").replace("\r\n", "\n")
                splits[match[2]][match[1]] = text.rstrip("\n").split("\n")
            except UnicodeDecodeError:
                problems.append(f"{match[1]}.{match[2]}: It is not UTF-8, as FLORES files are.")
    if not splits:
        raise TokenprismError("It holds no FLORES files, such as dev/eng_Latn.dev.")

    lengths = {
        split: Counter(map(len, splits[split].values())).most_common(1)[0][0]
        for split in sorted(splits)
    }
    for split, length in lengths.items():
        for language, sentences in list(splits[split].items()):
            if len(sentences) != length:
                del splits[split][language]
                problems.append(
                    f"{language}.{split}: It has {len(sentences):,} lines and the others "
                    f"{length:,}, so its sentences cannot be lined up."
                )
    languages = sorted({language for split in splits.values() for language in split})
    keys = [f"{split} {row + 1}" for split, length in lengths.items() for row in range(length)]
    check_cells(len(keys) * len(languages))
    columns = {
        language: [
            sentence
            for split, length in lengths.items()
            for sentence in splits[split].get(language, [""] * length)
        ]
        for language in languages
    }
    source = ENGLISH if ENGLISH in columns else languages[0]
    corpus = Corpus(f"FLORES files in {name}", keys, columns, source, problems)
    return replace(corpus, name=FLORES) if is_shipped_text(corpus) else corpus
