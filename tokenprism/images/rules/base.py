"""What the rules take and give: sizes, clips, placements and counts."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tokenprism.errors import TokenprismError
from tokenprism.figure import Certainty, Figure


class RefusedError(TokenprismError):
    """A model does not accept this picture or video, or this setting."""


class Size(NamedTuple):
    """A width and a height: of a picture in pixels, or of a grid in cells."""

    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width} × {self.height}"

    @property
    def area(self) -> int:
        return self.width * self.height

    def times(self, factor: int) -> "Size":
        return Size(self.width * factor, self.height * factor)

    def cells(self, side: int) -> "Size":
        """The columns and rows of squares that cover this size."""
        return Size(-(-self.width // side), -(-self.height // side))

    def with_long_side(self, long: int) -> "Size":
        """The same shape at another size, with the shorter side rounded to a pixel or more."""
        short = max(1, round(min(self) * long / max(self)))
        return Size(long, short) if self.width >= self.height else Size(short, long)

    def within(self, edge: int) -> "Size":
        """Shrunk, if need be, until neither side passes `edge`."""
        return self.with_long_side(edge) if max(self) > edge else self


ONE_CELL = Size(1, 1)


@dataclass(frozen=True)
class Clip:
    """What counting needs to know of a video."""

    size: Size
    fps: float
    seconds: float
    has_audio: bool = False
    stored_frames: int | None = None  # what the file really holds

    @property
    def frames(self) -> int:
        return max(1, round(self.fps * self.seconds))

    @property
    def is_uneven(self) -> bool:
        """Whether the rate and length misstate the frames, as in a recording of a screen."""
        stored = self.stored_frames or self.frames
        return abs(stored - self.frames) > max(2, self.frames / 50)

    def rate(self, wanted: float | None) -> float:
        """The rate at which frames are taken: no more can be had than the video holds."""
        return min(wanted or self.fps, self.fps)


@dataclass(frozen=True)
class Placement:
    """The picture as a model gets it: resized, at the top left of a grid of square cells."""

    picture: Size
    cell: int | None = None  # None where the maker publishes no grid
    grid: Size = ONE_CELL
    cell_name: str = "patch"
    cell_tokens: float = 1

    @property
    def canvas(self) -> Size:
        """The picture with its padding."""
        return self.grid.times(self.cell) if self.cell else self.picture


@dataclass(frozen=True)
class Count:
    """The tokens of a picture or video, and how they come about."""

    tokens: int
    layout: Placement
    steps: tuple[str, ...]
    estimate: str | None = None  # why the figure may be off; None where it is exact
    billed_pixels: int | None = None  # for models that charge by the pixel
    frames: int | None = None  # for video: the frames that the model takes
    audio_tokens: int = 0  # the part of `tokens` that is sound

    @property
    def figure(self) -> Figure:
        if self.estimate:
            return Figure(self.tokens, Certainty.ESTIMATE, (self.estimate,))
        return Figure(self.tokens)


class ImageRule(Protocol):
    def count(self, size: Size) -> Count: ...


class VideoRule(Protocol):
    def count(self, clip: Clip, fps: float | None) -> Count:
        """Count `clip` sampled at `fps` frames a second, or as the maker does by default."""
