"""How much text each part of the Learn page takes."""

from tokenprism.errors import TokenprismError
from tokenprism.text import repair_surrogates

MAX_WALK_CHARACTERS = 120
MAX_DRAWN_CHARACTERS = 2_000
MAX_LONG_CHARACTERS = 200_000
MAX_DECODED_IDS = 5_000


def checked_text(text: str, limit: int, taker: str) -> str:
    """The text, ready to tokenize; an error if it is empty or longer than `limit`."""
    if not text:
        raise TokenprismError("There is no text yet. Type or paste some above.")
    if len(text) > limit:
        raise TokenprismError(
            f"{taker} takes up to {limit:,} characters, and this text has {len(text):,}. "
            "Shorten it; the Compare page takes long texts."
        )
    return repair_surrogates(text)
