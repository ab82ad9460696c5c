"""Ollama's /api/chat, which is close to Chat Completions, and its /api/generate."""

from __future__ import annotations

import re

from tokenprism.requests.json_fields import Field
from tokenprism.requests.readers import attachments, chat
from tokenprism.requests.readers.common import names, read_system, text_of, unread
from tokenprism.requests.request import Api, Message, Request

OWN_FIELDS = ("options", "keep_alive", "format", "think", "images", "raw", "context", "template")
_KNOWN = chat.SETTINGS | names("prompt system images format think raw")
_COSTLY = {
    "context": "the tokens of an earlier call",
    "template": "a template of the request's own",
}
_TAGGED_NAME = re.compile(r"[\w./-]+:(?!\d+$)[\w.-]+")


def is_generate(root: Field) -> bool:
    """Whether a body with a prompt is Ollama's, which frames it as a chat, and not Completions'."""
    has_own_field = any(root[key] for key in ("system", *OWN_FIELDS))
    is_tagged = _TAGGED_NAME.fullmatch(root["model"].text("")) and not root["max_tokens"]
    return has_own_field or bool(is_tagged and isinstance(root["prompt"].value, str))


def read(root: Field, model: str) -> Request:
    if root["messages"]:
        return chat.read(root, model, Api.OLLAMA)
    raw = bool(root["raw"].value)
    images = [attachments.read_image(image, image) for image in root["images"].items()]
    prompt = Message(
        "text" if raw else "user", (text_of(root["prompt"]), *images), root["prompt"].path
    )
    return Request(
        Api.COMPLETIONS if raw else Api.OLLAMA,
        model,
        (prompt,) if raw else (*read_system(root["system"], chat.read_part), prompt),
        uncounted=tuple(unread(root, _KNOWN, _COSTLY)),
        max_output=chat.max_output(root),
    )
