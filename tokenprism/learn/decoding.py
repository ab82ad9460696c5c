"""From pasted token IDs back to text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from tokenprism.errors import TokenprismError
from tokenprism.learn.limits import MAX_DECODED_IDS
from tokenprism.learn.wording import listed, readable
from tokenprism.tokenizers.base import Tokenizer

_MAX_CHARACTERS = 40 * MAX_DECODED_IDS
_WRAPPER = re.compile(r"\b(?:tensor|array)\(|\b(?:dtype|device)=[\w.:']+")
_ITEM = re.compile(r"""[^\s,;\[\](){}"'\ufeff]+""")
_GROUPED = re.compile(r"[0-9]{1,3}[, \xa0\u202f][0-9]{3}")
_OUTSIDERS_NAMED = 10


@dataclass(frozen=True)
class Decoded:
    ids: tuple[int, ...]
    text: str  # with "‹ID 123?›" in the place of an ID outside the vocabulary
    outside: tuple[int, ...]
    warning: str | None


def read_ids(pasted: str) -> list[int]:
    """The IDs in a list as Python, JSON or a spreadsheet writes it.

    >>> read_ids("tensor([[15339, 1917]])")
    [15339, 1917]
    """
    items = _ITEM.findall(_WRAPPER.sub(" ", pasted[:_MAX_CHARACTERS]))
    if len(items) > MAX_DECODED_IDS or len(pasted) > _MAX_CHARACTERS:
        raise TokenprismError(f"Up to {MAX_DECODED_IDS:,} IDs can be decoded at once.")
    if not items:
        raise TokenprismError("There are no IDs yet. Paste some, such as [15339, 1917].")
    # "15 339" on its own is two IDs as people type them; in a column it may be one.
    cells = [cell.strip() for cell in re.split(r'[\n\t;"]', pasted.strip())]
    words = re.split(r", | ", pasted.strip().strip("[]()") if ", " in pasted else pasted.strip())
    if grouped := next(filter(_GROUPED.fullmatch, cells * (len(cells) > 1) + words), None):
        raise TokenprismError(
            f"“{grouped}” could be one ID or two. Leave out thousands separators, "
            "or put a comma and a space between IDs."
        )
    for place, item in enumerate(items, start=1):
        if not re.fullmatch("-?[0-9]{1,20}", item):
            raise TokenprismError(
                f"Item {place}, “{item[:30]}”, is not an ID. "
                "Give whole numbers with commas, spaces or line ends between them."
            )
    return [int(item) for item in items]


def decode(tokenizer: Tokenizer, ids: Sequence[int]) -> Decoded:
    """The text of the IDs. One outside the vocabulary is named, and marked where it stands.

    >>> decode(load("llama3"), [2579, 200261]).text
    ' red‹ID 200261?›'
    """
    outside = [token for token in dict.fromkeys(ids) if not has_token(tokenizer, token)]
    text = "".join(
        _text(tokenizer, list(run)) if known else "".join(f"‹ID {token}?›" for token in run)
        for known, run in groupby(ids, lambda token: has_token(tokenizer, token))
    )
    return Decoded(tuple(ids), text, tuple(outside), _warning(tokenizer.name, outside))


def has_token(tokenizer: Tokenizer, token: int) -> bool:
    try:
        tokenizer.token_bytes(token)
    except KeyError:
        return False
    return True


def _text(tokenizer: Tokenizer, ids: list[int]) -> str:
    data = b"".join(map(tokenizer.token_bytes, ids))
    text = readable(data)
    return tokenizer.decode(ids) if text.encode() == data else text


def _warning(name: str, outside: list[int]) -> str | None:
    if not outside:
        return None
    named = [str(token) for token in outside[:_OUTSIDERS_NAMED]]
    if more := len(outside) - len(named):
        named.append(f"{more:,} more")
    subject = f"ID {named[0]} is" if len(outside) == 1 else f"IDs {listed(named)} are"
    return f"{subject} not in the vocabulary of {name}."
