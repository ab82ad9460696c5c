"""The models that take pictures, current ones first. A new model is one row, or one more name."""

import re
from difflib import get_close_matches
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.images.counts import ImageRule, VideoRule
from tokenprism.images.model import AUTO, ImageModel, Source
from tokenprism.images.rules import claude, gemini, llama, mistral, openai, qwen, voyage

OPENAI = Source("OpenAI", "https://developers.openai.com/api/docs/guides/images-vision", "2027-01")
OPENAI_EARLIER = OPENAI._replace(date="2026, early")
CLAUDE = Source(
    "Anthropic", "https://platform.claude.com/docs/en/build-with-claude/vision", "2027-01"
)
CLAUDE_EARLIER = CLAUDE._replace(date="2025")
GEMINI = Source("Google", "https://ai.google.dev/gemini-api/docs/media-resolution", "2027-01")
GEMINI_CROPS = GEMINI._replace(url="https://ai.google.dev/gemini-api/docs/image-understanding")
VOYAGE = Source("Voyage AI", "https://docs.voyageai.com/docs/multimodal-embeddings", "2027-01")
QWEN = Source("Qwen", "https://huggingface.co/docs/transformers/model_doc/qwen2_vl", "2027-01")
MISTRAL = Source("Mistral", "https://github.com/mistralai/mistral-common", "2027-01")
LLAMA = Source("Meta", "https://github.com/meta-llama/llama-models", "2027-01")

Rules = dict[str, ImageRule]
Limits = tuple[int, int | None]  # the longest side, and the budget of patches


def _tiles(base: int, per_tile: int) -> Rules:
    high = openai.Tiles(base, per_tile)
    return {AUTO: high, "low": openai.Thumbnail(base), "high": high}


def _patches(percent: int, auto: str, **levels: Limits) -> Rules:
    rules: Rules = {level: openai.Patches(percent, *limits) for level, limits in levels.items()}
    return {AUTO: rules[auto], **rules}


def _one_size(percent: int, budget: int) -> Rules:
    return _patches(percent, "high", low=(2048, budget), high=(2048, budget))


def _allowances(**levels: int) -> Rules:
    return {level: gemini.Allowance(tokens) for level, tokens in levels.items()}


def _frames(audio_per_second: int, **levels: int) -> dict[str, VideoRule]:
    return {level: gemini.Frames(tokens, audio_per_second) for level, tokens in levels.items()}


def _rows(names: str, source: Source, images: Rules, **more: Any) -> list[ImageModel]:
    return [ImageModel(name, source, images, **more) for name in names.split()]


GPT_6 = _patches(120, "original", low=(512, None), high=(65535, 2500), original=(65535, None))
GPT_5_6 = _patches(120, "original", low=(512, None), high=(2048, 2500), original=(65535, None))
GPT_5_5 = _patches(120, "original", low=(512, None), high=(2048, 2500), original=(6000, 10_000))
GPT_5_4 = _patches(120, "high", low=(2048, 6144), high=(2048, 2500), original=(6000, 10_000))
OLD_LIMITS = (
    "OpenAI's guide now gives only this model's multiplier; its limits are from early 2026."
)

CLAUDE_BYTES = 7_500_000  # 10 MB as base64

GEMINI_3 = _allowances(auto=1120, low=280, medium=560, high=1120, ultra_high=2240)
GEMINI_3_VIDEO = _frames(25, auto=70, low=70, medium=70, high=280)
GEMINI_2_5: Rules = {
    AUTO: gemini.Crops(),
    **_allowances(low=64, medium=256),
    "high": gemini.Crops(),
}
ROUGH = "Google calls its rule rough, and the counts that its API reports differ from it."

QWEN_3: Rules = {AUTO: qwen.Cells(32, 65_536, 16_777_216)}
QWEN_3_VIDEO = {AUTO: qwen.TimedFramePairs()}
QWEN_2: Rules = {AUTO: qwen.Cells(28, 3136, 12_845_056)}
QWEN_2_VIDEO = {AUTO: qwen.FramePairs()}

