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
# llama3.2 and qwen3:8b, as no other host spells them
_OWN_NAME = re.compile(r"llama3\.\d|[\w.-]+:(?:latest|[\d.]+b(?:-[\w.-]+)?)")


def has_own_name(root: Field) -> bool:
    """Whether the model is named as Ollama names it, with no field of its OpenAI endpoints."""
    is_own = _OWN_NAME.fullmatch(root["model"].text(""))
    return bool(is_own) and not any(root[key] for key in ("max_tokens", "n", "response_format"))


def is_generate(root: Field) -> bool:
    """Whether a body with a prompt is Ollama's, which frames it as a chat, and not Completions'."""
    has_own_field = any(root[key] for key in ("system", *OWN_FIELDS))
    is_tagged = _TAGGED_NAME.fullmatch(root["model"].text("")) and not root["max_tokens"]
    is_named = is_tagged or has_own_name(root)
    return has_own_field or bool(is_named and isinstance(root["prompt"].value, str))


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
