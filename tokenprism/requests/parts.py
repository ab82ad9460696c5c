"""A request's count, and the parts that add up to it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from tokenprism.figure import Figure

if TYPE_CHECKING:
    from tokenprism.models import Model
    from tokenprism.requests.json_fields import Path
    from tokenprism.requests.request import Request, Uncounted
    from tokenprism.tokenizers.base import Tokenizer


class Kind(StrEnum):
    MESSAGE = "message"
    SECTION = "section"
    TOOL = "tool"
    SCHEMA = "schema"
    IMAGE = "image"
    FILE = "file"
    FRAMING = "framing"


@dataclass(frozen=True, slots=True)
class Part:
    """`text` is what was tokenized, if anything; `note` says how the rest was counted."""

    kind: Kind
    label: str
    tokens: int
    text: str = field(default="", repr=False)
    note: str = ""
    path: Path = ()
    message: int | None = None
    tool: int | None = None
    title: str = ""
    span: tuple[int, int] | None = None
    """A section's place in the text at `path`."""
    described: int = 0
    """Of a tool's tokens, those of its description."""


class CountedMessage(NamedTuple):
    parts: tuple[Part, ...]
    framing: int
    tokens: int
    remarks: tuple[Uncounted | str, ...]
    """What could not be counted, and why something is an estimate."""


@dataclass(frozen=True)
class RequestCount:
    request: Request = field(repr=False)
    resolved: Model = field(repr=False)
    tokenizer: Tokenizer = field(repr=False)
    figure: Figure
    parts: tuple[Part, ...]
    uncounted: tuple[Uncounted, ...] = ()
    notes: tuple[str, ...] = ()
    rendered: str | None = field(default=None, repr=False)  # by an open model's chat template
    messages: tuple[CountedMessage, ...] = field(default=(), repr=False)
    sections: bool = field(default=True, repr=False)
    training: bool = field(default=False, repr=False)

    @property
    def model(self) -> str:
        return self.request.model

    @property
    def tokens(self) -> int:
        return self.figure.tokens

    @property
    def message_tokens(self) -> list[int]:
        """Each message's, with the framing that is its own."""
        return [message.tokens for message in self.messages]

    @property
    def longest_prompt(self) -> int:
        """What has to fit the window: the total, or the longest prompt of a batch."""
        return self.tokens if self.request.prompts < 2 else max(self.message_tokens)

    @property
    def at_least(self) -> bool:
        return self.figure.at_least

    @property
    def exact(self) -> bool:
        return self.figure.exact

    @property
    def reason(self) -> str:
        """Why the total is exact, or why it is not."""
        if not self.exact:
            return " ".join(self.figure.reasons)
        if self.rendered is not None:
            return "Counted after the model's own chat template, with its own tokenizer."
        if self.request.has_messages:
            return "Counted in its maker's published format, with its own tokenizer."
        return f"The text alone in {self.tokenizer.name}, with no message framing."

    def tokens_by_kind(self) -> dict[Kind, int]:
        """Largest first."""
        tokens: Counter[Kind] = Counter()
        for part in self.parts:
            tokens[part.kind] += part.tokens
        return dict(tokens.most_common())
