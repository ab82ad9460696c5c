"""What the readers share."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

from tokenprism.requests.json_fields import Field, compact_json, spell_path
from tokenprism.requests.request import Block, Message, TextBlock, ToolCall, Uncounted

MAX_MESSAGES = 100_000

PartReader = Callable[[Field], Iterable[Block]]


def names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def hidden(field: Field, what: str) -> Uncounted:
    return Uncounted(spell_path(field.path), what)


def unknown_kind(field: Field, kind: str) -> Uncounted:
    return hidden(field, f"a part of type {kind[:40]!r}, for which there is no counting rule")


def unread(
    holder: Field, known: Collection[str], costly: Mapping[str, str] | None = None
) -> list[Uncounted]:
    """The fields that are neither counted nor known to be free. `costly` says what some hold."""
    return [
        hidden(holder[key], (costly or {}).get(name, "a field for which there is no counting rule"))
        for key, value in (holder.mapping() if holder else {}).items()
        if (name := holder.name_of(key)) not in known
        and (value or (value == {} and name in (costly or ())))
    ]


def text_of(field: Field) -> TextBlock:
    return TextBlock(field.text(), field.path)


def read_content(content: Field, read_part: PartReader) -> list[Block]:
    if isinstance(content.value, str):
        return [text_of(content)]
    if content and not isinstance(content.value, list):
        content.expected("text or a list of parts")
    return [block for part in content.items() for block in read_part(part)]


def read_system(content: Field, read_part: PartReader) -> list[Message]:
    if not content:
        return []
    return [Message("system", tuple(read_content(content, read_part)), content.path)]


def read_call(call_id: Field, name: Field, given: Field) -> ToolCall:
    as_text = not given or isinstance(given.value, str)
    arguments = given.text("") if as_text else compact_json(given.value)
    return ToolCall(call_id.text(""), name.text(), arguments, given.path)


def turns(listed: Field) -> list[Field]:
    if isinstance(listed.value, list) and len(listed.value) > MAX_MESSAGES:
        listed.fail(f"has {len(listed.value):,} messages; the limit is {MAX_MESSAGES:,}")
    return listed.items()


def with_tool_names(messages: Iterable[Message]) -> tuple[Message, ...]:
    """Give each tool result the name of the tool that was called."""
    called: dict[str, str] = {}
    named = []
    for message in messages:
        if message.role == "assistant":
            called.update((call.id, call.name) for call in message.calls)
        elif message.role in ("tool", "function") and not message.tool_name:
            message = replace(message, tool_name=called.get(message.answers, message.name))
        named.append(message)
    return tuple(named)
