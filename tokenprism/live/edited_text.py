"""A text with its totals, kept up to date edit by edit."""

from typing import NamedTuple, Self

from tokenprism.errors import TokenprismError
from tokenprism.limits import MAX_PAGE_CHARACTERS

_STEP = 50_000


class Unchanged(NamedTuple):
    """How many characters at each end of a text a run of edits has left alone."""

    head: int
    tail: int

    def then(self, later: Self) -> "Unchanged":
        return Unchanged(min(self.head, later.head), min(self.tail, later.tail))


class EditedText(NamedTuple):
    text: str = ""
    words: int = 0
    """Runs between whitespace."""
    size: int = 0
    """Bytes in UTF-8."""

    def edited(self, start: int, removed: int, inserted: str) -> tuple["EditedText", Unchanged]:
        stop = start + removed
        if not 0 <= start <= stop <= len(self.text):
            raise IndexError("the edit is outside the text")
        check_length(len(self.text) - removed + len(inserted))
        text = self.text[:start] + inserted + self.text[stop:]
        if removed == len(self.text):
            return EditedText(text, *_totals(text, 0, len(text))), Unchanged(0, 0)
        # One more character, since the edit may have split or joined the word after it.
        old_words, old_size = _totals(self.text, start, stop + 1)
        new_words, new_size = _totals(text, start, start + len(inserted) + 1)
        return (
            EditedText(text, self.words - old_words + new_words, self.size - old_size + new_size),
            Unchanged(start, len(self.text) - stop),
        )


def check_length(characters: int) -> None:
    if characters > MAX_PAGE_CHARACTERS:
        raise TokenprismError(
            f"That is {characters:,} characters, over the page's limit of"
            f" {MAX_PAGE_CHARACTERS:,}. `tokenprism count` takes longer texts."
        )


def _totals(text: str, start: int, stop: int) -> tuple[int, int]:
    """The words that begin in text[start:stop], and its bytes. In steps, to share the GIL."""
    words = size = 0
    for at in range(start, min(stop, len(text)), _STEP):
        part = text[at : min(at + _STEP, stop)]
        continues = at > 0 and not text[at - 1].isspace() and not part[0].isspace()
        words += len(part.split()) - continues
        size += len(part.encode())
    return words, size
