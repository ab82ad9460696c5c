"""Files and standard input."""

import sys
from pathlib import Path

from tokenprism.cli.output import note
from tokenprism.errors import TokenprismError
from tokenprism.text import decode_text


def input_name(path: Path | None) -> str:
    return "stdin" if path is None or str(path) == "-" else str(path)


def read_bytes(path: Path | None) -> bytes:
    """A file's bytes; standard input's for None or "-"."""
    if path is None or str(path) == "-":
        if sys.stdin.isatty():
            note("Reading standard input; end it with Ctrl+D.")
        return sys.stdin.buffer.read()
    try:
        return path.read_bytes()
    except OSError as error:
        raise TokenprismError(f"{path} cannot be read: {error.strerror}.") from None


def read_text(path: Path | None) -> str:
    decoded = decode_text(read_bytes(path), input_name(path))
    note_encoding(input_name(path), decoded.encoding, decoded.had_bom)
    return decoded.text


def note_encoding(name: str, encoding: str, had_bom: bool) -> None:
    if had_bom:
        note(f"{name}: read as {encoding}; its byte order mark is not counted.")
    elif encoding not in ("ascii", "utf-8"):
        note(f"{name}: read as {encoding}.")
