"""Counts every row of a data set, in memory that does not grow with it."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from tokenprism.figure import Figure
from tokenprism.files.chats import batch_body, named_model
from tokenprism.files.counting import batch_characters
from tokenprism.files.folders import SourceFile
from tokenprism.files.lengths import Lengths
from tokenprism.files.row_batches import ReadingLog, RowBatch, read_batches
from tokenprism.files.row_counters import BatchCounts, count_chats, count_texts, weakest
from tokenprism.models import Model
from tokenprism.models.prices import price_list, price_source
from tokenprism.text import plural
from tokenprism.tokenizers.loading import figure_of

if TYPE_CHECKING:
    from tokenprism.tokenizers.base import Tokenizer

_BAD_ROWS_NAMED = 100
_LONGEST_KEPT = 20
_MODELS_NAMED = 5
_BATCH_API = {"processing": "batch"}


class LongRow(NamedTuple):
    length: int
    table: str
    line: int
    values: list[Any]
    """Its texts, or its one chat."""


@dataclass
class ModelTotals:
    """A data set, as one model counts it."""

    model: Model
    total: Figure
    lengths: Lengths = field(default_factory=Lengths)
    longest: list[LongRow] = field(default_factory=list)
    batch_api_rows: int = 0

    def figure(self, tokens: int) -> Figure:
        """A row's length, as certain as the total."""
        return Figure(tokens, self.total.certainty, self.total.reasons)

    def add(self, batch: RowBatch, counts: BatchCounts) -> None:
        certainty = weakest(self.total, counts.trust)
        self.total = certainty + Figure(self.total.tokens + sum(counts.tokens))
        if batch.is_chat:
            self.batch_api_rows += sum(batch_body(row[0]) is not None for row in batch.values)
        self.lengths.rows_of.update(counts.lengths)
        places = heapq.nlargest(_LONGEST_KEPT, range(len(batch.lines)), counts.lengths.__getitem__)
        self.longest += [
            LongRow(counts.lengths[at], batch.table, batch.lines[at], batch.values[at])
            for at in places
        ]
        self.longest = heapq.nlargest(_LONGEST_KEPT, self.longest, lambda row: row.length)

    def starting_limit(self) -> int:
        """The model's own where that matters, else the power of two that most rows are within."""
        own = self.model.limits.input
        if own and (self.model.context or own < self.lengths.longest):
            return own
        return 1 << (max(self.lengths.percentile(90), 2) - 1).bit_length()

    @property
    def is_batch_file(self) -> bool:
        return 0 < self.batch_api_rows == self.lengths.rows

    @cached_property
    def at_batch_rate(self) -> bool:
        listing = self.model.priced_as
        return self.is_batch_file and price_list(listing, _BATCH_API) != price_list(listing)

    @cached_property
    def price(self) -> float | None:
        """Dollars for all of it as input, each row at the rate for a request of its size."""
        listed = price_list(self.model.priced_as, _BATCH_API if self.at_batch_rate else None)
        if listed is None or listed[1].input_mtok is None:
            return None
        from tokenprism.models.bills import total_dollars

        dollars = sum(
            rows * total_dollars(listed[1], {"input_tokens": length})
            for length, rows in self.lengths.rows_of.items()
        )
        # The shorter half of a preference pair is in the total, but in no row's length.
        return dollars * self.total.tokens / (self.lengths.cut(0) or 1)

    def written_price(self) -> str | None:
        if self.price is None:
            return None
        from tokenprism.models.bills import money

        return money(self.price, self.total.certainty)


@dataclass
class DatasetCount(ReadingLog):
    totals: list[ModelTotals]
    empty_rows: int = 0
    bad_rows: int = 0
    first_bad_rows: list[str] = field(default_factory=list)
    named_models: list[str] = field(default_factory=list)
    """The first few that the rows themselves name."""

    @classmethod
    def start(cls, models: Iterable[Model]) -> DatasetCount:
        return cls([ModelTotals(model, figure_of(model, 0)) for model in models])

    def add(self, batch: RowBatch) -> None:
        for totals, counts in zip(self.totals, batch.counts, strict=True):
            totals.add(batch, counts)
        self.empty_rows += len(batch.values) - sum(map(any, batch.values))
        if batch.is_chat:
            named = [*self.named_models, *(named_model(row[0]) for row in batch.values)]
            self.named_models = [*dict.fromkeys(filter(None, named))][:_MODELS_NAMED]
        self.bad_rows += len(batch.bad)
        self.first_bad_rows += [
            f"{batch.table}: line {row.line:,} {row.cause}."
            for row in batch.bad[: _BAD_ROWS_NAMED - len(self.first_bad_rows)]
        ]

    def price_note(self) -> str | None:
        priced = [one for one in self.totals if one.price is not None]
        if not priced:
            return None
        full = [one.model.name for one in priced if not one.at_batch_rate]
        if not priced[0].is_batch_file:
            rate = "with no batch discount"
        elif len(full) == len(priced):
            rate = "at the full rate, as no Batch API rate is listed"
        else:
            but = f", but for {', '.join(full)}, where none is listed" if full else ""
            rate = f"at the Batch API's rate{but}"
        return f"Prices are for all rows as input, {rate} ({price_source()})."


def count_dataset(
    files: Sequence[SourceFile],
    tokenizers: Sequence[tuple[Model, Tokenizer]],
    *,
    columns: Sequence[str] = (),
    encoding: str | None = None,
    added: bool = False,
    max_bytes: int | None = None,
    on_batch: Callable[[RowBatch], None] = lambda batch: None,
    progress: Callable[[int, int | None], None] = lambda done, total: None,
) -> DatasetCount:
    """Count the rows of all the files together. `progress` gets bytes.

    A model that embeds each text whole is always counted with the tokens that it adds.
    """
    found = DatasetCount.start(model for model, _ in tokenizers)
    size = batch_characters(tokenizer for _, tokenizer in tokenizers)
    for batch in read_batches(files, columns, encoding, found, max_bytes, progress, size):
        batch.counts = [
            count_chats(model, tokenizer, batch.values)
            if batch.is_chat
            else count_texts(model, tokenizer, batch.values, added or model.context is not None)
            for model, tokenizer in tokenizers
        ]
        batch.drop_refused()
        found.add(batch)
        on_batch(batch)
    if len(found.named_models) > 1:
        found.remarks.append(
            f"The rows name several models ({', '.join(x[:60] for x in found.named_models)}),"
            " but each total counts and prices all of them for one."
        )
    if empty := found.empty_rows:
        found.remarks.append(f"Counted, but empty: {empty:,} {plural(empty, 'row')}.")
    return found
