"""Compare two versions of a prompt, token by token."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tokenprism.prompts.changes import Edit, Passage, passages
from tokenprism.prompts.models import cacheable
from tokenprism.requests import tool_text
from tokenprism.requests.parts import RequestCount
from tokenprism.requests.request import Block, Document, Image, Text, ToolCall
from tokenprism.tokenizers.tokenization import Tokenization

# The versions are back in step when this many tokens in a row agree.
_IN_STEP = 3


@dataclass(frozen=True)
class Difference:
    """Tokens `old` of the first version became tokens `new` of the second."""

    old: range
    new: range


@dataclass(frozen=True)
class Comparison:
    before: RequestCount
    after: RequestCount
    old: Tokenization
    new: Tokenization
    differences: tuple[Difference, ...]

    @property
    def saving(self) -> int:
        return self.before.tokens - self.after.tokens

    @property
    def saved_share(self) -> float:
        return self.saving / (self.before.tokens or 1)

    @property
    def removed(self) -> int:
        return sum(len(each.old) for each in self.differences)

    @property
    def added(self) -> int:
        return sum(len(each.new) for each in self.differences)

    @property
    def shared_prefix(self) -> int:
        """Tokens before the first difference. In a request, pixels and framing are left out."""
        shared = self.differences[0].old.start if self.differences else self.after.tokens
        return min(shared, self.before.tokens, self.after.tokens)

    @property
    def cacheable(self) -> int:
        return cacheable(self.after.model, self.shared_prefix)

    def passages(self) -> Iterator[Passage]:
        return passages(self.old.text, map(self._edit, self.differences))

    def _edit(self, difference: Difference) -> Edit:
        start, end = _span(self.new, difference.new)
        return Edit(*_span(self.old, difference.old), self.new.text[start:end])


def compare(before: RequestCount, after: RequestCount) -> Comparison:
    """Both must have been counted for the same model."""
    old, new = (
        count.tokenizer.tokenize(_as_read(count), special=count.rendered is not None)
        for count in (before, after)
    )
    return Comparison(before, after, old, new, tuple(differences(old.ids, new.ids)))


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
    start = int(tokens.starts[within.start]) if within.start < len(tokens.ids) else len(tokens.text)
    return start, int(tokens.ends[within[-1]]) if within else start


def _as_read(count: RequestCount) -> str:
    """The request in the order in which a model reads it, and so a cache."""
    request = count.request
    if count.rendered is not None:
        return count.rendered
    if not request.has_messages:
        return "\n".join(message.text for message in request.messages)
    pieces = [tool_text.declaration(tool) for tool in request.tools]
    if request.response_schema:
        pieces.append(tool_text.response_format(request.response_schema) + "\n")
    for message in request.messages:
        pieces.append(f"{message.role} {message.name}".strip() + ":\n")
        pieces += [_block_as_read(block) + "\n" for block in message.blocks]
    return "".join(pieces)


def _block_as_read(block: Block) -> str:
    match block:
        case Text() | Document():
            return block.text
        case ToolCall():
            return f"{block.name}({block.arguments})"
        case Image():
            return f"[image {zlib.crc32(block.data):x} {block.detail or ''}]"
        case _:
            return f"[{block.what}]"
