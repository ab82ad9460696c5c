"""The picture rules that rows of the model table name, each with its maker's figures."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tokenprism.images.rules import claude, gemini, gemma, llama, mistral, openai, qwen, voyage
from tokenprism.images.rules.base import ImageRule, RefusedError, VideoRule
from tokenprism.models import MODELS, Model

AUTO = "auto"
DETAILS = (AUTO, "low", "medium", "high", "original", "ultra_high")


class RuleSource(NamedTuple):
    maker: str
    url: str
    date: str  # when the rule was last compared with it


@dataclass(frozen=True, eq=False)
class PictureRules:
    source: RuleSource
    # By detail level. A model with AUTO alone has no such setting, and ignores it.
    images: Mapping[str, ImageRule]
    videos: Mapping[str, VideoRule] = field(default_factory=dict)
    estimate: str | None = None
    max_file_bytes: int | None = None


OPENAI = RuleSource(
    "OpenAI", "https://developers.openai.com/api/docs/guides/images-vision", "2027-01"
)
OPENAI_EARLIER = OPENAI._replace(date="2026, early")
CLAUDE = RuleSource(
    "Anthropic", "https://platform.claude.com/docs/en/build-with-claude/vision", "2027-01"
)
CLAUDE_EARLIER = CLAUDE._replace(date="2025")
GEMINI = RuleSource("Google", "https://ai.google.dev/gemini-api/docs/media-resolution", "2027-01")
GEMINI_CROPS = GEMINI._replace(url="https://ai.google.dev/gemini-api/docs/image-understanding")
GEMMA = RuleSource("Google", "https://ai.google.dev/gemma/docs/core/model_card_3", "2027-01")
VOYAGE = RuleSource("Voyage AI", "https://docs.voyageai.com/docs/multimodal-embeddings", "2027-01")
QWEN = RuleSource("Qwen", "https://huggingface.co/docs/transformers/model_doc/qwen2_vl", "2027-01")
MISTRAL = RuleSource("Mistral", "https://github.com/mistralai/mistral-common", "2027-01")
LLAMA = RuleSource("Meta", "https://github.com/meta-llama/llama-models", "2027-01")

ByDetail = dict[str, ImageRule]
Bounds = tuple[int, int | None]  # the longest side, and the budget of patches


def _tiles(base: int, per_tile: int) -> ByDetail:
    high = openai.Tiles(base, per_tile)
    return {AUTO: high, "low": openai.Thumbnail(base), "high": high}


def _patches(percent: int, auto: str, **levels: Bounds) -> ByDetail:
    rules: ByDetail = {
        level: openai.OpenAIPatches(percent, *limits) for level, limits in levels.items()
    }
    return {AUTO: rules[auto], **rules}


def _one_size(percent: int, budget: int) -> ByDetail:
    return _patches(percent, "high", low=(2048, budget), high=(2048, budget))


def _allowances(**levels: int) -> ByDetail:
    return {level: gemini.Allowance(tokens) for level, tokens in levels.items()}


def _frames(audio_per_second: int, **levels: int) -> dict[str, VideoRule]:
    return {
        level: gemini.GeminiFrames(tokens, audio_per_second) for level, tokens in levels.items()
    }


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
GEMINI_2_5: ByDetail = {
    AUTO: gemini.Crops(),
    **_allowances(low=64, medium=256),
    "high": gemini.Crops(),
}
ROUGH = "Google calls its rule rough, and the counts that its API reports differ from it."

QWEN_3: ByDetail = {AUTO: qwen.Cells(32, 65_536, 16_777_216)}
QWEN_3_VIDEO = {AUTO: qwen.TimedFramePairs()}
QWEN_2: ByDetail = {AUTO: qwen.Cells(28, 3136, 12_845_056)}
QWEN_2_VIDEO = {AUTO: qwen.FramePairs()}

# fmt: off
RULES = {
    "gpt-6-astra": PictureRules(OPENAI, GPT_6),
    "gpt-5.6": PictureRules(OPENAI, GPT_5_6),
    "gpt-5.5": PictureRules(OPENAI, GPT_5_5),
    "gpt-5.4": PictureRules(OPENAI, GPT_5_4),
    "gpt-5.2": PictureRules(OPENAI, _one_size(120, 6144)),
    "gpt-5": PictureRules(OPENAI, _tiles(70, 140)),
    "gpt-5-mini": PictureRules(OPENAI_EARLIER, _one_size(120, 1536), estimate=OLD_LIMITS),
    "gpt-5-nano": PictureRules(OPENAI_EARLIER, _one_size(150, 1536), estimate=OLD_LIMITS),
    "gpt-4o": PictureRules(OPENAI, _tiles(85, 170)),
    "gpt-4o-mini": PictureRules(OPENAI, _tiles(2833, 5667)),
    "gpt-4.1-mini": PictureRules(OPENAI, _one_size(162, 6144)),
    "gpt-4.1-nano": PictureRules(OPENAI_EARLIER, _one_size(246, 1536), estimate=OLD_LIMITS),
    "o4-mini": PictureRules(OPENAI_EARLIER, _one_size(172, 1536), estimate=OLD_LIMITS),
    "o1": PictureRules(OPENAI, _tiles(75, 150)),

    "claude-4.7": PictureRules(CLAUDE, {AUTO: claude.ClaudePatches(2576, 4784)},
                               max_file_bytes=CLAUDE_BYTES),
    "claude-4": PictureRules(CLAUDE, {AUTO: claude.ClaudePatches(1568, 1568)},
                             max_file_bytes=CLAUDE_BYTES),
    "claude-3": PictureRules(CLAUDE_EARLIER, {AUTO: claude.Area(1568, 1600)},
                             estimate="Anthropic gave this older rule as an approximation.",
                             max_file_bytes=CLAUDE_BYTES),

    "gemini-3": PictureRules(GEMINI, GEMINI_3, GEMINI_3_VIDEO,
                             "Google publishes a ceiling; real counts run a little lower."),
    "gemini-2.5": PictureRules(GEMINI_CROPS, GEMINI_2_5,
                               _frames(32, auto=256, low=64, medium=256, high=256),
                               f"{ROUGH} It has billed pictures at a flat 258."),
    "gemini-2.0": PictureRules(GEMINI_CROPS, {AUTO: gemini.Crops()}, _frames(32, auto=263), ROUGH),
    "gemma-3": PictureRules(GEMMA, {AUTO: gemma.OneSquare(896, 56)}),

    "voyage-multimodal-3.5": PictureRules(VOYAGE, {AUTO: voyage.Pixels()},
                                          {AUTO: voyage.VoyageFrames()}, max_file_bytes=20_000_000),
    "voyage-multimodal-3": PictureRules(VOYAGE, {AUTO: voyage.Pixels()}, max_file_bytes=20_000_000),

    "qwen3-vl": PictureRules(QWEN, QWEN_3, QWEN_3_VIDEO),
    "qwen2-vl": PictureRules(QWEN, QWEN_2, QWEN_2_VIDEO),
    "mistral-small-3.1": PictureRules(MISTRAL, {AUTO: mistral.Rows(28, 1540)}),
    "pixtral-12b": PictureRules(MISTRAL, {AUTO: mistral.Rows(16, 1024)}),
    "llama-4": PictureRules(LLAMA, {AUTO: llama.Canvas()}),
}
# fmt: on

IMAGE_MODELS = {
    name: model for name, model in MODELS.items() if model.image_rule and model.kind != "encoding"
}
"""The models whose pictures can be counted, current ones first."""
DEFAULT_MODELS = (
    "gpt-5.6-sol",
    "gpt-4o",
    "claude-opus-5-6",
    "gemini-3.8-flash",
    "voyage-multimodal-3.5",
)
VOYAGE_MODELS = [name for name, model in IMAGE_MODELS.items() if model.maker == VOYAGE.maker]


def rules_of(model: Model) -> PictureRules:
    if model.image_rule:
        return RULES[model.image_rule]
    if model.takes_images is False:
        raise RefusedError(f"{model.name} takes no images.")
    if model.kind == "encoding":
        raise RefusedError(f"{model.name} is a vocabulary, and takes no images. Name a model.")
    raise RefusedError(f"No rule is known for how {model.name} counts images.")
