"""Voyage's rules: pixels are counted, whatever their shape."""

import math
from dataclasses import dataclass

from tokenprism.images.rules.base import Clip, Count, Placement, RefusedError, Size

MIN_PIXELS = 50_000
MAX_PIXELS = 2_000_000
MAX_ACCEPTED_PIXELS = 16_000_000
IMAGE_PIXELS_PER_TOKEN = 560
VIDEO_PIXELS_PER_TOKEN = 1120


@dataclass(frozen=True)
class Pixels:
    def count(self, size: Size) -> Count:
        if size.area > MAX_ACCEPTED_PIXELS:
            raise RefusedError(
                f"Voyage refuses more than {MAX_ACCEPTED_PIXELS:,} pixels, "
                f"and {size} is {size.area:,}."
            )
        return count_pixels(size)


def count_pixels(size: Size) -> Count:
    """The count without the API's limit on size, as Voyage's client gives it."""
    pixels, layout, step = _clamp(size)
    tokens = pixels // IMAGE_PIXELS_PER_TOKEN
    divide = f"{pixels:,} ÷ {IMAGE_PIXELS_PER_TOKEN}, rounded down = {tokens:,} tokens."
    return Count(tokens, layout, (step, divide), billed_pixels=pixels)


@dataclass(frozen=True)
class VoyageFrames:
    def count(self, clip: Clip, fps: float | None) -> Count:
        rate = clip.rate(fps)
        frames = int(rate * clip.seconds) // 2 * 2
        if frames == 0:
            raise RefusedError("Voyage takes frames in pairs, and this gives fewer than two.")
        per_frame, layout, step = _clamp(clip.size)
        pixels = per_frame * frames
        tokens = pixels // VIDEO_PIXELS_PER_TOKEN
        steps = (
            f"Take frames in whole pairs, at {rate:.4g} a second: {frames:,}.",
            step,
            f"{frames:,} × {per_frame:,} ÷ {VIDEO_PIXELS_PER_TOKEN:,}, rounded down "
            f"= {tokens:,} tokens.",
        )
        estimate = None
        if clip.is_uneven:
            estimate = (
                f"The file holds {clip.stored_frames:,} frames, not the {clip.frames:,} of its "
                "stated rate and length, by which Voyage's client counts."
            )
        elif per_frame != clip.size.area:
            estimate = "Voyage's pixel bounds for a picture are assumed to hold for a frame too."
        return Count(tokens, layout, steps, estimate, billed_pixels=pixels, frames=frames)


def counted_pixels(size: Size) -> int:
    return min(max(size.area, MIN_PIXELS), MAX_PIXELS)


def _clamp(size: Size) -> tuple[int, Placement, str]:
    pixels = counted_pixels(size)
    step = f"{size} is {size.area:,} pixels"
    if pixels == size.area:
        return pixels, Placement(size), f"{step}."
    picture = size.with_long_side(round(max(size) * math.sqrt(pixels / size.area)))
    bound = "most" if pixels == MAX_PIXELS else "least"
    return pixels, Placement(picture), f"{step}; scale it to {pixels:,}, the {bound} that counts."
