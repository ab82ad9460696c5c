"""One thing to count: a picture file, a video file, or a bare size."""

from dataclasses import dataclass, field

from PIL import ImageFile

from tokenprism.errors import TokenprismError
from tokenprism.images.limits import MAX_SIDE
from tokenprism.images.reading import FORMAT_NAMES, open_image, picture_format, upright_size
from tokenprism.images.rules.base import Clip, Size

_MP4_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
_MATROSKA = b"\x1a\x45\xdf\xa3"
_END_MARKS = {"JPEG": b"\xff\xd9", "MPO": b"\xff\xd9", "PNG": b"IEND"}


@dataclass(frozen=True)
class Media:
    name: str
    size: Size  # upright
    data: bytes = field(default=b"", repr=False)  # empty for a bare size
    clip: Clip | None = None
    animated: bool = False

    def describe(self) -> str:
        if self.clip:
            sound = "with" if self.clip.has_audio else "no"
            return (
                f"{self.size}, {self.clip.seconds:.1f} s at {self.clip.fps:.4g} fps, {sound} sound"
            )
        return f"{self.size}, first frame only" if self.animated else str(self.size)


def read_media(data: bytes, name: str) -> Media:
    """Tell a picture from a video by its content, and measure it. A picture is not decoded."""
    if not data or picture_format(data):
        image = open_image(data, name)
        if _is_cut_short(image, data):
            raise TokenprismError(f"{name} is cut short: the end of the picture is missing.")
        if max(image.size) > MAX_SIDE:
            raise TokenprismError(f"{name} has a side over the limit of {MAX_SIDE:,} px.")
        return Media(name, upright_size(image), data, animated=_has_more_frames(image))
    if data[4:8] in _MP4_BOXES or data.startswith(_MATROSKA) or data[8:12] == b"AVI ":
        from tokenprism.images.video import read_clip  # FFmpeg is slow to load

        clip = read_clip(data, name)
        return Media(name, clip.size, data, clip)
    raise TokenprismError(f"{name} is not a {FORMAT_NAMES} picture, nor an MP4, MOV or WebM video.")


def _is_cut_short(image: ImageFile.ImageFile, data: bytes) -> bool:
    # The search starts after the header, whose EXIF thumbnail has an end mark of its own.
    mark = _END_MARKS.get(image.format or "")
    return bool(mark and image.fp and data.rfind(mark, image.fp.tell()) < 0)


def _has_more_frames(image: ImageFile.ImageFile) -> bool:
    if image.format == "MPO":  # a phone's JPEG, with a depth map or preview behind it
        return False
    try:
        return bool(getattr(image, "is_animated", False))
    except Exception:  # damage after the first frame, which is the only one that counts
        return True
