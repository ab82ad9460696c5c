"""Bytes to text. Valid UTF-8 is UTF-8; for anything else chardet is asked, once."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from tokenprism.errors import TokenprismError
from tokenprism.text import repair_surrogates

CHUNK_BYTES = 1 << 20
LOSSY_UTF8 = "utf-8-lossy"
ENCODINGS = {
    "utf-8": "UTF-8",
    LOSSY_UTF8: "UTF-8, with bad bytes replaced",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "windows-1252": "Western European (Windows-1252, Latin-1)",
    "iso-8859-15": "Western European (ISO 8859-15)",
    "windows-1250": "Central European (Windows-1250)",
    "iso-8859-2": "Central European (ISO 8859-2)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "iso-8859-5": "Cyrillic (ISO 8859-5)",
    "cp866": "DOS Cyrillic (866)",
    "windows-1253": "Greek (Windows-1253)",
    "iso-8859-7": "Greek (ISO 8859-7)",
    "windows-1254": "Turkish (Windows-1254)",
    "windows-1255": "Hebrew (Windows-1255)",
    "windows-1256": "Arabic (Windows-1256)",
    "windows-1257": "Baltic (Windows-1257)",
    "windows-1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "iso-2022-jp": "Japanese (ISO-2022-JP)",
    "gb18030": "Simplified Chinese (GB 18030, GBK)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
    "mac-roman": "Mac OS Roman",
    "cp850": "DOS Western European (850)",
}
"""The choices to offer, with their labels. Any of Python's text encodings works."""

_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_OUT_OF_USE = ("iso8859-3", "iso8859-4", "iso8859-10", "iso8859-14", "iso8859-16", "johab")
_ASK = "Choose its encoding (on the command line: --encoding NAME)."


class NotTextError(TokenprismError):
    """The file is binary."""


class EncodingError(TokenprismError):
    """The encoding is unclear or wrong, or the file is damaged. Naming one may help."""


@dataclass(frozen=True)
class DecodedText:
    text: str
    encoding: str
    had_bom: bool


def decode_text(data: bytes, name: str, encoding: str | None = None) -> DecodedText:
    """Read a file's bytes as text. Line ends stay as they are; a byte order mark is removed.

    >>> decode_text("Köln".encode("utf-16"), "city.txt").text
    'Köln'
    >>> decode_text(b"\\xa35", "price.txt", "windows-1252").text
    '£5'
    """
    stream = TextStream(io.BytesIO(data), name, encoding)
    return DecodedText("".join(stream), stream.encoding, stream.had_bom)


def has_damage(text: str) -> bool:
    return repair_surrogates(text) != text


def check_encoding(encoding: str) -> None:
    try:
        "a".encode("utf-8" if encoding == LOSSY_UTF8 else encoding)
    except (LookupError, ValueError):
        raise EncodingError(
            f"{encoding} is not a text encoding. Some are: {', '.join(ENCODINGS)}."
        ) from None


