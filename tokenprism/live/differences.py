"""Where tokenizers disagree about one stretch of text."""

from collections import Counter
from collections.abc import Sequence

from tokenprism.live.column import Window
from tokenprism.tokenizers.spans import token_range


def disputed_tokens(windows: Sequence[Window], start: int, stop: int) -> list[set[int]]:
    """For each window, which of its tokens in text[start:stop] another one lacks."""
    # Beside a tokenizer that drops spaces, " red" and "red" are the same cut.
    ignore_spaces = not all(window.tokens.verbatim for window in windows)
    places = [_places(window, start, stop, ignore_spaces) for window in windows]
    tallies = [Counter(found.values()) for found in places]
    return [
        {index for index, place in found.items() if any(t[place] != own[place] for t in tallies)}
        for found, own in zip(places, tallies, strict=True)
    ]


def _places(window: Window, start: int, stop: int, trim: bool) -> dict[int, tuple[int, int]]:
    tokens, offset = window
    low, high = token_range(tokens, start - offset, stop - offset, last=False)
    bounds = zip(tokens.starts[low:high].tolist(), tokens.ends[low:high].tolist(), strict=True)
    places = {}
    for index, (left, right) in enumerate(bounds, low):
        if trim and right - left > 1 and tokens.text[left] == " ":
            left += 1
        places[index] = (offset + left, offset + right)
    return places
