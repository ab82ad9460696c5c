"""Compare two versions of a prompt: what changed, the saving, and what a cache would keep."""

from __future__ import annotations

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tokenprism.prompts.changes import Edit, Passage, passages
from tokenprism.prompts.outline import message_titles
from tokenprism.prompts.pairing import paired
from tokenprism.requests import RequestCount, RequestCounter
from tokenprism.requests.request import (
    Attachment,
    Block,
    Image,
    JsonBlock,
    TextBlock,
    Thought,
    Tool,
    ToolCall,
)
from tokenprism.tokenizers.tokenization import Tokenization

# The versions are back in step when this many tokens in a row agree.
_IN_STEP = 3
_OUTSET = 300


class Difference(NamedTuple):
    """Tokens `old` of the first version became tokens `new` of the second."""

    old: range
    new: range


class _Passed(NamedTuple):
    """A tool or a message, as it is passed to the model."""

    kind: str
    label: str
    text: str
    tokens: int


@dataclass(frozen=True)
class VersionDiff:
    """Both versions must have been counted by `counter`."""

    before: RequestCount
    after: RequestCount
    counter: RequestCounter

    @property
    def saving(self) -> int:
        return self.before.tokens - self.after.tokens

    @cached_property
    def shared_prefix(self) -> tuple[int, bool]:
        """The tokens before the first difference, and whether that is exact."""
        old, new = _in_reading_order(self.before), _in_reading_order(self.after)
        if [(each.kind, each.text) for each in old] == [(each.kind, each.text) for each in new]:
            return min(self.before.tokens, self.after.tokens), self.after.exact
        if self.before.exact and self.after.exact and self.after.request.has_messages:
            first, second = (self.counter.transcript(c.request) for c in (self.before, self.after))
            if first and second:
                return _common_start(first.tokens, second.tokens), True
        shared = 0
        for was, now in zip(old, new, strict=False):
            if (was.kind, was.text) != (now.kind, now.text):
                start = _common_start(*map(self.after.tokenizer.tokenize, (was.text, now.text)))
                shared += min(start, was.tokens, now.tokens) if was.kind == now.kind else 0
                break
            shared += now.tokens
        return shared, self.after.exact and not self.after.request.has_messages

    def passages(self) -> Iterator[Passage]:
        pairs = paired(
            _in_reading_order(self.before),
            _in_reading_order(self.after),
            lambda each: (each.kind, each.text),
            lambda each: each.kind,
        )
        for was, now in pairs:
            if was and now:
                if was.text != now.text:
                    yield from passages(was.text, self._edits(was.text, now.text), now.label)
            elif was:
                yield Passage(f"{was.label}: left out", (("removed", _outset(was.text)),))
            elif now:
                yield Passage(f"{now.label}: added", (("added", _outset(now.text)),))

    def _edits(self, before: str, after: str) -> Iterator[Edit]:
        old, new = map(self.after.tokenizer.tokenize, (before, after))
        for each in differences(old.id_array.tolist(), new.id_array.tolist()):
            yield Edit(*_span(old, each.old), after[slice(*_span(new, each.new))])


def differences(old: Sequence[int], new: Sequence[int]) -> Iterator[Difference]:
    """A diff in linear time; difflib is quadratic on long prompts with many small edits."""
    at_old = at_new = 0
    while at_old < len(old) or at_new < len(new):
        if at_old < len(old) and at_new < len(new) and old[at_old] == new[at_new]:
            at_old, at_new = at_old + 1, at_new + 1
            continue
        end_old, end_new = _back_in_step(old, new, at_old, at_new)
        while end_old > at_old and end_new > at_new and old[end_old - 1] == new[end_new - 1]:
            end_old, end_new = end_old - 1, end_new - 1
        yield Difference(range(at_old, end_old), range(at_new, end_new))
        at_old, at_new = end_old, end_new


def _back_in_step(
    old: Sequence[int], new: Sequence[int], at_old: int, at_new: int
) -> tuple[int, int]:
    """The nearest places from which both read the same, looking ahead in both at once."""
    seen_old: dict[tuple[int, ...], int] = {}
    seen_new: dict[tuple[int, ...], int] = {}
    for step in range(max(len(old) - at_old, len(new) - at_new)):
        run_old = tuple(old[at_old + step : at_old + step + _IN_STEP])
        run_new = tuple(new[at_new + step : at_new + step + _IN_STEP])
        seen_old.setdefault(run_old, at_old + step)
        seen_new.setdefault(run_new, at_new + step)
        if run_old and run_old in seen_new:
            return seen_old[run_old], seen_new[run_old]
        if run_new and run_new in seen_old:
            return seen_old[run_new], seen_new[run_new]
    return len(old), len(new)


def _span(tokens: Tokenization, within: range) -> tuple[int, int]:
    start = int(tokens.starts[within.start]) if within.start < len(tokens) else len(tokens.text)
    return start, int(tokens.ends[within[-1]]) if within else start


def _common_start(old: Tokenization, new: Tokenization) -> int:
    most = min(len(old), len(new))
    differing = np.flatnonzero(old.id_array[:most] != new.id_array[:most])
    return int(differing[0]) if len(differing) else most


def _in_reading_order(count: RequestCount) -> list[_Passed]:
    """Providers cache the tools first, then the system prompt, then the messages."""
    request, sizes = count.request, Counter[int | None]()
    for part in count.parts:
        sizes[part.tool] += part.tokens
    passed = [
        _Passed(f"tool {tool.name}", f"Tool {tool.name}", _tool_text(tool), sizes[at])
        for at, tool in enumerate(request.tools)
    ]
    if schema := request.response_schema:
        passed.append(_Passed("schema", "Response schema", _tool_text(schema), 0))
    sized = zip(request.messages, message_titles(request), count.message_tokens, strict=True)
    for message, title, tokens in sized:
        text = "\n".join(map(_block_text, message.blocks))
        # A plain text that has become a request is its system prompt.
        role = message.role if request.has_messages else "system"
        passed.append(_Passed(role, title, text, tokens))
    return passed


def _outset(text: str) -> str:
    """Enough of a whole tool or message to know it by."""
    words = " ".join(text[: 2 * _OUTSET].split())
    return words if len(text) <= _OUTSET else words[:_OUTSET] + "…"


def _tool_text(tool: Tool) -> str:
    shape = json.dumps({**tool.schema, **tool.extras}, indent=1, ensure_ascii=False)
    return f"{tool.description}\n{shape}"


def _block_text(block: Block) -> str:
    match block:
        case TextBlock() | JsonBlock() | Attachment() | Thought():
            return block.text
        case ToolCall():
            return f"{block.name}({block.arguments})"
        case Image():
            return f"[picture {zlib.crc32(block.data):x} {block.detail or ''}]"
    return f"[{getattr(block, 'what', None) or getattr(block, 'ids', '')}]"
