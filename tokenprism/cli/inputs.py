"""Files and standard input."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tokenprism.cli.output import note, progress_bar
from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import CHUNK_BYTES, TextStream


def input_name(path: Path | None) -> str:
    return "stdin" if path is None or str(path) == "-" else str(path)


@contextmanager
def opened(path: Path | None) -> Iterator[IO[bytes]]:
    """A file; standard input for None or "-"."""
    try:
        if path is not None and str(path) != "-":
            with path.open("rb") as file:
                yield file
        elif sys.stdin is None:
            raise TokenprismError("Standard input is closed. Name a file.")
        else:
            if sys.stdin.isatty():
                note("Reading standard input; end it with Ctrl+D.")
            yield sys.stdin.buffer
    except OSError as error:
        cause = error.strerror or error
        raise TokenprismError(f"{input_name(path)} cannot be read: {cause}.") from None


def read_bytes(path: Path | None, most: int | None = None) -> bytes:
    """A file's bytes. More than `most` are refused."""
    with opened(path) as file:
        data = file.read(-1 if most is None else most + 1)
    if most is not None and len(data) > most:
        raise TokenprismError(f"{input_name(path)} is over the limit of {most // 10**6} MB a file.")
    return data


def read_text(path: Path | None, encoding: str | None = None) -> str:
    return "".join(text_chunks(path, encoding))


def text_chunks(path: Path | None, encoding: str | None, progress: bool = True) -> Iterator[str]:
    """A file's text a piece at a time, with a progress bar if it is long."""
    name, noted = input_name(path), ""
    with opened(path) as file, progress_bar(f"Reading {name}", progress) as report:
        stream = TextStream(file, name, encoding)
        for index, chunk in enumerate(stream):
            if index:
                report(
                    index * CHUNK_BYTES, path.stat().st_size if path and path.is_file() else None
                )
            if stream.remark != noted:
                note(f"{name}: {(noted := stream.remark)}")
            yield chunk
