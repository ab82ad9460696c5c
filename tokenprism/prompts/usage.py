"""Explain and price the `usage` of a response.

genai-prices reads and prices it. It passes over what it does not know without a word, so each such
field is looked for here, and makes the bill "at least".
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from math import isclose
from operator import add
from typing import TYPE_CHECKING, Any

from tokenprism.errors import TokenprismError, UnknownNameError
from tokenprism.figure import Certainty
from tokenprism.models import Model, find_model
from tokenprism.models.bills import Bill, make_bill
from tokenprism.models.finding import billed_as
from tokenprism.models.prices import ListPrice, OwnPrice, dollars, price_list
from tokenprism.models.responses import MAX_AMOUNT, ModelResponse, numbers, read_response
from tokenprism.models.usage_shapes import (
    ANTHROPIC,
    IMAGES,
    VOYAGE,
    UsageShape,
    meaning,
    stated_cost,
    usage_key,
)

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice

_NOT_PRICED = "Not priced here."
_STANDARD = ("", "default", "standard", "auto", "on_demand", "global", "not_available")
_SETTINGS = ("service_tier", "serviceTier", "trafficType", "speed", "inference_geo")
_DISCOUNTED = ("batch", "flex", "offpeak", "provisioned_throughput")
_COUNTS = ("tokens", "count", "requests", "pixels")
_PRICED_TOOLS = {"web_search_call": "web_searches", "file_search_call": "storage_searches"}
_UNPRICED_TOOLS = ("code_interpreter_call", "image_generation_call")


@dataclass(frozen=True)
class UsageField:
    name: str
    value: int | float
    meaning: str


@dataclass(frozen=True)
class ExplainedUsage:
    api: str
    model: str
    """Empty where the usage names none and none was given: ask for it."""
    fields: tuple[UsageField, ...]
    bill: Bill


def explain_usage(response: Any, model: str | Model | None = None) -> ExplainedUsage:
    """Read a response, its usage alone, or JSON text of either. `model` serves if it names none.

    >>> print(explain_usage('"usage": {"input_tokens": 2000, "output_tokens": 0},', "gpt-4o").bill)
    $0.005
    """
    found = read_response(response)
    name = found.model or (model.name if isinstance(model, Model) else model or "").strip()
    fields = tuple(_fields(found))
    try:
        bill = reduce(add, _bills(found, name))
    except ValueError as error:
        raise TokenprismError(f"This usage does not add up. {error}.") from None
    if not name:
        bill = bill.noting("This usage does not name its model. Which model is it from?")
    elif bill.per_call is None:
        bill = bill.noting(f"No price is listed for {name[:100]}.")
    if left_out := [*_left_out(found, fields)]:
        bill = bill.noting(*left_out, certainty=Certainty.AT_LEAST)
    bill = _checked_against_cost(_checked_against_total(bill, found), fields)
    return ExplainedUsage(found.shape.api, name, fields, bill)


def _fields(found: ModelResponse) -> Iterator[UsageField]:
    for path, value in numbers(found.usage):
        means = meaning(found.shape, path.rpartition(".")[2])
        is_count = usage_key(path) or path.lower().endswith(_COUNTS)
        if is_count and not (type(value) is int and 0 <= value <= MAX_AMOUNT):
            raise TokenprismError(f"{path[:100]} should be a whole number, from 0 up.")
        yield UsageField(path, value, means or _NOT_PRICED)


def _bills(found: ModelResponse, name: str) -> Iterator[Bill]:
    """Anthropic's top-level counts leave out compaction and advisors; its iterations have all."""
    amounts = _amounts(found.shape, found.usage)
    for tool, key in _PRICED_TOOLS.items():
        amounts[key] = amounts.get(key, 0) + found.tool_calls.get(tool, 0)
    iterations = found.usage.get("iterations") if found.shape is ANTHROPIC else None
    if not iterations or not isinstance(iterations, list):
        yield _bill(amounts, name, found)
        return
    for place, iteration in enumerate(iterations, 1):
        if not isinstance(iteration, Mapping):
            raise TokenprismError(f"Iteration {place} of this usage should be an object.")
        bill = _bill(_amounts(ANTHROPIC, iteration), str(iteration.get("model", name)), found)
        kind = f" ({place}. {str(iteration.get('type', 'message'))[:40]})" * (len(iterations) > 1)
        yield replace(bill, lines=tuple(replace(x, label=x.label + kind) for x in bill.lines))
    if all(iteration.get("type") == "compaction" for iteration in iterations):
        yield _bill(amounts, name, found)
    elif searches := amounts["web_searches"]:
        yield _bill({"web_searches": searches}, name, found)


def _amounts(shape: UsageShape, usage: Mapping[str, Any]) -> dict[str, int]:
    from genai_prices import extract_usage

    if shape is VOYAGE:
        pixels = sum(value for path, value in numbers(usage) if path.endswith("_pixels"))
        return {"input_tokens": usage["text_tokens"], "input_pixels": pixels}
    whole = {**dict.fromkeys(shape.required, 0), **usage}
    body = {"model": None, "usage": whole, "usageMetadata": whole, "response": {"usage": whole}}
    read = extract_usage(body, provider_id=shape.provider, api_flavor=shape.flavor).usage
    amounts: dict[str, int] = dict(vars(read))
    for path, value in numbers(usage):
        if value and (key := usage_key(path)) and not amounts.get(key):
            amounts[key] = value
    if shape is IMAGES and "output_tokens_details" not in usage:  # then all output is the picture
        amounts["output_image_tokens"] = amounts["output_tokens"]
    for part, total in (("cache_read", "input"), ("output_reasoning", "output")):
        if (excess := amounts.get(f"{part}_tokens", 0) - amounts.get(f"{total}_tokens", 0)) > 0:
            raise ValueError(f"A part of the {total} exceeds its total by {excess:,}")
    return amounts