# fmt: off
_MODELS = [
    *_rows("gpt-6-astra", OPENAI, GPT_6),
    *_rows("gpt-6.3-astra gpt-6.2-astra gpt-6.2-sol gpt-6.1-sol gpt-6.1-terra gpt-6-sol gpt-6-luna",
           OPENAI, GPT_6, estimate="OpenAI publishes no rule for it; gpt-6-astra's is used."),
    *_rows("gpt-5.6-sol gpt-5.6-terra gpt-5.6-luna", OPENAI, GPT_5_6),
    *_rows("gpt-5.5", OPENAI, GPT_5_5),
    *_rows("gpt-5.4 gpt-5.4-mini gpt-5.4-nano", OPENAI, GPT_5_4),
    *_rows("gpt-5.2", OPENAI, _one_size(120, 6144)),
    *_rows("gpt-5.1 gpt-5", OPENAI, _tiles(70, 140)),
    *_rows("gpt-5-mini", OPENAI_EARLIER, _one_size(120, 1536), estimate=OLD_LIMITS),
    *_rows("gpt-5-nano", OPENAI_EARLIER, _one_size(150, 1536), estimate=OLD_LIMITS),
    *_rows("gpt-4o gpt-4.1 gpt-4.5", OPENAI, _tiles(85, 170)),
    *_rows("gpt-4o-mini", OPENAI, _tiles(2833, 5667)),
    *_rows("gpt-4.1-mini", OPENAI, _one_size(162, 6144)),
    *_rows("gpt-4.1-nano", OPENAI_EARLIER, _one_size(246, 1536), estimate=OLD_LIMITS),
    *_rows("o4-mini", OPENAI_EARLIER, _one_size(172, 1536), estimate=OLD_LIMITS),
    *_rows("o3 o1 o1-pro", OPENAI, _tiles(75, 150)),
    *_rows("gpt-4-turbo chatgpt-4o", OPENAI, _tiles(85, 170),
           estimate="OpenAI's guide no longer lists it; gpt-4o's rule is used."),

    *_rows("claude-opus-5-6 claude-sonnet-5-6 claude-opus-5-5 claude-sonnet-5-5 claude-haiku-5-5 "
           "claude-fable-5-2 claude-fable-5-1 claude-fable-5 claude-mythos-5-2 claude-opus-5 "
           "claude-sonnet-5 claude-opus-4-8 claude-opus-4-7",
           CLAUDE, {AUTO: claude.Patches(2576, 4784)}, max_file_bytes=CLAUDE_BYTES),
    *_rows("claude-opus-4-6 claude-sonnet-4-6 claude-opus-4-5 claude-sonnet-4-5 claude-haiku-4-5 "
           "claude-opus-4-1 claude-opus-4-0 claude-sonnet-4-0",
           CLAUDE, {AUTO: claude.Patches(1568, 1568)}, max_file_bytes=CLAUDE_BYTES),
    *_rows("claude-3-7-sonnet claude-3-5-sonnet claude-3-5-haiku claude-3-opus claude-3-haiku",
           CLAUDE_EARLIER, {AUTO: claude.Area(1568, 1600)}, max_file_bytes=CLAUDE_BYTES,
           estimate="Anthropic gave this older rule as an approximation."),

    *_rows("gemini-3.8-flash gemini-3.7-flash gemini-3.6-flash gemini-3.5-flash "
           "gemini-3.5-flash-lite gemini-3.1-pro-preview gemini-3.1-flash-lite "
           "gemini-3-pro-preview gemini-3-flash-preview", GEMINI, GEMINI_3, videos=GEMINI_3_VIDEO,
           estimate="Google publishes a ceiling; real counts run a little lower."),
    *_rows("gemini-4-argon gemini-4-carbon gemini-4-hydrogen gemini-4-neon", GEMINI, GEMINI_3,
           videos=GEMINI_3_VIDEO,
           estimate="No figures for Gemini 4 are known; Gemini 3's are used."),
    *_rows("gemini-2.5-pro gemini-2.5-flash gemini-2.5-flash-lite", GEMINI_CROPS, GEMINI_2_5,
           videos=_frames(32, auto=256, low=64, medium=256, high=256), estimate=ROUGH),
    *_rows("gemini-2.0-flash gemini-2.0-flash-lite", GEMINI_CROPS, {AUTO: gemini.Crops()},
           videos=_frames(32, auto=263), estimate=ROUGH),

    *_rows("voyage-multimodal-3.5", VOYAGE, {AUTO: voyage.Pixels()},
           videos={AUTO: voyage.Frames()}, max_file_bytes=20_000_000),
    *_rows("voyage-multimodal-3", VOYAGE, {AUTO: voyage.Pixels()}, max_file_bytes=20_000_000),

    *_rows("Qwen/Qwen3.5-27B", QWEN, QWEN_3, videos=QWEN_3_VIDEO,
           priced_as=("openrouter", "qwen/qwen3.5-27b")),
    *_rows("Qwen/Qwen3-VL-8B-Instruct", QWEN, QWEN_3, videos=QWEN_3_VIDEO,
           priced_as=("openrouter", "qwen/qwen3-vl-8b-instruct")),
    *_rows("Qwen/Qwen2.5-VL-7B-Instruct", QWEN, QWEN_2, videos=QWEN_2_VIDEO,
           priced_as=("openrouter", "qwen/qwen-2.5-vl-7b-instruct")),
    *_rows("Qwen/Qwen2-VL-7B-Instruct", QWEN, QWEN_2, videos=QWEN_2_VIDEO),

    *_rows("mistral-small-2503", MISTRAL, {AUTO: mistral.Rows(28, 1540)},
           priced_as=("mistral", "mistral-small-3.1-24b-instruct")),
    *_rows("pixtral-12b-2409", MISTRAL, {AUTO: mistral.Rows(16, 1024)},
           priced_as=("mistral", "pixtral-12b")),

    *_rows("meta-llama/Llama-4-Scout-17B-16E-Instruct", LLAMA, {AUTO: llama.Canvas()},
           priced_as=("openrouter", "meta-llama/llama-4-scout")),
    *_rows("meta-llama/Llama-4-Maverick-17B-128E-Instruct", LLAMA, {AUTO: llama.Canvas()},
           priced_as=("openrouter", "meta-llama/llama-4-maverick")),
]
# fmt: on

