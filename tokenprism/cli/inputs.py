"""Files and standard input."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path

from tokenprism.cli.output import note
from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import decode_chunks, detect_encoding, has_bom


def input_name(path: Path | None) -> str:
    return "stdin" if path is None or str(path) == "-" else str(path)


def read_bytes(path: Path | None, most: int | None = None) -> bytes:
    """A file's bytes; standard input's for None or "-". More than `most` are refused."""
    data = _read(path, -1 if most is None else most + 1)
    if most is not None and len(data) > most:
        raise TokenprismError(f"{input_name(path)} is over the limit of {most // 10**6} MB a file.")
    return data


def _read(path: Path | None, size: int) -> bytes:
    if path is None or str(path) == "-":
        if sys.stdin.isatty():
            note("Reading standard input; end it with Ctrl+D.")
        return sys.stdin.buffer.read(size)
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise TokenprismError(f"{path} cannot be read: {error.strerror}.") from None


def read_text(path: Path | None) -> str:
    return "".join(TextFile(path).chunks())


class TextFile:
    """Text that can be gone through more than once, without holding a large file in memory."""

    def __init__(self, path: Path | None) -> None:
        data = read_bytes(path)
        self.name, self.size, self._encoding = input_name(path), len(data), detect_encoding(data)
        # A pipe cannot be read again.
        self._source = path if path and str(path) != "-" and path.is_file() else data
        if has_bom(data):
            note(f"{self.name}: read as {self._encoding}; its byte order mark is not counted.")
        elif self._encoding not in ("ascii", "utf-8"):
            note(f"{self.name}: read as {self._encoding}.")

    def chunks(self) -> Iterator[str]:
        source = self._source
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            yield from decode_chunks(file, self.name, self._encoding)
