"""A data set's rows as records to save, and as text or tokens to show."""

from __future__ import annotations

import heapq
import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tokenprism.files.chats import Example, examples
from tokenprism.files.row_counters import as_request
from tokenprism.text import repair_surrogates

if TYPE_CHECKING:
    from tokenprism.files.row_batches import RowBatch
    from tokenprism.files.rows import BadRow
    from tokenprism.models import Model
    from tokenprism.tokenizers.base import Tokenizer
    from tokenprism.tokenizers.tokenization import Tokenization

_CHARACTERS_SHOWN = 100_000


@dataclass(frozen=True)
class RowLengths:
    """A counted batch without its texts, small enough to keep."""

    table: str
    lines: Sequence[int]
    by_model: Sequence[Sequence[int]]
    bad: Sequence[BadRow]

    @classmethod
    def of(cls, batch: RowBatch) -> RowLengths:
        by_model = [array("I", counts.lengths) for counts in batch.counts]
        return cls(batch.table, array("Q", batch.lines), by_model, batch.bad)

    def records(self, titles: Sequence[str]) -> Iterator[dict[str, object]]:
        """Each row's length for each model, or why it has none, in the file's order."""
        rows = heapq.merge(
            ((line, each, "") for line, *each in zip(self.lines, *self.by_model, strict=True)),
            ((row.line, [None] * len(titles), f"It {row.cause}.") for row in self.bad),
            key=lambda row: row[0],
        )
        for line, lengths, problem in rows:
            counts = dict(zip(titles, lengths, strict=True))
            yield {"file": self.table, "line": line, **counts, "problem": problem}


def over_records(
    batches: Iterable[RowBatch], counted: Iterable[RowLengths], model: int, limit: int
) -> Iterator[dict[str, object]]:
    """The rows over the limit, with their texts. `batches` are the same files, read again."""
    rows = ((one, *row) for one in batches for row in zip(one.lines, one.values, strict=True))
    for kept in counted:
        for line, tokens in zip(kept.lines, kept.by_model[model], strict=True):
            # A row that a model refused is among `rows`, but was not counted.
            batch, _, values = next(r for r in rows if (r[0].table, r[1]) == (kept.table, line))
            if tokens > limit:
                text = _as_json(values[0]) if batch.is_chat else "\n".join(values)
                yield {"file": kept.table, "line": line, "tokens": tokens, "text": text}


def _as_json(chat: Any) -> str:
    return json.dumps(chat, ensure_ascii=False, default=str)


def row_text(values: Sequence[Any], model: Model) -> str:
    """A row's texts, or its messages', with an empty line between them."""
    if values and not isinstance(values[0], str):
        request = as_request(_longest_example(values[0]).body, model)
        values = [block.text for _, block in request.texts()]
    return repair_surrogates("\n\n".join(values))


def row_tokens(values: Sequence[Any], model: Model, tokenizer: Tokenizer) -> Tokenization:
    """The start of a row. A chat has its control tokens, where those are known."""
    from tokenprism.requests import RequestCounter

    text = row_text(values, model)
    if values and not isinstance(values[0], str) and len(text) <= _CHARACTERS_SHOWN:
        body, training = _longest_example(values[0])
        counter = RequestCounter(model, tokenizer)
        if transcript := counter.transcript(as_request(body, model), training=training):
            return transcript.tokens
    return tokenizer.tokenize(text[:_CHARACTERS_SHOWN], added=model.context is not None)


def _longest_example(chat: Any) -> Example:
    return max(examples(chat), key=lambda example: len(str(example.body)))
