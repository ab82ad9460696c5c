"""List prices and context windows. This is the only module that calls genai-prices."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider, TieredPrices


class Listing(NamedTuple):
    """Where a model stands in genai-prices."""

    provider: str
    model: str


class OwnPrice(NamedTuple):
    """Dollars per million tokens, for a model that genai-prices does not list."""

    seller: str
    input: float
    output: float | None = None


@dataclass(frozen=True)
class Prices:
    """A model's rates in US dollars per million tokens. What is not known is None."""

    model: str
    provider: str
    input: float | None
    cached_input: float | None
    cache_write: float | None
    cache_write_hour: float | None
    output: float | None
    audio_input: float | None
    audio_output: float | None
    context_window: int | None


def listed_prices(listing: Listing | OwnPrice, input_tokens: int) -> Prices | None:
    if isinstance(listing, OwnPrice):
        none = (None, None, None)
        return Prices("", listing.seller, listing.input, *none, listing.output, *none)
    return find_prices(listing.model, input_tokens, listing.provider)


def find_prices(model: str, input_tokens: int = 0, provider: str | None = None) -> Prices | None:
    """Today's rates for a request of `input_tokens`, or None for a model with no listed price.

    The size matters because a long request can move all its tokens to a dearer tier. The provider
    is the model's maker, unless it is given or the name starts with one ("groq/...").

    >>> find_prices("gpt-4o").input
    2.5
    """
    found = _find_model(model.strip().lower(), provider)
    if found is None:
        return None
    seller, listed = found
    rates = listed.get_prices(datetime.now(UTC))
    return Prices(
        model=listed.id,
        provider=seller.name,
        input=_rate(rates.input_mtok, input_tokens),
        cached_input=_rate(rates.cache_read_mtok, input_tokens),
        cache_write=_rate(rates.cache_write_mtok, input_tokens),
        cache_write_hour=_rate(rates.cache_write_1h_mtok, input_tokens),
        output=_rate(rates.output_mtok, input_tokens),
        audio_input=_rate(rates.input_audio_mtok, input_tokens),
        audio_output=_rate(rates.output_audio_mtok, input_tokens),
        context_window=listed.context_window,
    )


def price_source() -> str:
    """Where the prices come from and the day they apply to, for showing beside them.

    The data carries no date of its own, so its release stands for its age.
    """
    from importlib.metadata import version

    today = datetime.now(UTC).date()
    return f"genai-prices {version('genai-prices')}, rates listed for {today}"


def dollars(amount: float) -> str:
    """An amount with cents, or with three significant digits where cents would hide it.

    >>> dollars(1234.5), dollars(0.0027625), dollars(0.00003)
    ('$1,234.50', '$0.00276', '$0.00003')
    """
    if amount == 0 or amount >= 0.0995:
        return f"${amount:,.2f}"
    return f"${Decimal(f'{amount:.3g}'):f}"


@lru_cache(maxsize=512)
def _find_model(name: str, provider_id: str | None) -> tuple[Provider, ModelInfo] | None:
    from genai_prices.data_snapshot import find_provider_by_id, get_snapshot

    # The snapshot's own look-up remembers every name that it is asked for, without bound.
    providers = get_snapshot().providers
    prefix, _, rest = name.partition("/")
    if provider_id:
        seller = find_provider_by_id(providers, provider_id)
    elif rest and (seller := find_provider_by_id(providers, prefix)):
        name = rest
    else:
        makers = (
            each for each in providers if each.model_match and each.model_match.is_match(name)
        )
        # OpenAI's embedding and fine-tuned models have names that point to no maker.
        seller = next(makers, None) or find_provider_by_id(providers, "openai")
    listed = seller.find_model(name, all_providers=providers) if seller else None
    return (seller, listed) if seller and listed else None


def _rate(price: Decimal | TieredPrices | None, input_tokens: int) -> float | None:
    if price is not None and not isinstance(price, Decimal):
        passed = [tier.price for tier in price.tiers if input_tokens > tier.start]
        price = passed[-1] if passed else price.base
    return None if price is None else float(price)
