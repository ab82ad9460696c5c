"""The two jobs that need pixels: a small preview, and a resized copy to download."""

import io
from pathlib import PurePath

import numpy as np
from PIL import Image

from tokenprism.errors import TokenprismError
from tokenprism.images.limits import MAX_DECODED_PIXELS
from tokenprism.images.media import Media
from tokenprism.images.reading import (
    naming_damage,
    open_image,
    orientation,
    turned,
)
from tokenprism.images.rules.base import Size

PREVIEW_SIDE = 720
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_PHOTO_FORMATS = ("JPEG", "MPO", "HEIF", "AVIF")


def preview(media: Media) -> Image.Image:
    """A small upright RGB copy, on white where it is transparent. A bare size is plain grey."""
    size = media.size.within(PREVIEW_SIDE)
    if not media.data:
        return Image.new("RGB", size, "#8fa3b8")
    if media.clip:
        from tokenprism.images.video import first_frame  # FFmpeg is slow to load

        return first_frame(media.data, media.name).resize(size)
    picture = _decode(media, size, Image.Resampling.BILINEAR)
    if picture.mode == "RGBA":
        picture = Image.alpha_composite(Image.new("RGBA", size, "white"), picture)
    return picture.convert("RGB")


def resized_file(media: Media, size: Size) -> bytes:
    """An upright copy of exactly `size`, in a format that every API takes, without EXIF data."""
    picture = _decode(media, size, Image.Resampling.LANCZOS)
    file = io.BytesIO()
    kind = "JPEG" if _is_photo(media) else "PNG"
    picture.save(file, kind, quality=90, icc_profile=picture.info.get("icc_profile"))
    return file.getvalue()


def resized_name(media: Media, size: Size) -> str:
    suffix = "jpg" if _is_photo(media) else "png"
    return f"{PurePath(media.name).stem}-{size.width}x{size.height}.{suffix}"


def resize_obstacle(media: Media, size: Size) -> str | None:
    """Why a copy of `size` cannot be made, told before anything is decoded."""
    try:
        _open_for(media, size)
    except TokenprismError as error:
        return str(error)
    return None


def _is_photo(media: Media) -> bool:
    image = open_image(media.data, media.name)
    return image.format in _PHOTO_FORMATS and not image.has_transparency_data


def _open_for(media: Media, size: Size) -> Image.Image:
    """The picture, set to decode as few pixels as a copy of `size` needs."""
    image = open_image(media.data, media.name)
    # A JPEG decodes at as little as an eighth, though a progressive one needs full memory.
    if not image.info.get("progressive") or media.size.area <= MAX_DECODED_PIXELS:
        with naming_damage(media.name):
            image.draft(None, turned(size, orientation(image)))
    if max(image.width * image.height, size.area) > MAX_DECODED_PIXELS:
        raise TokenprismError(
            f"{media.name} is too large to draw or resize: the limit is "
            f"{MAX_DECODED_PIXELS // 10**6} million pixels."
        )
    return image


def _decode(media: Media, size: Size, resampling: Image.Resampling) -> Image.Image:
    """The first frame at `size`: upright, and RGB or RGBA."""
    image = _open_for(media, size)
    turn = orientation(image)
    with naming_damage(media.name):
        image.load()
        picture = _eight_bit_colour(image).resize(turned(size, turn), resampling, reducing_gap=3)
    # A profile for CMYK or grey would be wrong for the RGB copy.
    keeps_profile = image.mode in ("RGB", "RGBA", "P")
    picture.info = {"icc_profile": image.info.get("icc_profile")} if keeps_profile else {}
    return picture.transpose(_TURNS[turn]) if turn in _TURNS else picture


def _eight_bit_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # convert() clips deep samples to white. Only 16-bit ones have a known full scale.
        samples = np.nan_to_num(np.array(image, dtype=np.float32), copy=False, posinf=0, neginf=0)
        full_scale = 65535 if image.mode.startswith("I;16") else max(float(samples.max()), 1)
        samples *= 255 / full_scale
        image = Image.fromarray(samples.clip(0, 255, out=samples).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return image if image.mode == mode else image.convert(mode)
