"""A text and its pictures as one Voyage input: the combined figure, and where truncation cuts."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenprism.figure import Figure
from tokenprism.images.quotes import Quote, total
from tokenprism.models import Model
from tokenprism.models.bills import make_bill
from tokenprism.models.prices import price_list
from tokenprism.tokenizers.tokenization import Tokenization

_EXCERPT = 80


@dataclass(frozen=True)
class TextCut:
    characters_kept: int
    before: str
    after: str


@dataclass(frozen=True)
class VideoCut:
    name: str
    frames_within: int
    frames: int


@dataclass(frozen=True)
class CombinedInput:
    text_tokens: int
    image_pixels: int
    video_pixels: int
    total: Figure
    dollars: float
    context: int
    text_cut: TextCut | None
    video_cut: VideoCut | None
    """The video that the limit falls inside."""
    dropped: tuple[str, ...]
    """The pictures that truncation reaches, and the videos wholly beyond it."""

    @property
    def share_of_context(self) -> float:
        return min(1.0, self.total.tokens / self.context)  # a progress bar reads an int as 1%

    @property
    def excess(self) -> int:
        return max(0, self.total.tokens - self.context)


def combine(text: Tokenization | None, quotes: Sequence[Quote], model: Model) -> CombinedInput:
    """The text first, then the files that the model accepts, in their order."""
    context, prices = model.context, price_list(model.priced_as)
    assert context is not None and prices is not None
    tokens = text_tokens = len(text) if text else 0
    image_pixels, video_pixels, dropped, video_cut = 0, 0, [], None
    for each in quotes:
        if (count := each.count) is None:
            continue
        room, tokens = context - tokens, tokens + count.tokens
        if each.media.clip:
            video_pixels += count.billed_pixels or 0
        else:
            image_pixels += count.billed_pixels or 0
        if count.frames and 0 < room < count.tokens:
            pairs = count.frames * room // count.tokens // 2
            video_cut = VideoCut(each.media.name, 2 * pairs, count.frames)
        elif tokens > context:
            dropped.append(each.media.name)
    files, text_bill = total(quotes), make_bill(prices[1], {"input_tokens": text_tokens})
    return CombinedInput(
        text_tokens=text_tokens,
        image_pixels=image_pixels,
        video_pixels=video_pixels,
        total=Figure(text_tokens) + files.figure,
        dollars=(text_bill.per_call or 0) + (files.dollars or 0),
        context=context,
        text_cut=_cut(text, context) if text else None,
        video_cut=video_cut,
        dropped=tuple(dropped),
    )


def _cut(text: Tokenization, context: int) -> TextCut | None:
    if len(text) <= context:
        return None
    at = int(text.starts[context])
    return TextCut(at, text.text[max(0, at - _EXCERPT) : at], text.text[at : at + _EXCERPT])
