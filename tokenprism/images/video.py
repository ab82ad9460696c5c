"""Opening videos: their size, rate and length, and a first frame."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import av
from av.container import InputContainer
from PIL import Image

from tokenprism.errors import TokenprismError
from tokenprism.images.limits import MAX_DECODED_PIXELS, MAX_VIDEO_BYTES
from tokenprism.images.reading import naming_damage
from tokenprism.images.rules.base import Clip, Size

# FFmpeg would otherwise follow a playlist to other files and to URLs.
_OPTIONS = {
    "format_whitelist": "mov,matroska,avi",
    "protocol_whitelist": "none",
    "max_pixels": str(MAX_DECODED_PIXELS),
}
_HIGHEST_REAL_FPS = 480
_LONGEST_CODEC_DELAY = 0.5


@contextmanager
def open_video(data: bytes, name: str) -> Iterator[InputContainer]:
    if len(data) > MAX_VIDEO_BYTES:
        raise TokenprismError(f"{name} is over the limit of {MAX_VIDEO_BYTES // 10**6} MB a video.")
    with (
        naming_damage(name),
        av.open(io.BytesIO(data), "r", options=_OPTIONS) as container,
    ):
        if not container.streams.video:
            raise TokenprismError(f"{name} has no video track.")
        yield container


def read_clip(data: bytes, name: str) -> Clip:
    """The upright size, the frame rate and the length. Only the first frame is decoded."""
    with open_video(data, name) as container:
        stream = container.streams.video[0]
        frames, played = _walk(container)
        stated = container.duration / av.time_base if container.duration else None
        if stated and played < stated * 0.9 - 0.2:
            raise TokenprismError(
                f"{name} is cut short: it ends at {played:.1f} of {stated:.1f} s."
            )
        # Browsers record WebM with no length, and with their clock's rate for a frame rate.
        seconds = stated or played
        if stream.duration and stream.time_base:
            seconds = float(stream.duration * stream.time_base)
        elif (start := (container.start_time or 0) / av.time_base) > _LONGEST_CODEC_DELAY:
            seconds = played - start  # a piece of a longer recording keeps that one's clock
        if not frames or seconds <= 0:
            raise TokenprismError(f"{name} has no frames to count.")
        fps = float(stream.guessed_rate or 0)
        if not 0 < fps <= _HIGHEST_REAL_FPS:
            fps = frames / seconds
        has_audio = bool(container.streams.audio)
    # Voyage's client reads the length to six places, which can decide the last pair of frames.
    return Clip(Size(*first_frame(data, name).size), fps, round(seconds, 6), has_audio, frames)


def first_frame(data: bytes, name: str) -> Image.Image:
    with open_video(data, name) as container:
        for frame in container.decode(video=0):
            return frame.to_image().rotate(frame.rotation, expand=True)
    raise TokenprismError(f"{name} has no frame that can be decoded.")


def _walk(container: InputContainer) -> tuple[int, float]:
    """The number of frames and the time at which the last track ends, without decoding."""
    video = container.streams.video[0].index
    frames, end = 0, 0.0
    for packet in container.demux():
        time = packet.pts if packet.pts is not None else packet.dts
        if time is not None and packet.time_base:
            # A trimmed video keeps frames from before its start, marked to be discarded.
            frames += packet.stream_index == video and not packet.is_discard
            end = max(end, (time + (packet.duration or 0)) * float(packet.time_base))
    return frames, end
