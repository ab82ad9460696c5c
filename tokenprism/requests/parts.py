"""A request's count, and the parts that add up to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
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


@dataclass(frozen=True)
class Part:
    """`text` is what was tokenized, if anything; `note` says how the rest was counted."""

    kind: Kind
    label: str
    tokens: int
    text: str = field(default="", repr=False)
    note: str = ""


@dataclass(frozen=True)
class RequestCount:
    request: Request = field(repr=False)
    tokenizer: Tokenizer = field(repr=False)
    parts: tuple[Part, ...]
    estimated_because: tuple[str, ...] = ()
    uncounted: tuple[Uncounted, ...] = ()
    notes: tuple[str, ...] = ()
    by_proxy: bool = False  # the model's own tokenizer is not published
    rendered: str | None = field(default=None, repr=False)  # by an open model's chat template

    @property
    def model(self) -> str:
        return self.request.model

    @cached_property
    def tokens(self) -> int:
        return sum(part.tokens for part in self.parts)

    @cached_property
    def longest_prompt(self) -> int:
        """What has to fit the window: the total, or the longest prompt of a batch."""
        if self.request.prompts < 2:
            return self.tokens
        return max(self.tokenizer.count_many([each.text for each in self.request.messages]))

    @property
    def at_least(self) -> bool:
        return bool(self.uncounted)

    @property
    def exact(self) -> bool:
        return not self.estimated_because and not self.uncounted

    @property
    def total(self) -> str:
        """The total in words, such as "at least 1,204"."""
        return f"{'at least ' if self.at_least else ''}{self.tokens:,}"

    @property
    def accuracy(self) -> str:
        return "exact" if self.exact else "estimate"

    @property
    def reason(self) -> str:
        """Why the total is exact, or why it is not."""
        if not self.exact:
            missing = ["Some parts cannot be counted here."] if self.uncounted else []
            return " ".join([*self.estimated_because, *missing])
        if self.rendered is not None:
            return "Counted after the model's own chat template, with its own tokenizer."
        return f"The text alone in {self.tokenizer.name}, with no message framing."

    def share(self, part: Part) -> float:
        return part.tokens / (self.tokens or 1)

    def tokens_by_kind(self, without: Iterable[int] = ()) -> dict[Kind, int]:
        """Largest first, leaving out the parts at the places given."""
        tokens: Counter[Kind] = Counter()
        skipped = set(without)
        for at, part in enumerate(self.parts):
            if at not in skipped:
                tokens[part.kind] += part.tokens
        return dict(tokens.most_common())

    def record(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "tokenizer": self.tokenizer.name,
            "api": str(self.request.api),
            "tokens": self.tokens,
            "exact": self.exact,
            "at_least": self.at_least,
            "reason": self.reason,
            "uncounted": "; ".join(map(str, self.uncounted)),
        }

    def part_records(self) -> list[dict[str, Any]]:
        return [
            {"model": self.model, "part": part.label, "kind": str(part.kind), "tokens": part.tokens}
            for part in self.parts
        ]
