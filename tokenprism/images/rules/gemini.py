"""Google's rules: crops before Gemini 3, a flat allowance since, and video by the frame."""

import math
from dataclasses import dataclass

from tokenprism.images.rules.base import Clip, Count, Placement, Size

TOKENS_PER_CROP = 258
SMALL_SIDE = 384
DEFAULT_FPS = 1.0


@dataclass(frozen=True)
class Crops:
    def count(self, size: Size) -> Count:
        if max(size) <= SMALL_SIDE:
            step = f"Neither side passes {SMALL_SIDE} px, so it is {TOKENS_PER_CROP} tokens."
            return Count(TOKENS_PER_CROP, Placement(size), (step,))
        side = max(1, min(size) * 2 // 3)
        grid = size.cells(side)
        tokens = TOKENS_PER_CROP * grid.area
        steps = (
            f"A crop is two thirds of the shorter side: {side} px.",
            f"Cover it with crops, each then scaled to 768 px: {grid} = {grid.area:,}.",
            f"{grid.area:,} × {TOKENS_PER_CROP} = {tokens:,} tokens.",
        )
        return Count(tokens, Placement(size, side, grid, "crop", TOKENS_PER_CROP), steps)


@dataclass(frozen=True)
class Allowance:
    tokens: int

    def count(self, size: Size) -> Count:
        steps = (
            f"At this media resolution a picture of any size gets up to {self.tokens:,} tokens.",
            "Google publishes neither the size that the model gets nor its grid.",
        )
        return Count(self.tokens, Placement(size), steps)


@dataclass(frozen=True)
class GeminiFrames:
    per_frame: int
    audio_per_second: int

    def count(self, clip: Clip, fps: float | None) -> Count:
        rate = clip.rate(fps or DEFAULT_FPS)
        frames = max(1, round(clip.seconds * rate))
        tokens = frames * self.per_frame
        steps = [
            f"Take frames at {rate:.4g} a second: {frames:,}.",
            f"{frames:,} × {self.per_frame} = {tokens:,} tokens, at any frame size.",
        ]
        sound = math.ceil(clip.seconds * self.audio_per_second) if clip.has_audio else 0
        if sound:
            steps.append(
                f"Sound adds {self.audio_per_second} a second: "
                f"{tokens:,} + {sound:,} = {tokens + sound:,} tokens."
            )
        layout = Placement(clip.size)
        return Count(tokens + sound, layout, tuple(steps), frames=frames, audio_tokens=sound)
