"""Opening pictures. Nothing here decodes a pixel."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from PIL import ExifTags, Image, ImageFile

from tokenprism.errors import TokenprismError
from tokenprism.images.rules.base import Size
from tokenprism.limits import MAX_FILE_BYTES

FORMATS = ("JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "AVIF", "HEIF")
FORMAT_NAMES = "PNG, JPEG, WebP, GIF, BMP, TIFF, AVIF or HEIC"
_SIDEWAYS = (5, 6, 7, 8)


def image_size(data: bytes, name: str) -> Size:
    """The width and height of a picture as it is seen, from its header alone."""
    return upright_size(open_image(data, name))


def open_image(data: bytes, name: str) -> ImageFile.ImageFile:
    """Like `Image.open`, without its guard on size, which refuses real panoramas."""
    if not data:
        raise TokenprismError(f"{name} is empty.")
    kind = picture_format(data)
    if kind is None:
        raise TokenprismError(f"{name} is not a {FORMAT_NAMES} picture.")
    if len(data) > MAX_FILE_BYTES:
        raise TokenprismError(
            f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB a picture."
        )
    with naming_damage(name):
        return Image.OPEN[kind][0](io.BytesIO(data), "")


def picture_format(data: bytes) -> str | None:
    """The format that the first bytes announce, whatever the file is called."""
    Image.preinit()
    for kind in FORMATS:
        if kind not in Image.OPEN:
            _load_rarer_formats()
        _, accepts = Image.OPEN.get(kind, (None, None))
        # AVIF's test also passes the general brands that HEIC files carry.
        if accepts and accepts(data[:16]) is True and (kind != "AVIF" or b"avi" in data[8:64]):
            return kind
    return None


def orientation(image: Image.Image) -> int:
    """The EXIF orientation that is still to be applied. The TIFF reader applies its own."""
    # Viewers show a picture whose EXIF block is damaged as it is stored.
    with suppress(Exception):
        if image.format != "TIFF":
            # PNG's own getexif() decodes the whole picture to look behind it.
            return int(Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1))
    return 1


def upright_size(image: Image.Image) -> Size:
    return turned(Size(*image.size), orientation(image))


def turned(size: Size, exif_orientation: int) -> Size:
    return Size(size.height, size.width) if exif_orientation in _SIDEWAYS else size


@contextmanager
def naming_damage(name: str) -> Iterator[None]:
    """Decoders raise all manner of exceptions on a damaged file."""
    try:
        yield
    except TokenprismError:
        raise
    except Image.DecompressionBombError as error:
        raise TokenprismError(f"{name} has too many pixels for its format's reader.") from error
    except Exception as error:
        cause = str(getattr(error, "strerror", None) or error).strip().rstrip(".")
        raise TokenprismError(f"{name} is damaged or cut short ({cause}).") from error


@cache
def _load_rarer_formats() -> None:
    import pillow_heif

    Image.init()
    pillow_heif.register_heif_opener()
