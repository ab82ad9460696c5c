"""Explain and price the `usage` of a response.

The APIs disagree on what is inside what: Anthropic's input leaves out cached tokens, and Gemini's
output leaves out reasoning. Everything is brought to lines that do not overlap.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tokenprism.models.prices import Prices, find_prices
from tokenprism.prompts.cost import Bill, Line
from tokenprism.requests.json_fields import Field, RequestError, check_nesting

_INPUT = "All input, cached or not."
_READ = "The part of the input that was read from the cache."
_WRITTEN = "The part of the input that was written to the cache."
_OUTPUT = "All output, reasoning included."
_REASONING = "The part of the output spent on reasoning: billed as output, once."
_TOTAL = "The sum of input and output. It is not billed again."

# API -> field -> (what it counts as, what it means)
_FIELDS: dict[str, dict[str, tuple[str, str]]] = {
    "OpenAI Chat Completions": {
        "prompt_tokens": ("input", _INPUT),
        "prompt_tokens_details.cached_tokens": ("read", _READ),
        "prompt_tokens_details.cache_write_tokens": ("written", _WRITTEN),
        "prompt_tokens_details.audio_tokens": ("heard", "The part of the input that is audio."),
        "completion_tokens": ("output", _OUTPUT),
        "completion_tokens_details.reasoning_tokens": ("reasoning", _REASONING),
        "completion_tokens_details.audio_tokens": (
            "spoken",
            "The part of the output that is audio.",
        ),
        "completion_tokens_details.accepted_prediction_tokens": (
            "",
            "Predicted output that was used; part of the output.",
        ),
        "completion_tokens_details.rejected_prediction_tokens": (
            "",
            "Predicted output that was not used; still part of the output.",
        ),
        "total_tokens": ("", _TOTAL),
    },
    "OpenAI Responses": {
        "input_tokens": ("input", _INPUT),
        "input_tokens_details.cached_tokens": ("read", _READ),
        "input_tokens_details.cache_write_tokens": ("written", _WRITTEN),
        "output_tokens": ("output", _OUTPUT),
        "output_tokens_details.reasoning_tokens": ("reasoning", _REASONING),
        "total_tokens": ("", _TOTAL),
    },
    "Anthropic Messages": {
        "input_tokens": (
            "input",
            "Input that did not touch the cache. The cache fields are extra.",
        ),
        "cache_read_input_tokens": ("input read", "Further input, read from the cache."),
        "cache_creation_input_tokens": ("input written", "Further input, written to the cache."),
        "cache_creation.ephemeral_5m_input_tokens": ("", "The part of the write kept 5 minutes."),
        "cache_creation.ephemeral_1h_input_tokens": ("hour", "The part of the write kept an hour."),
        "output_tokens": ("output", _OUTPUT),
        "output_tokens_details.thinking_tokens": ("reasoning", _REASONING),
    },
    "Gemini": {
        "prompt_token_count": ("input", _INPUT),
        "cached_content_token_count": ("read", _READ),
        "tool_use_prompt_token_count": ("input", "Further input, from the results of tools."),
        "candidates_token_count": ("output", "The answer, without reasoning."),
        "thoughts_token_count": ("output reasoning", "Further output, spent on reasoning."),
        "total_token_count": ("", _TOTAL),
    },
}
_SUMS = ("input", "read", "written", "hour", "heard", "output", "reasoning", "spoken")
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True)
class UsageField:
    name: str
    value: int
    meaning: str


@dataclass(frozen=True)
class Usage:
    api: str
    model: str
    fields: tuple[UsageField, ...]
    bill: Bill


def explain_usage(response: Any, model: str = "") -> Usage:
    """Read a response, or its usage object alone. `model` serves if the response names none."""
    root = Field(response)
    check_nesting(root.mapping())
    root = root["response"] or root  # the last event of a Responses stream
    usage = root["usage"] or root["usage_metadata"] or root["usageMetadata"] or root
    model = (root["model"] or root["modelVersion"] or root["model_version"]).text(model)
    numbers = dict(_numbers(usage))
    api = _api_of(numbers)
    fields, sums = [], dict.fromkeys(_SUMS, 0)
    for name, field in numbers.items():
        counts_as, meaning = _FIELDS[api].get(name, ("", ""))
        if meaning or (type(field.value) is int and field.value >= 0):
            value = field.count() or 0
            spelt = ".".join(map(str, field.path[len(usage.path) :]))
            fields.append(UsageField(spelt, value, meaning or "Not priced here."))
            for key in counts_as.split():
                sums[key] += value
    prices = find_prices(model, sums["input"]) if model else None
    bill = Bill(_lines(sums, prices), notes=_notes(root, usage))
    return Usage(api, model, tuple(fields), bill)


def _numbers(field: Field, prefix: str = "") -> Iterator[tuple[str, Field]]:
    for key, value in field.mapping().items():
        name, member = prefix + _CAPITAL.sub("_", key).lower(), Field(value, (*field.path, key))
        if isinstance(value, dict):
            yield from _numbers(member, f"{name}.")
        elif member:
            yield name, member


def _api_of(numbers: Mapping[str, Field]) -> str:
    # The field names that Responses and Anthropic share mean the same when no cache is involved.
    known = {api: sum(name in fields for name in numbers) for api, fields in _FIELDS.items()}
    if "input_tokens" in numbers and "total_tokens" not in numbers:
        known["Anthropic Messages"] += 1 - any("input_tokens_details" in name for name in numbers)
    api = max(known, key=lambda each: known[each])
    if next(iter(_FIELDS[api])) not in numbers:
        raise RequestError(
            "No usage found: expected prompt_tokens, input_tokens or promptTokenCount, "
            'at the top or under "usage".'
        )
    return api


def _lines(sums: Mapping[str, int], prices: Prices | None) -> tuple[Line, ...]:
    def rate(*names: str) -> float | None:
        """The first that is listed: without a cache rate, the input rate applies."""
        rates = (getattr(prices, name, None) for name in names)
        return next((each for each in rates if each is not None), None)

    fresh = sums["input"] - sums["read"] - sums["written"] - sums["heard"]
    answer = sums["output"] - sums["reasoning"] - sums["spoken"]
    lines = (
        Line("Input", fresh, rate("input")),
        Line("Cached input", sums["read"], rate("cached_input", "input")),
        Line("Cache write", sums["written"] - sums["hour"], rate("cache_write", "input")),
        Line("Cache write, 1 hour", sums["hour"], rate("cache_write_hour")),
        Line("Audio input", sums["heard"], rate("audio_input")),
        Line("Output", answer, rate("output")),
        Line("Reasoning", sums["reasoning"], rate("output")),
        Line("Audio output", sums["spoken"], rate("audio_output")),
    )
    for line in lines:
        if line.tokens < 0:
            raise RequestError(
                f"This usage does not add up: the parts of the {line.label.lower()} exceed their "
                f"total by {-line.tokens:,}."
            )
    return tuple(line for line in lines if line.tokens)


def _notes(root: Field, usage: Field) -> tuple[str, ...]:
    tier = (root["service_tier"] or usage["service_tier"]).text("default")
    if tier in ("default", "standard", "auto"):
        return ()
    return (f"This call used the {tier[:40]} tier, but is priced here at standard rates.",)
