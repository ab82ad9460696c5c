"""Counting for a named model: check the input, choose the rule, label estimates."""

import math
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import TypeVar

from tokenprism.errors import TokenprismError
from tokenprism.images.catalog import AUTO, DETAILS, rules_of
from tokenprism.images.limits import MAX_SIDE
from tokenprism.images.rules import qwen
from tokenprism.images.rules.base import Clip, Count, RefusedError, Size
from tokenprism.models import Model, find_model

Rule = TypeVar("Rule")


def image_tokens(
    width: int,
    height: int,
    model: str | Model,
    detail: str | None = None,
    *,
    max_pixels: int | None = None,
) -> Count:
    """The tokens that `model` spends on a picture of this size.

    `detail` is OpenAI's detail or Gemini's media resolution, and `max_pixels` is Qwen's budget.
    Models without such a setting ignore it. A size that the model refuses raises `RefusedError`.

    >>> image_tokens(1024, 1024, "gpt-4o").tokens
    765
    """
    return count_image(_checked(width, height), find_model(model), detail, max_pixels)


def video_tokens(
    clip: Clip, model: str | Model, detail: str | None = None, *, fps: float | None = None
) -> Count:
    """The tokens that `model` spends on a video, sampled at `fps` or as its maker does by default.

    >>> video_tokens(Clip(Size(640, 360), fps=16, seconds=4), "voyage-multimodal-3.5").tokens
    13165
    """
    row = find_model(model)
    for amount in (clip.fps, clip.seconds, 1 if fps is None else fps):
        if not 0 < amount < math.inf:
            raise TokenprismError(f"Frame rates and lengths must be above 0, not {amount}.")
    if not (videos := rules_of(row).videos):
        raise RefusedError(f"{row.maker} publishes no rule for video in {row.name}.")
    clip = replace(clip, size=_checked(*clip.size))
    return _labelled(_at_detail(videos, detail, row).count(clip, fps), row)


def count_image(
    size: Size, model: Model, detail: str | None = None, max_pixels: int | None = None
) -> Count:
    rule = _at_detail(rules_of(model).images, detail, model)
    if max_pixels is not None and max_pixels < 1:
        raise TokenprismError(f"A budget of pixels must be above 0, not {max_pixels}.")
    if max_pixels and isinstance(rule, qwen.Cells):
        rule = replace(rule, max_pixels=max_pixels)
    return _labelled(rule.count(size), model)


def _at_detail(rules: Mapping[str, Rule], detail: str | None, model: Model) -> Rule:
    level = str(detail or AUTO).strip().lower()
    if level not in DETAILS:
        raise TokenprismError(f"{level[:40]!r} is no detail level. Try {', '.join(DETAILS)}.")
    if len(rules) == 1:
        return rules[AUTO]
    if level not in rules:
        raise RefusedError(f"{model.name} has no {level} detail here. It has {', '.join(rules)}.")
    return rules[level]


def _checked(width: int, height: int) -> Size:
    for side in (width, height):
        if not isinstance(side, Integral) or not 1 <= int(side) <= MAX_SIDE:
            raise TokenprismError(
                f"A width or height must be a whole number from 1 to {MAX_SIDE:,}, not {side!r}."
            )
    return Size(int(width), int(height))


def _labelled(count: Count, model: Model) -> Count:
    reasons = (model.image_estimate, rules_of(model).estimate)
    estimate = " ".join(filter(None, reasons))
    return replace(count, estimate=estimate) if estimate else count
