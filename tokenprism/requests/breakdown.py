"""Count one message or one tool as parts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tokenprism.errors import TokenprismError
from tokenprism.requests import layout
from tokenprism.requests.framings.base import Framer
from tokenprism.requests.json_fields import spell_path
from tokenprism.requests.parts import CountedMessage, Kind, Part
from tokenprism.requests.request import (
    Attachment,
    Block,
    Image,
    JsonBlock,
    TextBlock,
    Thought,
    TokenIds,
    ToolCall,
    Uncounted,
)

Finding = Part | Uncounted | str
"""A string is a reason why the total is an estimate."""


class Advice(str):
    """A remark that does not bear on how sure the total is."""

    __slots__ = ()


_BASE64_ADVICE = Advice(
    "A base64 data URL is being counted as text. Sent as an image or file part, it would count by"
    " its pixels or pages, which is usually far less."
)


def count_message(framer: Framer, index: int, sections: bool) -> CountedMessage:
    parts: list[Part] = []
    remarks: list[Uncounted | str] = []
    for block in framer.request.messages[index].blocks:
        for found in _findings(framer, index, block, sections):
            if isinstance(found, Part):
                parts.append(found)
            else:
                remarks.append(found)
    framing = framer.around(index)
    tokens = framing + sum(part.tokens for part in parts)
    return CountedMessage(tuple(parts), framing, tokens, tuple(remarks))


def count_tool(framer: Framer, index: int) -> Part:
    tool = framer.request.tools[index]
    label = f"tool {tool.name}"
    if tool.deferred and framer.defers_tools:
        note = "Deferred: it costs nothing until a search finds it."
        return Part(Kind.TOOL, label, 0, note=note, path=tool.path, tool=index)
    text, tokens = framer.tool(tool)
    described = min(framer.count(tool.description), tokens)
    note = "As the model reads it."
    return Part(Kind.TOOL, label, tokens, text, note, tool.path, tool=index, described=described)


def _findings(framer: Framer, index: int, block: Block, sections: bool) -> Iterator[Finding]:
    label = framer.request.label(index)
    if framer.writes_prompt and isinstance(block, Image | Attachment):
        yield "Pictures and files are counted apart from the markers around them."
    match block:
        case TextBlock() | JsonBlock():
            text, tokens = framer.read(block, index)
            whole = Part(Kind.MESSAGE, label, tokens, text, path=block.path, message=index)
            is_divided = sections and tokens and isinstance(block, TextBlock)
            yield from _sections(framer, whole) if is_divided else (whole,)
            if ";base64," in text:
                yield _BASE64_ADVICE
        case ToolCall():
            text, tokens = framer.read(block, index)
            label += f" › call {block.name}"
            yield Part(Kind.MESSAGE, label, tokens, text, path=block.path, message=index)
        case TokenIds():
            yield Part(Kind.MESSAGE, label, len(block.ids), path=block.path, message=index)
        case Attachment():
            yield from _attachment(framer, index, block)
        case Image():
            yield from _image(framer, index, block)
        case Thought() if not framer.reads_thoughts:
            what = "earlier thinking, which the provider may keep or drop"
            yield Uncounted(spell_path(block.path), what)
        case Uncounted():
            yield block


def _sections(framer: Framer, whole: Part) -> list[Part]:
    text = whole.text
    titles = [(start, title) for start, title, _ in layout.sections(text)]
    if not titles:
        return [whole]
    if titles[0][0]:
        titles.insert(0, (0, "(opening)"))
    spans = list(zip((s for s, _ in titles), [*(s for s, _ in titles[1:]), len(text)], strict=True))
    sizes = [framer.count(text[start:end]) for start, end in spans]
    # A token can span two sections. The largest takes the difference, so that they add up.
    sizes[sizes.index(max(sizes))] += whole.tokens - sum(sizes)
    if min(sizes) < 0:
        return [whole]
    prefix = f"{whole.label} › " if framer.request.has_messages else ""
    return [
        Part(
            Kind.SECTION,
            prefix + title[:80],
            size,
            text[slice(*span)],
            "",
            whole.path,
            whole.message,
            None,
            title,
            span,
        )
        for (_, title), span, size in zip(titles, spans, sizes, strict=True)
    ]


def _attachment(framer: Framer, index: int, block: Attachment) -> Iterator[Finding]:
    text, tokens = framer.read(block, index)
    label = f"{framer.request.label(index)} › {block.name}"
    part = Part(Kind.FILE, label, tokens, text, path=block.path, message=index)
    if not block.pages:
        yield part
    elif (page := framer.page_tokens()) is None:
        yield part
        yield Uncounted(spell_path(block.path), "the pictures that the provider makes of a PDF")
    else:
        note = f"A page of a PDF is taken to cost {page:,} tokens as a picture."
        yield replace(part, tokens=tokens + page * block.pages, note=note)
        yield note


def _image(framer: Framer, index: int, block: Image) -> Iterator[Finding]:
    from tokenprism.images import image_tokens

    label, size = framer.request.label(index), f"{block.width}×{block.height}"
    try:
        count = image_tokens(block.width, block.height, framer.model, block.detail)
    except TokenprismError as error:
        yield Uncounted(label, str(error).rstrip("."))
        return
    tokens, note = framer.image_tokens(block, count.tokens), f"Counted by its {size} pixels."
    yield Part(Kind.IMAGE, f"{label} › image {size}", tokens, "", note, block.path, index)
    yield from filter(None, [count.estimate])
