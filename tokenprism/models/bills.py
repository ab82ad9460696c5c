"""The one bill. Requests, responses and pictures are all priced here, by genai-prices."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING

from tokenprism.figure import Certainty
from tokenprism.models.prices import MILLION, dollars, exact_dollars, rate_at

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice

Amounts = Mapping[str, int]
"""What was used, by genai-prices' usage keys. Each total includes its parts."""

# By genai-prices' price key, in the order of a bill. Other keys are labelled by their own words.
_LABELS = {
    "input_mtok": "Input",
    "input_image_mtok": "Image input",
    "input_audio_mtok": "Audio input",
    "input_video_mtok": "Video input",
    "input_gpixels": "Pictures",
    "cache_read_mtok": "Cached input",
    "cache_image_read_mtok": "Cached image input",
    "cache_audio_read_mtok": "Cached audio input",
    "cache_write_mtok": "Cache write",
    "cache_write_1h_mtok": "Cache write, 1 hour",
    "output_mtok": "Output",
    "output_reasoning_mtok": "Reasoning",
    "output_image_mtok": "Image output",
    "output_audio_mtok": "Audio output",
    "output_video_mtok": "Video output",
    "web_searches_kcount": "Web searches",
    "storage_searches_kcount": "File searches",
}
# By a price key's last word: what is counted, how many of them a rate is for, and that in words.
_UNITS = {
    "mtok": ("tokens", MILLION, "a million tokens"),
    "kcount": ("uses", 1000, "a thousand"),
    "gpixels": ("pixels", 10**9, "a billion pixels"),
    "mchars": ("characters", MILLION, "a million characters"),
    "kpages": ("pages", 1000, "a thousand pages"),
    "hours": ("seconds", 3600, "an hour"),
}
# Where one of these has no rate, genai-prices silently takes a lower one, or none.
_NEED_OWN_RATE = {
    "output_tokens": "output_mtok",
    "cache_write_1h_tokens": "cache_write_1h_mtok",
    "output_image_tokens": "output_image_mtok",
    "output_audio_tokens": "output_audio_mtok",
    "output_video_tokens": "output_video_mtok",
    "input_pixels": "input_gpixels",
    "web_searches": "web_searches_kcount",
    "storage_searches": "storage_searches_kcount",
}


@dataclass(frozen=True)
class BillLine:
    """No two lines of a bill overlap."""

    label: str
    quantity: int
    rate: float | None
    priced_by: str = "mtok"

    @property
    def unit(self) -> str:
        return _UNITS[self.priced_by][0]

    @property
    def tokens(self) -> int:
        return self.quantity if self.unit == "tokens" else 0

    @property
    def dollars(self) -> float | None:
        return None if self.rate is None else self.quantity * self.rate / _UNITS[self.priced_by][1]

    @property
    def written_rate(self) -> str:
        """Such as "$0.125 a million tokens"."""
        if self.rate is None:
            return "unknown"
        return f"{exact_dollars(self.rate)} {_UNITS[self.priced_by][2]}"


@dataclass(frozen=True)
class Bill:
    lines: tuple[BillLine, ...]
    per_call: float | None
    """None where no price is known: an unknown price is not zero."""
    certainty: Certainty = Certainty.EXACT
    notes: tuple[str, ...] = ()
    calls_per_month: int | None = None

    def __str__(self) -> str:
        return money(self.per_call, self.certainty)

    def __add__(self, other: Bill) -> Bill:
        known = [bill.per_call for bill in (self, other) if bill.per_call is not None]
        partly = Certainty.AT_LEAST if len(known) == 1 else Certainty.EXACT
        return Bill(
            self.lines + other.lines,
            sum(known) if known else None,
            max(self.certainty, other.certainty, partly),
            tuple(dict.fromkeys(self.notes + other.notes)),
        )

    @property
    def at_least(self) -> bool:
        return self.certainty is Certainty.AT_LEAST

    @property
    def per_month(self) -> float | None:
        if self.per_call is None or self.calls_per_month is None:
            return None
        return self.per_call * self.calls_per_month

    def noting(self, *notes: str, certainty: Certainty = Certainty.EXACT) -> Bill:
        """With these notes, and no more certain than `certainty`."""
        notes = tuple(dict.fromkeys(self.notes + notes))
        return replace(self, notes=notes, certainty=max(self.certainty, certainty))


def money(amount: float | None, certainty: Certainty = Certainty.EXACT) -> str:
    """
    >>> money(0.125, Certainty.AT_LEAST), money(None)
    ('≥ $0.125', 'unknown')
    """
    return "unknown" if amount is None else certainty.mark(dollars(amount))


def total_dollars(rates: ModelPrice, amounts: Amounts) -> float:
    """Raises ValueError where parts exceed their total."""
    from genai_prices import Usage

    return float(rates.calc_price(Usage(**amounts))["total_price"])


def make_bill(rates: ModelPrice | None, amounts: Amounts) -> Bill:
    """Price what was used. Whatever has no rate makes the bill "at least"."""
    from genai_prices.types import ModelPrice

    listed = {key: rate for key, rate in vars(rates or ModelPrice()).items() if rate is not None}
    is_priced = rates is not None and "input_mtok" in listed
    # Input and output always get a line, at an unknown rate if need be.
    keys = list(dict.fromkeys(["input_mtok", "output_mtok", *listed]))
    input_tokens = amounts.get("input_tokens", 0)
    lines = [
        BillLine(
            _label(key),
            quantity,
            rate_at(listed[key], input_tokens) if key in listed else None,
            key.rpartition("_")[2],
        )
        for key, quantity in _quantities(keys, amounts)
    ]
    if "output_reasoning_mtok" not in listed:
        lines = [*_with_reasoning_apart(lines, amounts.get("output_reasoning_tokens", 0))]
    lines = [line for line in lines if line.quantity]
    if rates is None or not is_priced:
        return Bill(tuple(lines), None)
    unpriced = tuple(
        f"No rate is listed for {_label(key).lower()} ({amounts[used]:,})."
        for used, key in _NEED_OWN_RATE.items()
        if amounts.get(used) and key not in listed
    )
    certainty = Certainty.AT_LEAST if unpriced else Certainty.EXACT
    bill = Bill(tuple(lines), total_dollars(rates, amounts), certainty, unpriced)
    if amounts.get("cache_read_tokens") and "cache_read_mtok" not in listed:
        note = "No rate is listed for cached input, so it is priced as other input."
        return bill.noting(note, certainty=Certainty.ESTIMATE)
    return bill


def _quantities(keys: list[str], amounts: Amounts) -> Iterator[tuple[str, int]]:
    """What each rate applies to. genai-prices gives totals only, so each is tried alone at $1."""
    from genai_prices.types import ModelPrice

    order = [*_LABELS, *keys]
    for key in sorted(keys, key=order.index):
        one_each = Decimal(_UNITS[key.rpartition("_")[2]][1])
        probe = ModelPrice(**dict.fromkeys(keys, Decimal(0)) | {key: one_each})
        yield key, round(total_dollars(probe, amounts))


def _with_reasoning_apart(lines: list[BillLine], reasoning: int) -> Iterator[BillLine]:
    for line in lines:
        if line.label == "Output":
            thought = min(reasoning, line.quantity)
            yield replace(line, quantity=line.quantity - thought)
            yield replace(line, label="Reasoning", quantity=thought)
        else:
            yield line


def _label(key: str) -> str:
    return _LABELS.get(key) or key.rpartition("_")[0].replace("_", " ").capitalize()
