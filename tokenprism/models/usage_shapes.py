"""The shapes of `usage` in the makers' responses, and what their fields mean."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple


class UsageShape(NamedTuple):
    """An API, with the reader that genai-prices has for it."""

    api: str
    provider: str
    flavor: str
    required: tuple[str, ...]
    """What that reader insists on: input first, then output."""


_PROMPT = ("prompt_tokens", "completion_tokens")
_INPUT = ("input_tokens", "output_tokens")

CHAT = UsageShape("OpenAI Chat Completions", "openai", "chat", _PROMPT)
XAI_CHAT = UsageShape("xAI Chat Completions", "x-ai", "chat", _PROMPT)
RESPONSES = UsageShape("OpenAI Responses", "openai", "responses", _INPUT)
REALTIME = UsageShape("OpenAI Realtime", "openai", "realtime", _INPUT)
IMAGES = UsageShape("OpenAI Images", "openai", "images", _INPUT)
ANTHROPIC = UsageShape("Anthropic Messages", "anthropic", "default", _INPUT)
GEMINI = UsageShape("Gemini", "google", "default", ("promptTokenCount", "candidatesTokenCount"))
BEDROCK = UsageShape("Bedrock Converse", "aws", "default", ("inputTokens", "outputTokens"))
VOYAGE = UsageShape("Voyage multimodal embeddings", "voyageai", "", ("text_tokens",))
"""genai-prices has no reader for this one."""

_WHEREVER = {
    "cached_tokens": "cache_read_tokens",
    "num_cached_tokens": "cache_read_tokens",
    "prompt_cache_hit_tokens": "cache_read_tokens",
    "cache_read_input_tokens": "cache_read_tokens",
    "cache_read_tokens": "cache_read_tokens",
    "cache_read": "cache_read_tokens",
    "cache_write_tokens": "cache_write_tokens",
    "cache_creation_tokens": "cache_write_tokens",
    "cache_creation": "cache_write_tokens",
    "cache_creation_input_tokens": "cache_write_tokens",
    "web_search_requests": "web_searches",
    "reasoning": "output_reasoning_tokens",
}
_MODALITIES = {
    f"{total}_tokens_details.{kind}_tokens": f"{direction}_{kind}_tokens"
    for direction, older in (("input", "prompt"), ("output", "completion"))
    for total in (direction, older)
    for kind in ("audio", "image", "video")
}
# OpenRouter's, with the maker's part where the user brings a key; Perplexity's; xAI's.
_DOLLARS_EACH = {
    "cost": 1.0,
    "cost_details.upstream_inference_cost": 1.0,
    "cost.total_cost": 1.0,
    "cost_in_usd_ticks": 1e-10,
}

_ALL_INPUT = "All input, cached or not."
_READ = "The part of the input that was read from the cache."
_WRITTEN = "The part of the input that was written to the cache."
_OUTPUT = "All output, reasoning included."
_REASONING = "The part of the output spent on reasoning: billed as output, once."
_TOTAL = "The sum of input and output. It is not billed again."
_UNCACHED = "Input that did not touch the cache. The cache fields are extra."

# By a field's name in snake case. One that is not here is not priced.
_MEANINGS = {
    "prompt_tokens": _ALL_INPUT,
    "input_tokens": _ALL_INPUT,
    "prompt_token_count": _ALL_INPUT,
    "completion_tokens": _OUTPUT,
    "output_tokens": _OUTPUT,
    "total_tokens": _TOTAL,
    "total_token_count": _TOTAL,
    "cached_tokens": _READ,
    "cached_content_token_count": _READ,
    "prompt_cache_hit_tokens": _READ,
    "num_cached_tokens": _READ,
    "cache_read_tokens": _READ,
    "cache_read": _READ,  # as LangChain writes them
    "cache_creation": _WRITTEN,
    "reasoning": _REASONING,
    "cache_creation_tokens": _WRITTEN,
    "prompt_cache_miss_tokens": "The part of the input that was not in the cache.",
    "cache_write_tokens": _WRITTEN,
    "ttl_30m_tokens": "The part of the write kept 30 minutes.",
    "cache_read_input_tokens": "Further input, read from the cache.",
    "cache_creation_input_tokens": "Further input, written to the cache.",
    "cache_write_input_tokens": "Further input, written to the cache.",
    "ephemeral_5m_input_tokens": "The part of the write kept 5 minutes.",
    "ephemeral_1h_input_tokens": "The part of the write kept an hour.",
    "tool_use_prompt_token_count": "Further input, from the results of tools.",
    "candidates_token_count": "The answer, without reasoning.",
    "thoughts_token_count": "Further output, spent on reasoning.",
    "reasoning_tokens": _REASONING,
    "thinking_tokens": _REASONING,
    "accepted_prediction_tokens": "Predicted output that was used; part of the output.",
    "rejected_prediction_tokens": "Predicted output that was not used; still part of the output.",
    "text_tokens": "The part that is text.",
    "audio_tokens": "The part that is audio.",
    "image_tokens": "The part that is pictures.",
    "video_tokens": "The part that is video.",
    "token_count": "The part of one modality.",
    "web_search_requests": "Searches, each billed on top of its tokens.",
    "web_fetch_requests": "Pages fetched, which cost only their tokens.",
    **dict.fromkeys(
        ("queue_time", "prompt_time", "completion_time", "total_time"), "A time. It is not billed."
    ),
}
_OWN_MEANINGS = {
    ANTHROPIC: {"input_tokens": _UNCACHED},
    BEDROCK: {"input_tokens": _UNCACHED},
    CHAT: {"cache_read_input_tokens": _READ, "cache_creation_input_tokens": _WRITTEN},
    VOYAGE: {
        "image_pixels": "Pictures, billed by the pixel.",
        "video_pixels": "Video, billed by the pixel.",
        "total_tokens": "The text and the pixels in tokens, for the limits. It is not billed.",
    },
    XAI_CHAT: {
        "completion_tokens": "The answer, without reasoning.",
        "reasoning_tokens": "Further output, spent on reasoning.",
    },
}
_ANTHROPIC_ONLY = {"cache_read_input_tokens", "cache_creation_input_tokens", "iterations"}


def meaning(shape: UsageShape, field: str) -> str | None:
    """What a field is, by its own name in either case; None for one that is not priced."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", field).lower()
    if "cost" in name.split("_"):
        return "What the host says it charged."
    return _OWN_MEANINGS.get(shape, {}).get(name) or _MEANINGS.get(name)


