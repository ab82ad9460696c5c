"""What a file costs with a model. The page and the command line both show these."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenprism.images.catalog import find_model
from tokenprism.images.counting import image_tokens, video_tokens
from tokenprism.images.counts import Count, RefusedError
from tokenprism.images.media import Media
from tokenprism.images.model import ImageModel
from tokenprism.images.rules import voyage
from tokenprism.models.prices import dollars, find_prices
from tokenprism.tokenizers.catalog import CATALOG


@dataclass(frozen=True)
class Settings:
    """Each applies to the models that have it. None is the maker's default."""

    detail: str | None = None
    fps: float | None = None
    max_pixels: int | None = None


@dataclass(frozen=True)
class Price:
    dollars: float
    basis: str

    @property
    def per_thousand(self) -> float:
        return self.dollars * 1000


@dataclass(frozen=True)
class Quote:
    """Either a count, or the model's reason for refusing."""

    media: Media
    model: ImageModel
    count: Count | None = None
    price: Price | None = None
    refusal: str | None = None
    warning: str | None = None

    def record(self) -> dict[str, object]:
        count = self.count
        return {
            "file": self.media.name,
            "width": self.media.size.width,
            "height": self.media.size.height,
            "model": self.model.name,
            "tokens": count.tokens if count else None,
            "usd": round(self.price.dollars, 9) if self.price else None,
            "resized_width": count.layout.picture.width if count else None,
            "resized_height": count.layout.picture.height if count else None,
            "frames": count.frames if count else None,
            "estimate": count.estimate if count else None,
            "refused": self.refusal,
            "warning": self.warning,
        }


@dataclass(frozen=True)
class Total:
    """One model's sum over the files that it accepts."""

    tokens: int
    dollars: float | None
    counted: int
    refused: int
    is_estimate: bool


def quote(media: Media, model: str, settings: Settings) -> Quote:
    row = find_model(model)
    try:
        if media.clip:
            count = video_tokens(media.clip, model, settings.detail, fps=settings.fps)
        else:
            count = image_tokens(
                *media.size, model, settings.detail, max_pixels=settings.max_pixels
            )
    except RefusedError as error:
        return Quote(media, row, refusal=str(error))
    return Quote(media, row, count, price_of(count, row), warning=_warning(media, row, count))


def total(quotes: Sequence[Quote]) -> Total:
    counts = [each.count for each in quotes if each.count]
    prices = [each.price.dollars for each in quotes if each.price]
    return Total(
        tokens=sum(count.tokens for count in counts),
        dollars=sum(prices) if prices else None,
        counted=len(counts),
        refused=len(quotes) - len(counts),
        is_estimate=any(count.estimate for count in counts),
    )


def price_of(count: Count, model: ImageModel) -> Price | None:
    if count.billed_pixels is not None:
        rate = voyage.DOLLARS_PER_PIXEL
        return Price(count.billed_pixels * rate, f"${rate * 1e9:.2f} a billion pixels")
    provider, name = model.priced_as or (None, model.name)
    prices = find_prices(name, count.tokens, provider)
    if prices is None or prices.input is None:
        return None
    amount = count.tokens * prices.input
    basis = f"{_listed(prices.input)} a million tokens at {prices.provider}"
    if count.audio_tokens and prices.audio_input:
        amount += count.audio_tokens * (prices.audio_input - prices.input)
        basis += f", and {_listed(prices.audio_input)} for sound"
    return Price(amount / 1e6, basis)


def _listed(rate: float) -> str:
    return dollars(rate) if round(rate, 2) == rate else f"${rate:g}"


def _warning(media: Media, model: ImageModel, count: Count) -> str | None:
    """What would stop this file at the API, though its count stands."""
    if model.max_file_bytes and len(media.data) > model.max_file_bytes:
        return (
            f"{model.source.maker} takes files of up to {model.max_file_bytes / 1e6:g} MB, and "
            f"this is {len(media.data) / 1e6:.1f} MB. Compress or shrink it first."
        )
    context = CATALOG[model.name].context if model.name in CATALOG else None
    if context and count.tokens > context:
        return f"That passes the {context:,} tokens of one input. Take fewer frames."
    return None
