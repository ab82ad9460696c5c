"""What genai-prices does not say about a model: its family, its limits and its cache.

Each table is read top down, and the first pattern that matches the start of the name wins.
"""

import re

_OUTPUT_LIMITS = (
    (r"gpt-5[.\d]*-chat", 16_384),
    (r"gpt-[56]", 128_000),
    (r"gpt-4\.1", 32_768),
    (r"gpt-4o(?!-2024-05)", 16_384),
    (r"o3", 100_000),
    (r"claude-(haiku|sonnet)-4[-.]5", 64_000),
    (r"claude-(sonnet-4[-.]6|opus-4[-.][78]|[a-z]+-5)", 128_000),
    (r"gemini-(2\.5|3)", 65_536),
)
# These keep their whole output limit out of the window, however little a request reserves.
_INPUT_LIMITS = ((r"gpt-(5\.6|6)", 922_000), (r"gpt-5(?!\.|-chat)", 272_000))
_SHORTEST_CACHED = (
    (r"claude-(opus-5|sonnet-5[-.][5-9]|haiku-5|fable|mythos-5)", 512),
    (r"claude-opus-4[-.]7|gemini-2\.5-pro", 2048),
    (r"claude-(opus-4[-.][56]|haiku-4[-.]5)|gemini-(3\.[1-9]|4)", 4096),
    (r"claude-|gpt-(4o|4\.1|5|6)|o\d", 1024),
)
# Anthropic's own instructions for tool use: when the model may choose, and when it must call.
_TOOL_PROMPTS = (
    (r"claude-opus-4[-.]7", (675, 804)),
    (r"claude-opus-4[-.]8", (290, 410)),
    (r"claude-[a-z]+-4[-.]6", (497, 589)),
    (r"claude-[a-z]+-4[-.]5", (496, 588)),
    (r"claude-[a-z]+-4", (313, 315)),
)
_SONNET_5_TOOL_PROMPT = (354, 474)


def is_model(model: str, pattern: str) -> bool:
    """Whether the name starts with `pattern`, after any "ft:" or "openai/"."""
    prefix = "(?:ft:|openai/|anthropic/|google/)?"
    return re.match(f"{prefix}(?:{pattern})", model.strip().lower()) is not None


def is_claude(model: str) -> bool:
    return is_model(model, "claude")


def is_openai(model: str) -> bool:
    """Served by OpenAI's API, unlike gpt-oss and gpt2."""
    return is_model(model, r"gpt-[3-9]|o\d(?!\d)|chatgpt|codex")


def has_newer_claude_tokenizer(model: str) -> bool:
    return is_model(model, r"claude-(opus-4[-.][7-9]\b|[a-z]+-[5-9]|fable|mythos)")


def claude_tool_prompt(model: str, must_call: bool) -> int:
    found = (sizes for pattern, sizes in _TOOL_PROMPTS if is_model(model, pattern))
    return next(found, _SONNET_5_TOOL_PROMPT)[must_call]


def output_limit(model: str) -> int | None:
    return _look_up(model, _OUTPUT_LIMITS)


def input_limit(model: str) -> int | None:
    return _look_up(model, _INPUT_LIMITS)


def shortest_cached_prefix(model: str) -> int | None:
    return _look_up(model, _SHORTEST_CACHED)


def cacheable(model: str, prefix_tokens: int) -> int:
    """How much of a repeated prefix the provider would serve from its cache."""
    if prefix_tokens < (shortest_cached_prefix(model) or 0):
        return 0
    in_steps = is_openai(model) and not is_model(model, r"gpt-(5\.[6-9]|[6-9])")
    return prefix_tokens - prefix_tokens % 128 if in_steps else prefix_tokens


def _look_up(model: str, table: tuple[tuple[str, int], ...]) -> int | None:
    return next((value for pattern, value in table if is_model(model, pattern)), None)
