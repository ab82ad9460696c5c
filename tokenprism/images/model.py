"""A model that takes pictures: its rules by detail level, and where they come from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tokenprism.images.counts import ImageRule, VideoRule

AUTO = "auto"
DETAILS = (AUTO, "low", "medium", "high", "original", "ultra_high")


class Source(NamedTuple):
    maker: str
    url: str
    date: str  # when the rule was last compared with it


@dataclass(frozen=True, eq=False)
class ImageModel:
    name: str
    source: Source
    # By detail level. A model with AUTO alone has no such setting, and ignores it.
    images: Mapping[str, ImageRule]
    videos: Mapping[str, VideoRule] = field(default_factory=dict)
    estimate: str | None = None
    max_file_bytes: int | None = None
    # A (provider, model) in the price data, where the maker lists no price under this name.
    priced_as: tuple[str, str] | None = None
