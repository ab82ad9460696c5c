"""Zip files, within limits on size and count. A workbook is one too."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import CHUNK_BYTES
from tokenprism.files.limits import MAX_UNPACKED_BYTES, MAX_ZIP_FILES

NOT_A_ZIP = "It is not a zip file, or is damaged or locked with a password."
_MEMBER_MARK = b"PK\x01\x02"
# Python's other unpackers cannot be stopped at a size.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@contextmanager
def damage_as(message: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise TokenprismError(message) from error


def open_zip(
    file: IO[bytes],
    is_wanted: Callable[[str], bool] = lambda path: True,
    *,
    max_bytes: int = MAX_UNPACKED_BYTES,
    max_files: int = MAX_ZIP_FILES,
    damaged: str = NOT_A_ZIP,
) -> tuple[zipfile.ZipFile, list[zipfile.ZipInfo]]:
    """The archive and its wanted files. zipfile reads no more of one than its stated size."""
    too_many = TokenprismError(f"It holds over {max_files:,} files.")
    marks = sum(data.count(_MEMBER_MARK) for data in iter(lambda: file.read(CHUNK_BYTES), b""))
    if marks > max(2 * max_files, 20_000):  # Even listing them would be slow.
        raise too_many
    with damage_as(damaged):
        archive = zipfile.ZipFile(file)
    members = [x for x in archive.infolist() if not x.is_dir() and is_wanted(x.filename)]
    if len(members) > max_files:
        raise too_many
    if sum(member.file_size for member in members) > max_bytes:
        raise TokenprismError(f"Unpacked, it is over the limit of {max_bytes // 10**6:,} MB.")
    if any(member.compress_type not in _METHODS for member in members):
        raise TokenprismError("It is packed in an unusual way. Use ordinary zip (deflate).")
    return archive, members


def unzip(
    data: bytes,
    is_wanted: Callable[[str], bool],
    *,
    max_bytes: int,
    max_files: int,
    damaged: str = NOT_A_ZIP,
) -> dict[str, bytes]:
    """The wanted files by path, in memory."""
    archive, members = open_zip(
        io.BytesIO(data), is_wanted, max_bytes=max_bytes, max_files=max_files, damaged=damaged
    )
    with damage_as(damaged):
        # Given no size, read() would unpack all that there is before it stops at the stated one.
        return {x.filename: archive.open(x).read(x.file_size + 1) for x in members}
