"""Unpacks zip files in memory, within the limits. A workbook is one too."""

import io
import zipfile
import zlib
from collections.abc import Callable

from tokenprism.errors import TokenprismError
from tokenprism.languages.limits import MAX_FILES, check_files, check_size

_MEMBER_MARK = b"PK\x01\x02"
# Python's other unpackers cannot be stopped at a size.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def unzip(data: bytes, is_wanted: Callable[[str], bool], damaged: str) -> dict[str, bytes]:
    """The wanted members by path. `damaged` is the message for what cannot be unpacked."""
    if data.count(_MEMBER_MARK) > 10 * MAX_FILES:  # Even listing them would be slow.
        check_files(data.count(_MEMBER_MARK))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [one for one in archive.infolist() if is_wanted(one.filename)]
            check_size(sum(one.file_size for one in members), "Unpacked, it is")
            if any(one.compress_type not in _METHODS for one in members):
                raise TokenprismError("It is packed in an unusual way. Use ordinary zip (deflate).")
            # The stated size may be a lie, so no more than that is read.
            return {one.filename: archive.open(one).read(one.file_size + 1) for one in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise TokenprismError(damaged) from error
