"""What a request costs, and which model would be cheapest for it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tokenprism.errors import TokenprismError
from tokenprism.models.prices import dollars, find_prices
from tokenprism.prompts.fit import Fit, Reply, check_fit
from tokenprism.prompts.models import cacheable, is_claude
from tokenprism.requests.counting import Load, Meter, load_by_name
from tokenprism.requests.parts import RequestCount
from tokenprism.requests.request import Api, Request

CURRENT_MODELS = (
    "gpt-6.3-astra",
    "gpt-6.2-sol",
    "gpt-6-luna",
    "gpt-5.6-sol",
    "gpt-5.6-terra",
    "gpt-5.6-luna",
    "gpt-5.4-mini",
    "claude-opus-5-6",
    "claude-sonnet-5-6",
    "claude-haiku-5-5",
    "gemini-3.8-flash",
    "mistral-nemo",
)


@dataclass(frozen=True)
class Rates:
    """US dollars per million tokens; None where not known."""

    input: float | None = None
    cached_input: float | None = None
    output: float | None = None

    @classmethod
    def listed(cls, model: str, input_tokens: int) -> Rates:
        prices = find_prices(model, input_tokens)
        return cls(prices.input, prices.cached_input, prices.output) if prices else cls()

    def overridden_by(self, own: Rates) -> Rates:
        return replace(self, **{key: rate for key, rate in vars(own).items() if rate is not None})


@dataclass(frozen=True)
class Workload:
    """How the request is used. `choices` and `best_of` default to the request's own."""

    reply: Reply
    calls_per_month: int = 10_000
    cached_percent: float = 0
    choices: int | None = None
    best_of: int | None = None


@dataclass(frozen=True)
class Line:
    """One line of a bill."""

    label: str
    tokens: int
    rate: float | None

    @property
    def dollars(self) -> float | None:
        if not self.tokens:
            return 0
        return None if self.rate is None else self.tokens * self.rate / 1e6


@dataclass(frozen=True)
class Bill:
    lines: tuple[Line, ...]
    calls_per_month: int = 1
    notes: tuple[str, ...] = ()

    @property
    def per_call(self) -> float | None:
        """None if any line has tokens but no rate: an unknown price is not zero."""
        amounts = [amount for line in self.lines if (amount := line.dollars) is not None]
        return sum(amounts) if len(amounts) == len(self.lines) else None

    @property
    def per_month(self) -> float | None:
        return None if self.per_call is None else self.per_call * self.calls_per_month


@dataclass(frozen=True)
class Offer:
    count: RequestCount
    rates: Rates
    bill: Bill
    fit: Fit


@dataclass(frozen=True)
class Ranking:
    """Cheapest first; then incomplete counts, then unknown prices. Proxies are kept apart."""

    own_tokenizer: tuple[Offer, ...]
    by_proxy: tuple[Offer, ...]
    errors: tuple[TokenprismError, ...]


def money(amount: float | None, at_least: bool = False) -> str:
    return "unknown" if amount is None else f"{'≥ ' if at_least else ''}{dollars(amount)}"


def takes_choices(request: Request) -> bool:
    return request.api in (Api.CHAT, Api.COMPLETIONS)


def takes_best_of(request: Request) -> bool:
    return request.api is Api.COMPLETIONS


def price(
    count: RequestCount, workload: Workload | None = None, rates: Rates | None = None
) -> Bill:
    """Price one call at the listed rates, or at `rates` where those are given."""
    request, model = count.request, count.model
    workload = workload or Workload(Reply.for_request(request))
    rates = Rates.listed(model, count.tokens).overridden_by(rates or Rates())
    answers = (workload.choices or request.choices) if takes_choices(request) else 1
    if takes_best_of(request):
        answers = max(answers, workload.best_of or request.best_of)  # all are billed, sent or not
    answers *= request.prompts
    notes = []
    calls = answers if is_claude(model) and request.has_messages else 1
    if calls > 1:
        notes.append(f"Claude has no n, so {calls} answers take {calls} calls.")
    repeated = round(count.tokens * workload.cached_percent / 100)
    cached = cacheable(model, repeated) if rates.cached_input is not None else 0
    if repeated and not cached:
        notes.append("Nothing is cached: the prefix is too short, or no cached rate is listed.")
    lines = (
        Line("Input", (count.tokens - cached) * calls, rates.input),
        Line("Cached input", cached * calls, rates.cached_input),
        Line("Output", workload.reply.output * answers, rates.output),
        Line("Reasoning", workload.reply.reasoning * answers, rates.output),
    )
    return Bill(lines, workload.calls_per_month, tuple(notes))


def rank(
    request: Request,
    models: Iterable[str] = CURRENT_MODELS,
    workload: Workload | None = None,
    load: Load = load_by_name,
    own_rates: Rates | None = None,
) -> Ranking:
    """Count and price the request for each model. `own_rates` are for the request's own model."""
    workload = workload or Workload(Reply.for_request(request))
    offers, errors = [], []
    for model in dict.fromkeys(models):
        try:
            count = Meter.for_request(request, load, model).count(request, sections=False)
        except TokenprismError as error:
            errors.append(error)
            continue
        rates = Rates.listed(model, count.tokens)
        if own_rates and model == request.model:
            rates = rates.overridden_by(own_rates)
        bill = price(count, workload, rates)
        offers.append(Offer(count, rates, bill, check_fit(count, workload.reply)))
    offers.sort(
        key=lambda o: (o.bill.per_call is None, len(o.count.uncounted), o.bill.per_call or 0)
    )
    return Ranking(
        own_tokenizer=tuple(offer for offer in offers if not offer.count.by_proxy),
        by_proxy=tuple(offer for offer in offers if offer.count.by_proxy),
        errors=tuple(errors),
    )
