"""Small requests and files, built afresh."""

import base64
import io
import random

from PIL import Image

from tokenprism.models import find_model
from tokenprism.requests import RequestCounter, text_request

LLAMA = "llama-3.3-70b"


def chat(content, model=LLAMA, **fields):
    return {"model": model, "messages": [{"role": "user", "content": content}], **fields}


def count_text(text, model=LLAMA):
    return RequestCounter(find_model(model)).count(text_request(text, model))


def parts(count, kind):
    return [part for part in count.parts if part.kind == kind]


def png(width=64, height=64):
    pixels = random.Random(7).randbytes(width * height * 3)
    Image.frombytes("RGB", (width, height), pixels).save(file := io.BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()


def pdf(*pages):
    from pypdf import PdfWriter
    from pypdf.generic import ContentStream, DictionaryObject, NameObject

    def names(**members):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in members.items()})

    writer = PdfWriter()
    font = names(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page = writer.add_blank_page(612, 792)
        page[NameObject("/Resources")] = names(Font=names(F1=font))
        content = ContentStream(None, writer)
        content.set_data(f"BT /F1 12 Tf 72 720 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
    writer.write(file := io.BytesIO())
    return base64.b64encode(file.getvalue()).decode()


TIDE_SCHEMA = {
    "type": "object",
    "properties": {"port": {"type": "string", "description": "Port name"}},
    "required": ["port"],
}
TIDE = {"name": "tide_height", "description": "Height of the tide at a port."}
TIDE_TOOL = {"type": "function", "function": {**TIDE, "parameters": TIDE_SCHEMA}}