def _bill(amounts: dict[str, int], name: str, found: ModelResponse) -> Bill:
    listing = _listing(name, found.shape)
    context, unlisted = _variant(listing, found.settings)
    seller, rates = price_list(listing, context) or ("", None)
    if rates is None:
        return make_bill(None, amounts)
    overlaps = _unreported_overlaps(amounts, rates)
    bill = make_bill(rates, amounts | overlaps)
    if any(overlaps.values()):
        note = "It does not say how much cached input is audio or pictures: the most is taken."
        bill = bill.noting(note, certainty=Certainty.AT_LEAST)
    # Google has one rate for all input unless it lists another. The others charge more for sound.
    if amounts.get("input_audio_tokens") and rates.input_audio_mtok is None and seller != "Google":
        note = f"No rate is listed for audio input ({amounts['input_audio_tokens']:,})."
        bill = bill.noting(note, certainty=Certainty.AT_LEAST)
    for setting, value in unlisted.items():
        certainty = Certainty.ESTIMATE if value in _DISCOUNTED else Certainty.AT_LEAST
        note = f"No rates are listed for {setting} “{value}”, so that is not in the price."
        bill = bill.noting(note, certainty=certainty)
    return bill.noting(*(f"Priced for {setting} “{value}”." for setting, value in context.items()))


def _listing(name: str, shape: UsageShape) -> ListPrice | OwnPrice | None:
    if not name or len(name) > 300:
        return None
    listings: list[ListPrice | OwnPrice | None] = []
    with contextlib.suppress(UnknownNameError):
        listings += billed_as(name, find_model(name))
    if not any(listings):
        # The price list knows many models that have no row here, as they cannot be counted.
        host = "openrouter" if "/" in name else shape.provider
        listings = [ListPrice(None, name), ListPrice(host, name)]
    return next((listing for listing in listings if price_list(listing)), None)


def _variant(
    listing: ListPrice | OwnPrice | None, settings: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """The settings that the price list has rates for, and those that it would ignore."""
    listed, unlisted = {}, {}
    for setting in _SETTINGS:
        value = settings.get(setting, "").removeprefix("on_demand_")
        if value in _STANDARD or value.endswith("unspecified"):
            continue
        key = "processing" if value == "batch" else "service_tier"
        key = setting if setting in ("speed", "inference_geo") else key
        if price_list(listing, {key: value}) == price_list(listing):
            unlisted[setting] = value
        else:
            listed[key] = value
    return listed, unlisted


def _unreported_overlaps(amounts: Mapping[str, int], rates: ModelPrice) -> dict[str, int]:
    overlaps, cached = {}, amounts.get("cache_read_tokens", 0)
    kinds = {kind: f"cache_{kind}_read_tokens" for kind in ("audio", "image", "video", "text")}
    cached -= sum(amounts.get(key, 0) for key in kinds.values())
    for kind, key in kinds.items():
        if key not in amounts and getattr(rates, f"cache_{kind}_read_mtok") is not None:
            overlaps[key] = max(0, min(cached, amounts.get(f"input_{kind}_tokens", 0)))
            cached -= overlaps[key]
    return overlaps


def _left_out(found: ModelResponse, fields: tuple[UsageField, ...]) -> Iterator[str]:
    for field in fields:
        if field.value and field.meaning == _NOT_PRICED:
            yield f"{field.name[:100]} ({field.value:,}) has no listed price of its own."
    for tool in _UNPRICED_TOOLS:
        if calls := found.tool_calls.get(tool):
            yield f"{tool} ({calls:,}) is billed apart, and is not in this price."
    if found.is_first_event:
        yield "This is the first event of a stream. The output is counted in its last."
    if found.shape.required[0] not in found.usage:
        yield "This has no input count. In a stream, that is in the first event."


def _checked_against_cost(bill: Bill, fields: tuple[UsageField, ...]) -> Bill:
    """A host may charge for what its usage does not count, or at rates of its own."""
    stated = stated_cost({field.name: field.value for field in fields})
    if stated is None or (
        bill.per_call is not None and isclose(stated, bill.per_call, rel_tol=0.01)
    ):
        return bill
    note = f"The host says that it charged {dollars(stated)}."
    is_more = stated > (bill.per_call or 0)
    return bill.noting(note, certainty=Certainty.AT_LEAST if is_more else Certainty.ESTIMATE)


def _checked_against_total(bill: Bill, found: ModelResponse) -> Bill:
    keys = ("total_tokens", "totalTokenCount", "totalTokens")
    total = next((found.usage[key] for key in keys if key in found.usage), None)
    parts = sum(line.tokens for line in bill.lines)
    has_other_total = "iterations" in found.usage or found.shape is VOYAGE
    if not isinstance(total, int) or total == parts or has_other_total:
        return bill
    if total < parts:
        note = f"The total of {total:,} is less than its parts, which come to {parts:,}."
        return bill.noting(note, certainty=Certainty.ESTIMATE)
    note = f"The total exceeds its parts by {total - parts:,} tokens, which are not priced."
    return bill.noting(note, certainty=Certainty.AT_LEAST)