def usage_key(path: str) -> str | None:
    """Of a field that a host adds to a maker's shape, and that the maker's reader skips."""
    return None if "[" in path else _MODALITIES.get(path) or _WHEREVER.get(path.split(".")[-1])


def stated_cost(fields: Mapping[str, float]) -> float | None:
    """The dollars that the host says it charged, from a usage's numbers by their paths."""
    stated = [
        fields[path] * each
        for path, each in _DOLLARS_EACH.items()
        if 0 <= fields.get(path, -1) < 1e18
    ]
    return max(stated, default=None)


def shape_of(usage: Mapping[str, Any]) -> UsageShape | None:
    """Told by the fields alone, as hosts serve one maker's models through another's API."""
    if "promptTokenCount" in usage:
        return GEMINI
    if "inputTokens" in usage:
        return BEDROCK
    if {"text_tokens", "image_pixels"} <= usage.keys():
        return VOYAGE
    if "prompt_tokens" in usage:
        return XAI_CHAT if _has_reasoning_outside(usage) else CHAT
    if "input_tokens" not in usage:
        return ANTHROPIC if "output_tokens" in usage else None
    if "input_token_details" in usage:
        return REALTIME
    if isinstance(details := usage.get("input_tokens_details"), Mapping):
        return IMAGES if {"text_tokens", "image_tokens"} <= details.keys() else RESPONSES
    is_anthropic = "total_tokens" not in usage or usage.keys() & _ANTHROPIC_ONLY
    return ANTHROPIC if is_anthropic else RESPONSES


def _has_reasoning_outside(usage: Mapping[str, Any]) -> bool:
    details = usage.get("completion_tokens_details")
    reasoning = details.get("reasoning_tokens", 0) if isinstance(details, Mapping) else 0
    parts = (usage["prompt_tokens"], usage.get("completion_tokens", 0), reasoning)
    if not reasoning or not all(isinstance(part, int) for part in parts):
        return False
    return bool(usage.get("total_tokens") == sum(parts) or reasoning > parts[1])
