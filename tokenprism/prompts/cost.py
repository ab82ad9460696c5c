"""What a request costs, and which model would be cheapest for it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tokenprism.errors import TokenprismError
from tokenprism.models import MODELS, Model
from tokenprism.models.bills import Bill, make_bill, total_dollars
from tokenprism.models.prices import price_list, with_rates
from tokenprism.prompts.fit import Fit, Reply, check_fit
from tokenprism.requests.parts import RequestCount
from tokenprism.requests.request import Api, Request

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice

CURRENT_MODELS = tuple(model for model in MODELS.values() if model.current and model.kind == "chat")


@dataclass(frozen=True)
class Rates:
    """US dollars per million tokens; None where not known."""

    input: float | None = None
    cached_input: float | None = None
    output: float | None = None

    def __post_init__(self) -> None:
        for rate in (self.input, self.cached_input, self.output):
            if rate is not None and not 0 <= rate < math.inf:
                raise TokenprismError(f"A rate must be a number from 0 up, not {rate}.")

    @classmethod
    def listed(cls, model: Model, input_tokens: int = 0) -> Rates:
        prices = model.price_at(input_tokens)
        return cls(prices.input, prices.cached_input, prices.output) if prices else cls()


@dataclass(frozen=True)
class Workload:
    """How the request is used. What is None comes from the request, but for the monthly calls."""

    reply: Reply | None = None
    calls_per_month: int | None = None
    cached_percent: float = 0
    choices: int | None = None
    best_of: int | None = None


@dataclass(frozen=True)
class Offer:
    model: Model
    count: RequestCount
    bill: Bill
    fit: Fit


@dataclass(frozen=True)
class Ranking:
    offers: tuple[Offer, ...]
    """Cheapest first; then those that do not fit, lower bounds, and unknown prices."""
    errors: tuple[tuple[Model, TokenprismError], ...]


def takes_choices(request: Request) -> bool:
    return request.api in (Api.CHAT, Api.COMPLETIONS, Api.GEMINI)


def takes_best_of(request: Request) -> bool:
    return request.api is Api.COMPLETIONS


def cost_of(
    model: Model, tokens: int, output: int = 0, cached: int = 0, rates: Rates | None = None
) -> float | None:
    """Dollars for one call, with no lines: quick enough for every key. None is unknown.

    >>> from tokenprism.models import find_model
    >>> cost_of(find_model("gpt-4o"), 1_000_000, output=1000)
    2.51
    """
    listed = _price_list(model, rates)
    if listed.input_mtok is None or (output and listed.output_mtok is None):
        return None
    amounts = {"input_tokens": tokens, "cache_read_tokens": cached, "output_tokens": output}
    return total_dollars(listed, amounts)


def price(
    count: RequestCount, workload: Workload | None = None, rates: Rates | None = None
) -> Bill:
    """Price one call at the listed rates, or at `rates` where those are given."""
    request, model = count.request, count.resolved
    workload = workload or Workload()
    reply = workload.reply or Reply.for_request(request, model)
    listed = _price_list(model, rates)
    answers = workload.choices or request.choices
    if takes_best_of(request):
        answers = max(answers, workload.best_of or request.best_of)  # all are billed, sent or not
    calls = 1 if takes_choices(request) and model.maker != "Anthropic" else answers
    answers = answers * request.prompts // calls
    repeated = round(count.tokens * workload.cached_percent / 100)
    cached = model.cacheable(repeated) if listed.cache_read_mtok is not None else 0
    if rates and rates.cached_input is not None and model.limits.shortest_cached is None:
        cached = repeated  # whoever gives a cached rate knows that there is a cache
    amounts = {
        "input_tokens": count.tokens,
        "cache_read_tokens": cached,
        "output_tokens": reply.tokens * answers,
        "output_reasoning_tokens": reply.reasoning * answers,
    }
    bill = make_bill(listed, amounts).noting(certainty=count.figure.certainty)
    if calls > 1:
        lines = tuple(replace(line, quantity=line.quantity * calls) for line in bill.lines)
        bill = replace(bill, lines=lines, per_call=bill.per_call and bill.per_call * calls)
        bill = bill.noting(f"A call gives one answer here, so {calls} answers take {calls} calls.")
    if repeated and not cached:
        bill = bill.noting(_why_uncached(model))
    return replace(bill, calls_per_month=workload.calls_per_month)


def rank(
    count_for: Callable[[Model], RequestCount],
    models: Iterable[Model] = CURRENT_MODELS,
    workload: Workload | None = None,
    own_rates: dict[Model, Rates] | None = None,
) -> Ranking:
    """Price one request for each model, as `count_for` counts it with that model's tokenizer."""
    workload = workload or Workload()
    offers, errors = [], []
    for model in dict.fromkeys(models):
        try:
            count = count_for(model)
        except TokenprismError as error:
            errors.append((model, error))
            continue
        bill = price(count, workload, (own_rates or {}).get(model))
        offers.append(Offer(model, count, bill, check_fit(count, workload.reply)))
    return Ranking(tuple(sorted(offers, key=_place)), tuple(errors))


def _place(offer: Offer) -> tuple[bool, int, bool, float]:
    bill = offer.bill
    left_out = len(offer.count.uncounted) or bill.at_least
    return bill.per_call is None, left_out, offer.fit.fits is False, bill.per_call or 0


def _price_list(model: Model, own: Rates | None) -> ModelPrice:
    _, listed = price_list(model.priced_as) or ("", None)
    own = own or Rates()
    rates = with_rates(listed, {"input_mtok": own.input, "output_mtok": own.output})
    # genai-prices refuses a rate for a part, such as cached input, without one for the whole.
    has_whole = rates.input_mtok is not None
    return with_rates(rates, {"cache_read_mtok": own.cached_input if has_whole else None})


def _why_uncached(model: Model) -> str:
    shortest = model.limits.shortest_cached
    if shortest is None:
        return "Nothing is priced as cached: it is not known what this model caches."
    return f"Nothing is priced as cached: that takes a listed rate and {shortest:,} tokens or more."
