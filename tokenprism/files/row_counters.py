"""Counts a batch of a data set's rows for one model, as texts or as chats."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from tokenprism.errors import TokenprismError
from tokenprism.figure import Figure
from tokenprism.files.chats import examples
from tokenprism.files.counting import count_each
from tokenprism.tokenizers.loading import figure_of

if TYPE_CHECKING:
    from tokenprism.models import Model
    from tokenprism.requests.request import Request
    from tokenprism.tokenizers.base import Tokenizer

_REASONS_KEPT = 5


@dataclass
class BatchCounts:
    """A list item for each row."""

    tokens: list[int]
    lengths: list[int]
    """What a limit applies to: the longer of a preference pair, else the row's tokens."""
    trust: Figure
    """A figure of no tokens, which says how far these can be trusted."""
    refused: dict[int, str] = field(default_factory=dict)
    """The cause, by the row's place in the batch."""


def count_texts(
    model: Model, tokenizer: Tokenizer, rows: Sequence[list[str]], added: bool
) -> BatchCounts:
    """A row's texts are counted apart and summed. What the model adds is added once."""
    found: Any = count_each(tokenizer, list(chain.from_iterable(rows)), special=False, added=False)
    refused = {}
    if {*map(len, rows)} != {1} or {*map(type, found)} != {int}:
        each, found = iter(found), []
        for place, texts in enumerate(rows):
            counts = list(islice(each, len(texts)))
            if errors := [one for one in counts if isinstance(one, TokenprismError)]:
                refused[place] = f"cannot be counted: {errors[0]}"
            found.append(0 if errors else sum(counts))
    if extra := tokenizer.added_count(added):
        found = [tokens + extra for tokens in found]
    return BatchCounts(found, found, figure_of(model, 0), refused)


def count_chats(model: Model, tokenizer: Tokenizer, rows: Sequence[list[Any]]) -> BatchCounts:
    from tokenprism.requests import RequestCounter

    counts = BatchCounts([0] * len(rows), [0] * len(rows), figure_of(model, 0))
    requests = []
    for place, row in enumerate(rows):
        try:
            for body, training in examples(row[0] if row else None):
                requests.append((place, as_request(body, model), training))
        except TokenprismError as error:
            counts.refused[place] = _cause(error)

    counter = RequestCounter(model, tokenizer)  # A new one, so that its cache does not grow.
    counter.prepare([request for _, request, _ in requests])
    for place, request, training in requests:
        try:
            count = counter.count(request, sections=False, training=training)
        except TokenprismError as error:
            counts.refused[place] = _cause(error)
            continue
        # The model reads each input of an embeddings request on its own.
        longest = max(part.tokens for part in count.parts) if request.prompts > 1 else count.tokens
        counts.tokens[place] += count.tokens
        counts.lengths[place] = max(counts.lengths[place], longest)
        counts.trust = weakest(counts.trust, count.figure)
    return counts


def as_request(body: Any, model: Model) -> Request:
    from tokenprism.requests import read_request, text_request

    return text_request(body, model.name) if isinstance(body, str) else read_request(body, model)


def weakest(first: Figure, second: Figure) -> Figure:
    """No tokens, the lesser certainty, and the first few reasons: each row may bring its own."""
    both = first + second
    reasons = (second + first).reasons if second.certainty > first.certainty else both.reasons
    return Figure(0, both.certainty, reasons[:_REASONS_KEPT])


def _cause(error: TokenprismError) -> str:
    cause = str(error).removesuffix(".")
    return cause if cause.startswith(("has no ", "is not ")) else f"cannot be counted: {cause}"
