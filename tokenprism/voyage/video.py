"""`Video`, as in voyageai. It is re-encoded only if its bytes are asked for."""

from contextlib import suppress
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import IO, Any

from tokenprism.errors import TokenprismError
from tokenprism.images.counting import video_tokens
from tokenprism.images.rules.base import Clip, Size
from tokenprism.images.rules.voyage import VIDEO_PIXELS_PER_TOKEN, counted_pixels
from tokenprism.images.video import read_clip
from tokenprism.voyage.encoding import encode_mp4
from tokenprism.voyage.errors import VideoProcessingError

FilePath = str | PathLike[str]


class Video:
    def __init__(
        self,
        data: bytes,
        *,
        model: str,
        optimized: bool = False,
        mime_type: str | None = None,
        num_pixels: int | None = None,
        num_frames: int | None = None,
        estimated_num_tokens: int | None = None,
    ) -> None:
        self._data = data
        self._awaits_encoding = False
        self.model = model
        self.optimized = optimized
        self.mime_type = mime_type
        self.num_pixels = num_pixels
        self.num_frames = num_frames
        self.estimated_num_tokens = estimated_num_tokens

    @classmethod
    def from_path(
        cls,
        path: FilePath,
        *,
        model: str,
        optimize: bool = True,
        optimizer_kwargs: dict[str, Any] | None = None,
    ) -> "Video":
        with Path(path).open("rb") as file:
            return cls.from_file(
                file, model=model, optimize=optimize, optimizer_kwargs=optimizer_kwargs
            )

    @classmethod
    def from_file(
        cls,
        file_obj: IO[bytes],
        *,
        model: str,
        optimize: bool = True,
        optimizer_kwargs: dict[str, Any] | None = None,
    ) -> "Video":
        if optimize:
            return optimize_video(file_obj.read(), model=model, **(optimizer_kwargs or {}))
        video = cls(file_obj.read(), model=model)
        with suppress(TokenprismError):  # as in voyageai, count_usage is where this one fails
            video._state_usage(video.clip)
        return video

    @cached_property
    def clip(self) -> Clip:
        """The size, rate and length of what `to_bytes` gives."""
        return read_clip(self._data, "the video")

    def to_bytes(self) -> bytes:
        if self._awaits_encoding:
            self._data = encode_mp4(self._data, self.clip)
            self._awaits_encoding = False
        return self._data

    def to_file(self, path: FilePath) -> None:
        Path(path).write_bytes(self.to_bytes())

    def _state_usage(self, clip: Clip) -> None:
        count = video_tokens(clip, self.model)
        self.num_pixels = count.billed_pixels
        self.num_frames = count.frames
        self.estimated_num_tokens = count.tokens


def optimize_video(
    video: FilePath | bytes | bytearray | Video,
    *,
    model: str,
    resize: bool = True,
    resize_multiple: int = 28,
    downsample_fps: bool = True,
    max_video_tokens: int | None = 32_000,
) -> Video:
    """Round the sides to `resize_multiple`, and lower the frame rate to fit `max_video_tokens`."""
    if isinstance(video, Video):
        data = video.to_bytes()
    else:
        data = bytes(video) if isinstance(video, bytes | bytearray) else Path(video).read_bytes()
    result = Video(data, model=model, optimized=True, mime_type="video/mp4")
    try:
        source = result.clip
        size, fps = source.size, source.fps
        if resize and resize_multiple > 0:
            cells = Size(*(max(1, round(side / resize_multiple)) for side in size))
            size = cells.times(resize_multiple)
        if downsample_fps and max_video_tokens is not None:
            fps = _rate_within(source, size, max_video_tokens)
        planned = Clip(size, fps, source.seconds)
        result._state_usage(planned)
    except TokenprismError as error:
        raise VideoProcessingError(f"Cannot optimise: {error}") from error
    # The new file lasts a whole number of its own frames.
    result.clip = Clip(size, fps, round(planned.frames / fps, 6))
    result._awaits_encoding = True
    return result


def _rate_within(source: Clip, size: Size, max_tokens: int) -> float:
    affordable = max_tokens // (counted_pixels(size) // VIDEO_PIXELS_PER_TOKEN)
    if affordable < 2:
        raise TokenprismError(f"{max_tokens:,} tokens do not pay for two frames of {size}.")
    fps = min(source.fps, affordable / source.seconds)
    frames = int(fps * source.seconds)
    return (frames - 1) / source.seconds if frames > 1 and frames % 2 else fps
