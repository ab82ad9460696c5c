"""Finding the usage in whatever was pasted: a response, a stream, or a fragment."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.models.usage_shapes import UsageShape, shape_of

MAX_CHARACTERS = 50_000_000
MAX_FIELDS = 2000
MAX_AMOUNT = 10**15
_MAX_DEPTH = 8
# Those of a stream's event, and of a line of a batch's output.
_WRAPPERS = ("result", "response", "body", "message")
_USAGE_KEYS = ("usage", "usageMetadata", "usage_metadata")
_MODEL_KEYS = ("model", "modelVersion", "model_version", "modelId")
_EVENT = re.compile(r"^data: ?(\{.*\})\s*?$", re.MULTILINE)


@dataclass(frozen=True)
class ModelResponse:
    shape: UsageShape
    usage: Mapping[str, Any]
    """Without its nulls, and for Gemini in the camel case of its REST API."""
    model: str
    settings: Mapping[str, str]
    """The usage's fields that are words, such as `speed`, and the response's `service_tier`."""
    tool_calls: Mapping[str, int]
    """How often each of the maker's own tools ran, where that stands outside the usage."""
    is_first_event: bool


def read_response(pasted: Any) -> ModelResponse:
    """Take JSON text, or the value that it stands for."""
    root = _parse(pasted) if isinstance(pasted, str) else pasted
    if not isinstance(root, Mapping):
        raise _no_usage()
    is_first_event = root.get("type") == "message_start"
    for key in _WRAPPERS:
        if isinstance(root.get(key), Mapping) and not any(root.get(k) for k in _USAGE_KEYS):
            root = root[key]
    found = next((root[key] for key in _USAGE_KEYS if isinstance(root.get(key), Mapping)), root)
    usage = _tidied(found, to_camel_case="prompt_token_count" in found)
    if usage.keys() == {"total_tokens"}:  # Voyage's embeddings, where all is input
        usage["prompt_tokens"] = usage.pop("total_tokens")
    if (shape := shape_of(usage)) is None:
        raise _no_usage()
    if sum(1 for _ in numbers(usage)) > MAX_FIELDS:
        raise TokenprismError(f"This usage has more than {MAX_FIELDS:,} fields.")
    words = {"service_tier": root.get("service_tier"), **usage}
    return ModelResponse(
        shape,
        usage,
        next((root[key] for key in _MODEL_KEYS if isinstance(root.get(key), str)), ""),
        {key: value.lower()[:40] for key, value in words.items() if isinstance(value, str)},
        _tool_calls(root),
        is_first_event,
    )


def numbers(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each number with its path, and each other value that stands where a count should."""
    if isinstance(value, Mapping):
        for key, member in value.items():
            yield from numbers(member, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for place, member in enumerate(value):
            yield from numbers(member, f"{path}[{place}]")
    elif type(value) in (int, float) or re.search(r"(?i)(tokens|count|requests|pixels)$", path):
        yield path, value


def _parse(text: str) -> Any:
    if len(text) > MAX_CHARACTERS:
        raise TokenprismError(f"A response may have {MAX_CHARACTERS:,} characters at most.")
    text = text.removeprefix("\ufeff").strip(", \t\r\n")
    try:
        if events := _EVENT.findall(text):
            return _end_of_stream([json.loads(event) for event in events if "usage" in event])
        text = text.removeprefix("data:")  # one event, laid out over several lines
        return json.loads(f"{{{text}}}" if text.startswith('"') else text)
    except json.JSONDecodeError as error:
        raise TokenprismError(f"This is not JSON: {error.msg}, on line {error.lineno}.") from None
    except (RecursionError, ValueError):
        raise TokenprismError("This JSON is nested too deeply, or has a huge number.") from None


def _end_of_stream(events: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The last event with a usage. Anthropic's only updates the counts of the first."""
    counted = [
        event
        for event in events
        if any(part.get(key) for part in _with_wrapped(event) for key in _USAGE_KEYS)
    ]
    names = {
        str(name)
        for event in counted
        for part in _with_wrapped(event)
        if (name := part.get("id") or part.get("responseId"))
    }
    if len(names) > 1:
        raise TokenprismError(f"These are the streams of {len(names):,} responses. Give one.")
    if not counted:
        return None
    first, last = counted[0].get("message"), counted[-1]
    usages = _objects([part.get("usage") for part in _objects([first, last])])
    if last.get("type") != "message_delta" or not isinstance(first, Mapping):
        return last
    given = (field for usage in usages for field in usage.items() if field[1] is not None)
    return {**first, "usage": dict(given)}


def _with_wrapped(event: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return _objects([event, *map(event.get, _WRAPPERS)])


def _tidied(value: Any, to_camel_case: bool, depth: int = 0) -> Any:
    if depth > _MAX_DEPTH:
        raise TokenprismError("This is nested too deeply to be a usage object.")
    if isinstance(value, list):
        return [_tidied(member, to_camel_case, depth + 1) for member in value]
    if not isinstance(value, Mapping):
        return value
    return {
        _camel_case(str(key)) if to_camel_case else str(key): _tidied(
            item, to_camel_case, depth + 1
        )
        for key, item in value.items()
        if item is not None
    }


def _camel_case(name: str) -> str:
    return re.sub(r"_([a-z])", lambda found: found[1].upper(), name)


def _tool_calls(root: Mapping[str, Any]) -> Counter[str]:
    calls = Counter(str(item.get("type")) for item in _objects(root.get("output")))
    for candidate in _objects(root.get("candidates")):
        for found in _objects(
            [candidate.get("groundingMetadata"), candidate.get("grounding_metadata")]
        ):
            queries = found.get("webSearchQueries") or found.get("web_search_queries")
            calls["web_search_call"] += len(queries) if isinstance(queries, list) else 0
    return calls


def _objects(value: Any) -> list[Mapping[str, Any]]:
    return [each for each in value if isinstance(each, Mapping)] if isinstance(value, list) else []


def _no_usage() -> TokenprismError:
    return TokenprismError(
        "No usage found: expected prompt_tokens, input_tokens or promptTokenCount, "
        'at the top or under "usage".'
    )
