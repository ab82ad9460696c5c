"""What Anthropic takes out of a conversation before the model reads it, and does not bill."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tokenprism.requests.json_fields import Field, Path
from tokenprism.requests.request import Message

_DEFAULT_TRIGGER = 100_000
_DEFAULT_KEEP = 3


def cleared(root: Field, messages: Sequence[Message]) -> dict[Path, int]:
    """The paths of what may be cleared, each with the input tokens above which it is."""
    found: dict[Path, int] = {}
    for edit in root["context_management"]["edits"].items():
        if edit["type"].text("").startswith("clear_tool_uses"):
            found |= dict(_old_tool_uses(edit, messages))
    return found | dict.fromkeys(_superseded(root["messages"].items()), 0)


def _superseded(turns: list[Field]) -> Iterator[Path]:
    """The turns before a summary of them, and system messages that were for one turn only."""
    is_summarized = is_answered = False
    for turn in reversed(turns):
        if is_summarized or (is_answered and turn["clear_at"].value == "next_user_message"):
            yield turn.path
        is_answered |= turn["role"].value == "user"
        parts = turn["content"].items() if isinstance(turn["content"].value, list) else []
        is_summarized |= any(p["type"].value == "compaction" and p["content"] for p in parts)


def _old_tool_uses(edit: Field, messages: Sequence[Message]) -> Iterator[tuple[Path, int]]:
    calls = [call for message in messages for call in message.calls]
    trigger, keep = edit["trigger"]["value"].count(), edit["keep"]["value"].count()
    if edit["trigger"]["type"].value == "tool_uses":
        if len(calls) < (trigger or 0):
            return
        trigger = 0
    above = _DEFAULT_TRIGGER if trigger is None else trigger
    spared = [name.text() for name in edit["exclude_tools"].items()]
    older = calls[: -(_DEFAULT_KEEP if keep is None else keep) or None]
    old = [call for call in older if call.name not in spared]
    ids, inputs = {call.id for call in old}, edit["clear_tool_inputs"].value
    yield from ((each.path, above) for each in messages if each.answers and each.answers in ids)
    for call in old:
        if inputs is True or (isinstance(inputs, list) and call.name in inputs):
            yield call.path, above
