"""Where tokenizers disagree about one stretch of text."""

from collections import Counter
from collections.abc import Sequence

from tokenprism.figure import Certainty
from tokenprism.live.column import Window
from tokenprism.tokenizers.spans import token_range


def disputed_tokens(windows: Sequence[Window], start: int, stop: int) -> list[set[int]]:
    """For each window, which of its tokens in text[start:stop] another one lacks."""
    # A rough count's boundaries mean nothing.
    known = [window for window in windows if window.tokens.tokenizer.certainty < Certainty.ROUGH]
    if len(known) < len(windows):
        found = dict(zip(known, disputed_tokens(known, start, stop), strict=True))
        return [found.get(window, set()) for window in windows]
    # Beside a tokenizer that drops spaces, " red" and "red" are the same cut.
    ignore_spaces = not all(window.tokens.verbatim for window in windows)
    places = [_places(window, start, stop, ignore_spaces) for window in windows]
    tallies = [Counter(mine.values()) for mine in places]
    return [
        {index for index, place in mine.items() if any(t[place] != own[place] for t in tallies)}
        for mine, own in zip(places, tallies, strict=True)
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
