"""Completions and embeddings: texts or token IDs, with no roles around them."""

from __future__ import annotations

from tokenprism.requests.json_fields import Field
from tokenprism.requests.readers import chat
from tokenprism.requests.readers.common import names, text_of, turns, unread
from tokenprism.requests.request import Api, Message, Request, TextBlock, TokenIds

EMBEDDING_FIELDS = names(
    "encoding_format dimensions input_type truncate output_dimension output_dtype"
)
_KNOWN = chat.SETTINGS | EMBEDDING_FIELDS | names("prompt input suffix echo truncation")


def read(root: Field, model: str, api: Api) -> Request:
    given = root["prompt"] or root["input"]
    prompts = [given] if isinstance(given.value, str) or _is_ids(given) else turns(given)
    suffix = [text_of(root["suffix"])] if root["suffix"] else []
    return Request(
        api,
        model,
        tuple(Message("text", (_prompt(each), *suffix), each.path) for each in prompts),
        uncounted=tuple(unread(root, _KNOWN)),
        max_output=chat.max_output(root),
    )


def _is_ids(given: Field) -> bool:
    ids = given.value
    return isinstance(ids, list) and bool(ids) and all(type(each) is int for each in ids)


def _prompt(given: Field) -> TextBlock | TokenIds:
    return TokenIds(tuple(given.value), given.path) if _is_ids(given) else text_of(given)
