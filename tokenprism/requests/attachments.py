"""Read the images and files that a request carries. Nothing is ever fetched."""

from __future__ import annotations

import base64
import io
import logging
from urllib.parse import unquote_to_bytes

from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import decode_text
from tokenprism.images.reading import image_size
from tokenprism.limits import MAX_FILE_BYTES, MAX_PAGE_CHARACTERS
from tokenprism.requests.json_fields import Field, spell_path
from tokenprism.requests.request import Document, Image, Uncounted
from tokenprism.text import repair_surrogates

MAX_PDF_PAGES = 1000
# Providers also show the model a picture of each page, at a size that they do not publish.
PAGE_DPI = 100
_POINTS_PER_INCH = 72
_TEXT_SUFFIXES = (".txt", ".md", ".csv", ".tsv", ".json", ".xml", ".html")

# pypdf's warnings quote the user's file, and Python would print them to the server's log.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_image(part: Field) -> Image | Uncounted:
    holder = part["image_url"] if isinstance(part["image_url"].value, dict) else part
    inline = holder["url"] or holder["image_url"] or part["source"]["data"]
    if inline and inline.text().lower().startswith(("http://", "https://")):
        return Uncounted(spell_path(part.path), "an image at a remote URL")
    if not inline:
        return _elsewhere(part, part, "an image")
    given = holder["detail"]
    detail = given.one_of(("auto", "low", "high", "original")) if given else "auto"
    data = _decode(inline)
    try:
        width, height = image_size(data, "the data")
    except TokenprismError as error:
        inline.fail(f"is not a readable image: {error}")
    return Image(data, width, height, None if detail == "auto" else detail)


def read_document(part: Field) -> Document | Uncounted:
    holder = part["file"] or part
    name = (holder["filename"] or part["title"]).text("file")
    inline = holder["file_data"] or part["source"]["data"]
    if not inline:
        return _elsewhere(part, holder, "a file")
    if part["source"]["type"].value == "text":
        return Document(name, inline.text())
    data = _decode(inline)
    if inline.value.startswith("data:text/") or name.lower().endswith(_TEXT_SUFFIXES):
        return Document(name, decode_text(data, spell_path(inline.path)).text)
    declared = f"{name[-4:]} {inline.value[:25]} {part['source']['media_type'].value}".lower()
    if b"%PDF-" in data[:1024] or "pdf" in declared:
        return _read_pdf(data, name, inline)
    return Uncounted(spell_path(part.path), "a file that is neither a PDF nor text")


def _elsewhere(part: Field, holder: Field, what: str) -> Uncounted:
    if holder["file_id"] or part["source"]["file_id"]:
        return Uncounted(spell_path(part.path), f"{what} given by its file ID")
    if not (holder["file_url"] or part["source"]["url"]):
        part.fail(f"is {what} with no data, URL or file ID")
    return Uncounted(spell_path(part.path), f"{what} at a remote URL")


def _decode(inline: Field) -> bytes:
    payload = inline.text()
    if len(payload) * 3 // 4 > MAX_FILE_BYTES:
        inline.fail(f"is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    if payload.startswith("data:"):
        header, _, payload = payload.partition(",")
        if not header.endswith(";base64"):
            return unquote_to_bytes(payload)
    try:
        return base64.b64decode("".join(payload.split()), validate=True)
    except ValueError:
        inline.fail("is not valid base64. Was it cut short?")


def _read_pdf(data: bytes, name: str, inline: Field) -> Document:
    from pypdf import PdfReader

    texts, sizes, characters = [], [], 0
    try:
        pages = PdfReader(io.BytesIO(data)).pages
        if len(pages) > MAX_PDF_PAGES:
            inline.fail(f"is a PDF of {len(pages):,} pages; the limit is {MAX_PDF_PAGES:,}")
        for page in pages:
            texts.append(page.extract_text())
            sizes.append((_pixels(page.mediabox.width), _pixels(page.mediabox.height)))
            if (characters := characters + len(texts[-1])) > MAX_PAGE_CHARACTERS:
                inline.fail(f"is a PDF with more than {MAX_PAGE_CHARACTERS:,} characters")
    except TokenprismError:
        raise
    except Exception as error:  # a damaged file makes pypdf raise errors of any type
        inline.fail(f"is not a readable PDF: {error}")
    return Document(name, repair_surrogates("\n".join(texts)), tuple(sizes))


def _pixels(points: float) -> int:
    return max(1, round(abs(points) * PAGE_DPI / _POINTS_PER_INCH))
