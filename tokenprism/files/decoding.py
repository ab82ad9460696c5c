"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from tokenprism.errors import TokenprismError

_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class DecodedText:
    text: str
    encoding: str
    had_bom: bool


def decode_text(data: bytes, name: str) -> DecodedText:
    """Read a file's bytes as text. Line ends stay as they are; a byte order mark is removed.

    >>> decode_text("Köln".encode("utf-16"), "city.txt").text
    'Köln'
    """
    encoding = detect_encoding(data)
    text = "".join(decode_chunks(io.BytesIO(data), name, encoding))
    return DecodedText(text, encoding, has_bom(data))


def detect_encoding(data: bytes) -> str:
    import chardet

    # Plain ASCII such as "~{ab~}" or "+AGE-" would otherwise pass for these two.
    found = chardet.detect(data, max_bytes=len(data) or 1, exclude_encodings=["hz", "utf-7"])
    return found["encoding"] or "utf-8"


def has_bom(data: bytes) -> bool:
    return data.startswith(_BOMS)


def decode_chunks(file: BinaryIO, name: str, encoding: str) -> Iterator[str]:
    """The text a megabyte at a time, so that a large file need not be held."""
    chunks = iter(lambda: file.read(CHUNK_BYTES), b"")
    not_text = TokenprismError(f"{name} is not a text file: it holds NUL or other binary bytes.")
    try:
        for chunk in codecs.iterdecode(chunks, encoding):
            if "\0" in chunk:
                raise not_text
            yield chunk
    except UnicodeError:
        raise not_text from None
