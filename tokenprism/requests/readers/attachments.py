"""Read the images and files that a request carries. Nothing is ever fetched."""

from __future__ import annotations

import base64
import io
import logging
import re
from dataclasses import replace
from urllib.parse import unquote_to_bytes

from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import decode_text
from tokenprism.limits import MAX_FILE_BYTES, MAX_PAGE_CHARACTERS
from tokenprism.requests.json_fields import Field, spell_path
from tokenprism.requests.readers.common import hidden
from tokenprism.requests.request import Attachment, Image, Uncounted
from tokenprism.text import repair_surrogates

MAX_PDF_PAGES = 1000
_URL = re.compile(r"[a-z][a-z0-9]{1,9}://", re.IGNORECASE)
_URL_SAFE = str.maketrans("-_", "+/")
_TEXT_SUFFIXES = (".txt", ".md", ".csv", ".tsv", ".json", ".xml", ".html")

# pypdf's warnings quote the user's file, and Python would print them to the server's log.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_image(part: Field, given: Field, detail: Field | None = None) -> Image | Uncounted:
    """`given` holds the data, a URL or a file ID."""
    if elsewhere := _elsewhere(part, given, "an image"):
        return elsewhere
    from tokenprism.images.reading import image_size

    level = detail.one_of(("auto", "low", "high", "original")) if detail else "auto"
    data = _decode(given)
    try:
        width, height = image_size(data, "the data")
    except TokenprismError as error:
        given.fail(f"is not a readable image: {error}")
    return Image(data, width, height, None if level == "auto" else level, part.path)


def read_file(part: Field, given: Field, name: str, kind: str = "") -> Attachment | Uncounted:
    """`kind` is the media type, where the body gives it apart from the data."""
    if elsewhere := _elsewhere(part, given, "a file"):
        return elsewhere
    data = _decode(given)
    kind = (kind or given.value[:40].partition(";")[0].removeprefix("data:")).lower()
    if b"%PDF-" in data[:1024] or kind == "application/pdf" or name.lower().endswith(".pdf"):
        return replace(_read_pdf(data, name, given), path=part.path)
    if kind.startswith(("text/", "application/json")) or name.lower().endswith(_TEXT_SUFFIXES):
        return Attachment(name, decode_text(data, spell_path(given.path)).text, path=part.path)
    return hidden(part, "a file that is neither a PDF nor text")


def _elsewhere(part: Field, given: Field, what: str) -> Uncounted | None:
    if not given:
        part.fail(f"is {what} with no data, URL or file ID")
    if given.path[-1] == "file_id":
        return hidden(part, f"{what} given by its file ID")
    return hidden(part, f"{what} at a remote URL") if _URL.match(given.text()) else None


def _decode(inline: Field) -> bytes:
    payload = inline.text()
    if len(payload) * 3 // 4 > MAX_FILE_BYTES:
        inline.fail(f"is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    if payload.startswith("data:"):
        header, _, payload = payload.partition(",")
        if not header.endswith(";base64"):
            return unquote_to_bytes(payload)
    try:
        # Google's SDKs write the URL-safe alphabet.
        return base64.b64decode("".join(payload.split()).translate(_URL_SAFE), validate=True)
    except ValueError:
        inline.fail("is not valid base64. Was it cut short?")


def _read_pdf(data: bytes, name: str, inline: Field) -> Attachment:
    from pypdf import PdfReader

    texts, characters = [], 0
    try:
        pages = PdfReader(io.BytesIO(data)).pages
        if len(pages) > MAX_PDF_PAGES:
            inline.fail(f"is a PDF of {len(pages):,} pages; the limit is {MAX_PDF_PAGES:,}")
        for page in pages:
            texts.append(" ".join(page.extract_text().split()))  # its spacing is only a guess
            if (characters := characters + len(texts[-1])) > MAX_PAGE_CHARACTERS:
                inline.fail(f"is a PDF with more than {MAX_PAGE_CHARACTERS:,} characters")
    except TokenprismError:
        raise
    except Exception as error:  # a damaged file makes pypdf raise errors of any type
        inline.fail(f"is not a readable PDF: {error}")
    return Attachment(name, repair_surrogates("\n".join(texts)), len(texts))
