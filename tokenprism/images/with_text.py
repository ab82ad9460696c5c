"""A text and its pictures as one Voyage input: the combined figure, and where truncation cuts."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenprism.images.quotes import Quote, total
from tokenprism.images.rules.voyage import DOLLARS_PER_TEXT_TOKEN
from tokenprism.tokenizers.catalog import CATALOG
from tokenprism.tokenizers.tokenization import Tokenization

_EXCERPT = 80


@dataclass(frozen=True)
class TextCut:
    characters_kept: int
    before: str
    after: str


@dataclass(frozen=True)
class CombinedInput:
    text_tokens: int
    image_pixels: int
    video_pixels: int
    total_tokens: int
    dollars: float
    context: int
    text_cut: TextCut | None
    dropped: tuple[str, ...]  # the files that truncation reaches
    estimate: str | None

    @property
    def share_of_context(self) -> float:
        return min(1.0, self.total_tokens / self.context)  # a progress bar reads an int as 1%

    @property
    def excess(self) -> int:
        return max(0, self.total_tokens - self.context)


def combine(text: Tokenization | None, quotes: Sequence[Quote], model: str) -> CombinedInput:
    """The text first, then the files that the model accepts, in their order."""
    context = CATALOG[model].context
    assert context is not None
    tokens = text_tokens = len(text) if text else 0
    image_pixels, video_pixels, dropped, estimate = 0, 0, [], None
    for each in quotes:
        if each.count is None:
            continue
        tokens += each.count.tokens
        estimate = estimate or each.count.estimate
        if each.media.clip:
            video_pixels += each.count.billed_pixels or 0
        else:
            image_pixels += each.count.billed_pixels or 0
        if tokens > context:
            dropped.append(each.media.name)
    return CombinedInput(
        text_tokens=text_tokens,
        image_pixels=image_pixels,
        video_pixels=video_pixels,
        total_tokens=tokens,
        dollars=text_tokens * DOLLARS_PER_TEXT_TOKEN + (total(quotes).dollars or 0),
        context=context,
        text_cut=_cut(text, context) if text else None,
        dropped=tuple(dropped),
        estimate=estimate,
    )


def _cut(text: Tokenization, context: int) -> TextCut | None:
    if len(text) <= context:
        return None
    at = int(text.starts[context])
    return TextCut(at, text.text[max(0, at - _EXCERPT) : at], text.text[at : at + _EXCERPT])