class TextStream:
    """A file's text, a megabyte at a time, so that a pipe or a large file need not be held.

    With `unless_unicode`, the encoding is for a file that is neither UTF-8 nor UTF-16.
    With `keep_damage`, a bad byte in UTF-8 becomes a lone surrogate for `has_damage` to find.
    """

    def __init__(
        self,
        file: IO[bytes],
        name: str,
        encoding: str | None = None,
        *,
        unless_unicode: bool = False,
        keep_damage: bool = False,
    ) -> None:
        check_encoding(encoding or "utf-8")
        self._otherwise = encoding if unless_unicode else None
        encoding = None if unless_unicode else encoding
        self.encoding = encoding or "utf-8"
        self.had_bom = self.is_damaged = False
        self._file, self.name, self._keep_damage = file, name, keep_damage
        self._is_named = bool(encoding)
        self._lines = 0

    @property
    def remark(self) -> str:
        """How the text so far was read, if that is not as plain UTF-8."""
        if self.had_bom:
            return f"read as {self.encoding}; its byte order mark is not counted."
        return (
            ""
            if self.encoding in ("utf-8", self._otherwise) or self._is_named
            else f"read as {self.encoding}."
        )

    def __iter__(self) -> Iterator[str]:
        data = self._file.read(CHUNK_BYTES)
        at_start = True
        # Plain ASCII reads the same in every candidate, so the choice can wait.
        while not self._is_named and data.isascii() and b"\0" not in data:
            if not data:
                return
            yield data.decode()
            last, data, at_start = data, self._file.read(CHUNK_BYTES), False
            self._note_lines(last, data)
        following = self._file.read(CHUNK_BYTES)
        if not self._is_named:
            self.encoding = self._choose(data + following[:4096], not following, at_start)
        decoder = self._decoder()
        while data:
            text = self._decode(decoder, data, final=not following)
            if at_start:
                self.had_bom = data.startswith(_BOMS) and "utf" in self.encoding.lower()
                text, at_start = text.removeprefix("\ufeff"), False
            yield text
            self._note_lines(data, following)
            data, following = following, self._file.read(CHUNK_BYTES)

    def _note_lines(self, passed: bytes, following: bytes) -> None:
        """Only a message about later damage needs them."""
        if following and not (self._keep_damage and self._is_utf8()):
            self._lines += passed.count(b"\n")

    def _choose(self, data: bytes, final: bool, at_start: bool) -> str:
        if b"\0" in data and not at_start:
            raise self._not_text()
        if b"\0" in data or data.startswith(_BOMS[1:]):
            return self._guess(data)
        try:
            codecs.getincrementaldecoder("utf-8")().decode(data, final)
        except UnicodeDecodeError:
            if self._otherwise:
                return self._otherwise
            if not _is_mostly_utf8(data):
                # chardet weighs only the start, and lines of plain ASCII tell it nothing.
                return self._guess(b"\n".join(x for x in data.split(b"\n") if not x.isascii()))
        return LOSSY_UTF8 if self._otherwise == LOSSY_UTF8 else "utf-8"

    def _guess(self, sample: bytes) -> str:
        import chardet

        # Without ISO 8859, its files pass for the Windows code pages, with some letters wrong.
        in_use = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
        found = chardet.detect(sample, encoding_era=in_use, exclude_encodings=_OUT_OF_USE)
        encoding = found["encoding"]
        if encoding is None or (b"\0" in sample and not encoding.lower().startswith("utf")):
            raise self._not_text()
        if _is_unsure(sample, encoding, found["confidence"]):
            if self._keep_damage:
                return "utf-8"
            raise EncodingError(
                f"{self.name} is not UTF-8, and its encoding is unclear."
                f" {_ASK} In Western Europe and the Americas it is most often windows-1252."
            )
        return encoding

    def _decoder(self) -> codecs.IncrementalDecoder:
        if self.encoding == LOSSY_UTF8:
            return codecs.getincrementaldecoder("utf-8")("replace")
        return codecs.getincrementaldecoder(self.encoding)()

    def _decode(self, decoder: codecs.IncrementalDecoder, data: bytes, final: bool) -> str:
        try:
            text = decoder.decode(data, final)
        except UnicodeDecodeError as error:
            if b"\0" in data and not (self._is_named or self.had_bom or data.startswith(_BOMS)):
                raise self._not_text() from None
            if not (self._keep_damage and self._is_utf8()):
                raise EncodingError(self._damage(error)) from None
            decoder.errors, self.is_damaged = "surrogateescape", True
            text = decoder.decode(data, final)
        except UnicodeError as error:
            raise EncodingError(f"{self.name} is not {self.encoding}: {error}.") from None
        if b"\0" in data and "\0" in text:  # Bytes are searched much faster.
            raise self._not_text()
        return text

    def _damage(self, error: UnicodeDecodeError) -> str:
        if error.reason.startswith(("unexpected end", "truncated", "incomplete")):
            fault = "it ends inside a character, as if cut short"
        else:
            line = self._lines + error.object.count(b"\n", 0, error.start) + 1
            fault = f"line {line:,} has a bad byte (0x{error.object[error.start]:02X})"
        advice = f" {LOSSY_UTF8} reads each bad byte as U+FFFD." if self._is_utf8() else ""
        return f"{self.name} is not valid {self.encoding.upper()}: {fault}. {_ASK}{advice}"

    def _is_utf8(self) -> bool:
        return self.encoding == LOSSY_UTF8 or codecs.lookup(self.encoding).name.startswith("utf-8")

    def _not_text(self) -> NotTextError:
        return NotTextError(f"{self.name} is not a text file: it holds NUL or other binary bytes.")


def _is_mostly_utf8(data: bytes) -> bool:
    """Other encodings seldom form UTF-8's sequences by chance, so this is damaged UTF-8."""
    readable = data.decode("utf-8", "ignore")
    characters = len(readable) - len(readable.encode("ascii", "ignore"))
    faults = len(data.decode("utf-8", "replace")) - len(readable)
    return characters >= faults


def _is_unsure(sample: bytes, encoding: str, confidence: float) -> bool:
    """A table with a few signs gives chardet little to go on: it takes °C for a Korean letter."""
    few_signs = sum(byte > 127 for byte in set(sample)) <= 5
    is_western = sample.decode(encoding, "replace") == sample.decode("cp1252", "replace")
    return confidence < (0.1 if few_signs and not is_western else 0.01)
