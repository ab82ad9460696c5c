"""A request as a tree of what fills it: system sections, tools, messages, pictures and framing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from tokenprism.prompts.draft import Draft, Editable
from tokenprism.prompts.pairing import paired
from tokenprism.requests import Part, RequestCount
from tokenprism.requests.json_fields import Path
from tokenprism.requests.parts import Kind
from tokenprism.requests.request import (
    SYSTEM_ROLES,
    Attachment,
    Block,
    Image,
    JsonBlock,
    Message,
    Request,
    TextBlock,
    Thought,
    Tool,
    ToolCall,
    Uncounted,
)

EntryKind = Literal["system", "tool", "message", "picture", "framing"]
_LONGEST_LABEL = 70


@dataclass(frozen=True)
class OutlineEntry:
    kind: EntryKind
    label: str
    tokens: int | None
    """None for what cannot be counted."""
    editable: Editable | None = None
    at: int | None = None
    """Where a section starts in its text."""
    item: Path | None = None
    """What to switch off or remove."""
    on: bool = True
    children: tuple[OutlineEntry, ...] = ()
    number: int | None = None
    note: str = ""
    change: int = 0

    @property
    def counted(self) -> int:
        return (self.tokens or 0) if self.on else 0


def outline(draft: Draft, whole: RequestCount, sent: RequestCount) -> list[OutlineEntry]:
    """`whole` has the sections and what is switched off. The groups add up to `sent`."""
    groups = _groups(draft, whole.request, whole.parts)
    return groups + _framing(sent, sent.tokens - sum(group.counted for group in groups))


def uncounted_outline(draft: Draft, request: Request) -> list[OutlineEntry]:
    """Where there is no count, each text can still be reached, switched off or removed."""

    def uncounted(entry: OutlineEntry) -> OutlineEntry:
        return replace(entry, tokens=None, children=tuple(map(uncounted, entry.children)))

    return list(map(uncounted, _groups(draft, request, ())))


def _groups(draft: Draft, request: Request, parts: Sequence[Part]) -> list[OutlineEntry]:
    of_message: dict[int | None, list[Part]] = defaultdict(list)
    of_tool: dict[int | None, list[Part]] = defaultdict(list)
    for part in parts:
        if part.kind is not Kind.FRAMING:
            of_message[part.message].append(part)
            of_tool[part.tool].append(part)
    messages = [_message(draft, request, at, of_message[at]) for at in range(len(request.messages))]
    tools = [_tool(draft, tool, of_tool[at]) for at, tool in enumerate(request.tools)]
    leading = _system_messages(request)
    if len(messages) == 1 and not request.has_messages:
        groups = [replace(messages[0], kind="system", label="Text", item=None)]
    else:
        turns = [replace(entry, number=at) for at, entry in enumerate(messages[leading:], 1)]
        system = [replace(entry, label="System") for entry in messages[:1]]
        groups = system if leading == 1 else _group("system", "System", messages[:leading])
        groups += _group("tool", "Tools", tools)
        groups += _group("message", "Conversation" if request.has_messages else "Inputs", turns)
    if schema := request.response_schema:
        tokens = sum(part.tokens for part in parts if part.kind is Kind.SCHEMA)
        groups.append(OutlineEntry("tool", "Response schema", tokens, _schema_of(schema)))
    return groups


def with_changes(now: Sequence[OutlineEntry], first: Sequence[OutlineEntry]) -> list[OutlineEntry]:
    """Each entry with its change since `first`. A renamed one is known by its place."""
    pairs = paired(
        first,
        now,
        lambda entry: (entry.label, entry.tokens),
        lambda entry: entry.label,
        lambda entry: (entry.kind, entry.label.partition(" ")[0] if entry.number else ""),
    )
    return [_changed(new, old) for old, new in pairs if new]


def _changed(new: OutlineEntry, old: OutlineEntry | None) -> OutlineEntry:
    change = new.counted - (old.counted if old else 0)
    if old and old.children and new.children and new.on:
        return replace(new, change=change, children=(*with_changes(new.children, old.children),))
    return replace(new, change=change) if change else new


def editables(draft: Draft, request: Request) -> Iterator[tuple[Editable, str]]:
    """Every place that can be edited, with its title: the system prompt first, if there is one."""
    for title, message in zip(message_titles(request), request.messages, strict=True):
        for block in message.blocks:
            if editable := _editable(draft, block):
                call = f" → {block.name}" if isinstance(block, ToolCall) else ""
                yield editable, title + call
    for tool in request.tools:
        yield Editable(tool.description_path), f"{tool.name}: description"
        yield _schema_of(tool), f"{tool.name}: schema, as JSON"
    if request.response_schema:
        yield _schema_of(request.response_schema), "Response schema, as JSON"


def message_titles(request: Request) -> list[str]:
    """The system prompt has no number, so that the conversation starts at 1."""
    if len(request.messages) == 1 and not request.has_messages:
        return ["Text"]
    leading = _system_messages(request)
    turns = enumerate(request.messages[leading:], 1)
    return ["System"] * leading + [f"{at} {_speaker(message)}" for at, message in turns]


def _system_messages(request: Request) -> int:
    return len(list(takewhile(lambda each: each.role in SYSTEM_ROLES, request.messages)))


def _group(kind: EntryKind, label: str, members: list[OutlineEntry]) -> list[OutlineEntry]:
    tokens = sum(member.counted for member in members)
    return [OutlineEntry(kind, label, tokens, children=tuple(members))] if members else []


def _message(draft: Draft, request: Request, at: int, parts: list[Part]) -> OutlineEntry:
    message = request.messages[at]
    kind: EntryKind = "system" if message.role in SYSTEM_ROLES or not draft.is_json else "message"
    on = draft.is_on(message.path)
    children = [
        entry for block in message.blocks for entry in _block(draft, block, kind, on, parts)
    ]
    tokens = sum(part.tokens for part in parts)
    unseen = [block for block in message.blocks if isinstance(block, Uncounted)]
    return OutlineEntry(
        kind,
        _name(message),
        None if unseen and not tokens else tokens,
        next((child.editable for child in children if child.editable), None),
        item=message.path or None,
        on=on,
        children=tuple(children) if len(children) > 1 else (),
        note=f"Not counted: {unseen[0]}" if unseen else "",
    )


def _block(
    draft: Draft, block: Block, kind: EntryKind, on: bool, parts: list[Part]
) -> list[OutlineEntry]:
    if isinstance(block, Uncounted):
        return [OutlineEntry("framing", block.what, None, on=on, note=f"Not counted: {block}")]
    own, editable = [part for part in parts if part.path == block.path], _editable(draft, block)
    if sections := [(part, part.span[0]) for part in own if part.span and part.title]:
        return [
            OutlineEntry(kind, _start(part.title), part.tokens, editable, start, on=on)
            for part, start in sections
        ]
    kind = "picture" if isinstance(block, Image) else kind
    tokens, note = (sum(part.tokens for part in own), own[0].note) if own else (None, "")
    return [OutlineEntry(kind, _describe(block), tokens, editable, on=on, note=note)]


def _editable(draft: Draft, block: Block) -> Editable | None:
    if isinstance(block, TextBlock):
        return Editable(block.path)
    if isinstance(block, JsonBlock | ToolCall) and block.path:
        value = draft.value_at(block.path)
        if isinstance(value, str | dict):
            return Editable(block.path, isinstance(value, dict))
    return None


def _tool(draft: Draft, tool: Tool, parts: list[Part]) -> OutlineEntry:
    tokens, described = sum(p.tokens for p in parts), sum(p.described for p in parts)
    on, description = draft.is_on(tool.path), Editable(tool.description_path)
    children = (
        OutlineEntry("tool", "Description", described, description, on=on),
        OutlineEntry("tool", "Schema", tokens - described, _schema_of(tool), on=on),
    )
    return OutlineEntry("tool", tool.name, tokens, description, None, tool.path, on, children)


def _schema_of(tool: Tool) -> Editable:
    return Editable(tool.schema_path, is_json=True)


def _framing(count: RequestCount, tokens: int) -> list[OutlineEntry]:
    sizes: Counter[str] = Counter()
    for part in count.parts:
        if part.kind is Kind.FRAMING:
            sizes[part.label] += part.tokens
    children = [OutlineEntry("framing", label, size) for label, size in sizes.items()]
    children += [
        OutlineEntry("framing", each.what, None, note=f"Not counted: {each}")
        for each in count.request.uncounted
    ]
    note = "What the provider adds around your text"
    entry = OutlineEntry("framing", "Framing", tokens, children=tuple(children), note=note)
    return [entry] if tokens or children else []


def _speaker(message: Message) -> str:
    is_result = message.role in ("tool", "function")
    return f"result of {message.tool_name or 'a tool'}" if is_result else message.role


def _name(message: Message) -> str:
    """Messages are named by their start, and tool results by their tool."""
    if message.role in ("tool", "function"):
        return _speaker(message)
    if message.calls and not message.text.strip():
        return f"{message.role} → {_start(', '.join(call.name for call in message.calls))}"
    start = _start(message.text) or next(map(_describe, message.blocks), "(empty)")
    return f"{message.role} · {start}"


def _describe(block: Block) -> str:
    match block:
        case TextBlock() | JsonBlock():
            return _start(block.text) or "(empty)"
        case ToolCall():
            return f"→ {block.name}"
        case Image():
            return f"picture {block.width} × {block.height}"
        case Attachment():
            return _start(block.name)
        case Uncounted():
            return block.what
    return "thinking" if isinstance(block, Thought) else "token IDs"


def _start(text: str) -> str:
    words = " ".join(text.lstrip()[: 2 * _LONGEST_LABEL].split())
    return words if len(words) <= _LONGEST_LABEL else words[:_LONGEST_LABEL] + "…"