MODELS = {model.name: model for model in _MODELS}
DEFAULT_MODELS = (
    "gpt-5.6-sol",
    "gpt-4o",
    "claude-opus-5-6",
    "gemini-3.8-flash",
    "voyage-multimodal-3.5",
)
VOYAGE_MODELS = [model.name for model in _MODELS if model.source is VOYAGE]

# Other names for a row, and the same family at other sizes: these share the rule but not the price.
_ALIASES = {
    "claude-opus-4": "claude-opus-4-0",
    "claude-sonnet-4": "claude-sonnet-4-0",
    "gpt-4-5-preview": "gpt-4.5",
    "pixtral-12b": "pixtral-12b-2409",
    "mistral-small-3-1": "mistral-small-2503",
    "mistral-small-3-1-24b-instruct-2503": "mistral-small-2503",
    "llama4": "meta-llama/Llama-4-Scout-17B-16E-Instruct",
    "llama-4-scout": "meta-llama/Llama-4-Scout-17B-16E-Instruct",
    "llama-4-maverick": "meta-llama/Llama-4-Maverick-17B-128E-Instruct",
}
_FAMILIES = {
    r"qwen2(-5)?-vl(-\d+b.*)?": "Qwen/Qwen2.5-VL-7B-Instruct",
    r"qwen3-(vl|5)(-\d[\d-]*b.*)?": "Qwen/Qwen3-VL-8B-Instruct",
    r"llama-4-(scout|maverick)-17b.*": "meta-llama/Llama-4-Scout-17B-16E-Instruct",
}
_RELEASE = re.compile(r"(-\d{4}-\d\d-\d\d|[-@]\d{8}|-latest|-00\d)$")


def _plain(name: str) -> str:
    """A name without its owner, fine-tuning suffix, release date, letter case and dots."""
    name = name.strip().lower().rpartition("/")[2]
    if name.startswith("ft:"):
        name = name.split(":")[1]
    return _RELEASE.sub("", name).replace(".", "-")


_BY_PLAIN_NAME = {_plain(name): model for name, model in MODELS.items()}
_BY_PLAIN_NAME |= {alias: MODELS[name] for alias, name in _ALIASES.items()}


def find_model(name: str) -> ImageModel:
    """The row for a model's name, in any letter case, with or without its release date."""
    plain = _plain(name[:200])
    if plain in _BY_PLAIN_NAME:
        return _BY_PLAIN_NAME[plain]
    for pattern, relative in _FAMILIES.items():
        if re.fullmatch(pattern, plain):
            row = MODELS[relative]
            return ImageModel(name.strip(), row.source, row.images, row.videos)
    near = [_BY_PLAIN_NAME[each].name for each in get_close_matches(plain, _BY_PLAIN_NAME)]
    names = " or ".join(dict.fromkeys(near) or DEFAULT_MODELS)
    raise TokenprismError(f"No rule for pictures is known for {name[:200]!r}. Try {names}.")
