"""A model's list prices, from genai-prices, which is imported only when one is asked for."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice, Provider, TieredPrices

MILLION = 1_000_000


class ListPrice(NamedTuple):
    """Where a model stands in genai-prices. With no provider, the name must point to one."""

    provider: str | None
    model: str


class OwnPrice(NamedTuple):
    """Dollars per million tokens, for a model that genai-prices does not list."""

    seller: str
    input: float
    output: float | None = None
    billion_pixels: float | None = None


class Prices(NamedTuple):
    """Dollars per million tokens. What is not known is None."""

    seller: str
    input: float | None
    cached_input: float | None
    output: float | None


def listed_prices(priced_as: ListPrice | OwnPrice, input_tokens: int) -> Prices | None:
    if not (found := price_list(priced_as)):
        return None
    seller, rates = found
    listed = (rates.input_mtok, rates.cache_read_mtok, rates.output_mtok)
    return Prices(
        seller, *(None if each is None else rate_at(each, input_tokens) for each in listed)
    )


def price_list(
    priced_as: ListPrice | OwnPrice | None, context: Mapping[str, str] | None = None
) -> tuple[str, ModelPrice] | None:
    """The seller's name and today's rates. `context` picks a variant, such as {"speed": "fast"}."""
    if isinstance(priced_as, OwnPrice):
        keys = ("input_mtok", "output_mtok", "input_gpixels")
        return priced_as.seller, with_rates(None, dict(zip(keys, priced_as[1:], strict=True)))
    if priced_as is None or not (found := _find(priced_as)):
        return None
    provider, listed = found
    return provider.name, listed.get_prices(datetime.now(UTC), dict(context or {}))


def with_rates(rates: ModelPrice | None, own: Mapping[str, float | None]) -> ModelPrice:
    from genai_prices.types import ModelPrice

    given = {key: Decimal(str(rate)) for key, rate in own.items() if rate is not None}
    return ModelPrice(**((vars(rates) if rates else {}) | given))


def rate_at(rate: Decimal | TieredPrices, input_tokens: int) -> float:
    """The rate in the tier that a request of this size falls in."""
    from genai_prices.types import calc_unit_price

    return float(calc_unit_price(rate, 1, input_tokens, 1))


def price_source() -> str:
    """Where the prices come from and the day they apply to, for showing beside them.

    The data carries no date of its own, so its release stands for its age.
    """
    from importlib.metadata import version

    today = datetime.now(UTC).date()
    return f"genai-prices {version('genai-prices')}, rates listed for {today}"


def dollars(amount: float) -> str:
    """An amount to the cent, or to three significant digits where cents would hide them.

    >>> dollars(1234.5), dollars(0.125), dollars(0.5), dollars(0.0027625), dollars(0.00003)
    ('$1,234.50', '$0.125', '$0.50', '$0.00276', '$0.00003')
    """
    return _written(f"{amount:.2f}" if amount >= 1 else f"{amount:.3g}")


def exact_dollars(rate: float) -> str:
    """A listed rate, which is never rounded.

    >>> exact_dollars(3.125), exact_dollars(2.5)
    ('$3.125', '$2.50')
    """
    return _written(f"{rate:.12g}")


def _written(digits: str) -> str:
    amount = Decimal(digits)
    return f"${amount:,.2f}" if amount == round(amount, 2) else f"${amount:,f}"


@lru_cache(maxsize=1024)
def _find(listing: ListPrice) -> tuple[Provider, ModelInfo] | None:
    # The snapshot's own look-up remembers every name that it is asked for, without bound.
    from genai_prices.data_snapshot import find_provider_by_id, get_snapshot

    providers, name = get_snapshot().providers, listing.model.lower()
    if listing.provider:
        seller = find_provider_by_id(providers, listing.provider)
    else:
        makers = (
            each for each in providers if each.model_match and each.model_match.is_match(name)
        )
        seller = next(makers, None)
    listed = seller.find_model(name, all_providers=providers) if seller else None
    return (seller, listed) if seller and listed else None
