"""How many tokens a picture or video takes, for each model, and why."""

from tokenprism.images.counting import image_tokens, video_tokens
from tokenprism.images.rules.base import Clip, Count, RefusedError, Size

__all__ = ["Clip", "Count", "RefusedError", "Size", "image_tokens", "video_tokens"]
