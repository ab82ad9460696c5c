"""What a file costs with a model. The page and the command line both show these."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenprism.figure import Figure
from tokenprism.images.catalog import rules_of
from tokenprism.images.counting import image_tokens, video_tokens
from tokenprism.images.media import Media
from tokenprism.images.rules.base import Count, RefusedError
from tokenprism.models import Model, find_model
from tokenprism.models.bills import make_bill
from tokenprism.models.prices import price_list


@dataclass(frozen=True)
class Settings:
    """Each applies to the models that have it. None is the maker's default."""

    detail: str | None = None
    fps: float | None = None
    max_pixels: int | None = None


@dataclass(frozen=True)
class MediaPrice:
    dollars: float
    basis: str

    @property
    def per_thousand(self) -> float:
        return self.dollars * 1000


@dataclass(frozen=True)
class Quote:
    """Either a count, or the model's reason for refusing."""

    media: Media
    model: Model
    count: Count | None = None
    price: MediaPrice | None = None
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
class MediaTotal:
    """One model's sum over the files that it accepts."""

    figure: Figure
    dollars: float | None
    counted: int
    refused: int


def quote(media: Media, model: str | Model, settings: Settings) -> Quote:
    row = find_model(model)
    try:
        if media.clip:
            count = video_tokens(media.clip, row, settings.detail, fps=settings.fps)
        else:
            count = image_tokens(*media.size, row, settings.detail, max_pixels=settings.max_pixels)
    except RefusedError as error:
        return Quote(media, row, refusal=str(error))
    return Quote(media, row, count, price_of(count, row), warning=_warning(media, row, count))


def total(quotes: Sequence[Quote]) -> MediaTotal:
    counts = [each.count for each in quotes if each.count]
    prices = [each.price.dollars for each in quotes if each.price]
    return MediaTotal(
        figure=sum((count.figure for count in counts), Figure(0)),
        dollars=sum(prices) if prices else None,
        counted=len(counts),
        refused=len(quotes) - len(counts),
    )


def price_of(count: Count, model: Model) -> MediaPrice | None:
    if not (found := price_list(model.priced_as)):
        return None
    seller, rates = found
    if count.billed_pixels is not None:
        amounts = {"input_pixels": count.billed_pixels}
    else:
        amounts = {"input_tokens": count.tokens, "input_audio_tokens": count.audio_tokens}
        amounts["input_video_tokens" if count.frames else "input_image_tokens"] = (
            count.tokens - count.audio_tokens
        )
    bill = make_bill(rates, amounts)
    if bill.per_call is None:
        return None
    each = (line.written_rate + " of sound" * (line.label == "Audio input") for line in bill.lines)
    return MediaPrice(bill.per_call, f"{' and '.join(each)} at {seller}")


def _warning(media: Media, model: Model, count: Count) -> str | None:
    """What would stop this file at the API, though its count stands."""
    most = rules_of(model).max_file_bytes
    if most and len(media.data) > most:
        return (
            f"{model.maker} takes files of up to {most / 1e6:g} MB, and "
            f"this is {len(media.data) / 1e6:.1f} MB. Compress or shrink it first."
        )
    context = model.context
    if context and count.tokens > context:
        return f"That passes the {context:,} tokens of one input. Take fewer frames."
    return None
