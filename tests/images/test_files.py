import contextlib
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageFile, ImageOps

from tests.images.files import exif, picture, png_claiming, saved, video
from tokenprism.errors import TokenprismError
from tokenprism.images import image_tokens
from tokenprism.images.decoding import preview
from tokenprism.images.media import read_media
from tokenprism.images.reading import image_size

KINDS = ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF"]
SAMPLES = [
    *(picture(64, 48, kind) for kind in KINDS),
    video(64, 48, 4),
    video(64, 48, 4, 8, "webm"),
]


def near(found, expected):
    return np.abs(np.asarray(found, float) - np.asarray(expected, float)).mean() < 12


@pytest.mark.parametrize("kind", KINDS)
def test_formats_are_told_by_content_and_not_decoded(kind, monkeypatch):
    data = picture(130, 70, kind)
    with monkeypatch.context() as patch:
        patch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("decoded"))
        media = read_media(data, "wrong.txt")
    assert media.size == (130, 70)
    assert near(preview(media).getpixel((10, 10)), (255, 0, 0))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_equals_pillows(kind, orientation):
    data = picture(128, 64, kind, exif=exif(orientation))
    stored = Image.open(io.BytesIO(picture(128, 64, exif=exif(orientation))))
    expected = ImageOps.exif_transpose(stored)
    media = read_media(data, "photo")
    assert media.size == expected.size
    assert near(preview(media), expected)


def test_a_sideways_photo_gets_an_upright_grid():
    count = image_tokens(*image_size(picture(1200, 600, "JPEG", exif=exif(6)), "a"), "gpt-4o")
    assert (count.tokens, count.layout.picture, count.layout.grid) == (1105, (600, 1200), (2, 3))


def test_damaged_exif_is_passed_over():
    assert image_size(picture(30, 20, "WEBP", exif=b"Exif\0\0nonsense"), "a") == (30, 20)


@pytest.mark.parametrize(
    ("mode", "value", "kind", "options", "seen"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", {}, (255, 255, 255)),
        ("LA", (0, 128), "PNG", {}, (127, 127, 127)),
        ("P", 0, "GIF", {"transparency": 0}, (255, 255, 255)),
        ("CMYK", (255, 0, 0, 0), "JPEG", {}, (0, 255, 255)),
        ("I;16", 16384, "PNG", {}, (64, 64, 64)),
        ("I;16B", 16384, "TIFF", {}, (64, 64, 64)),
        ("F", 0.5, "TIFF", {}, (128, 128, 128)),
        ("1", 1, "BMP", {}, (255, 255, 255)),
    ],
)
def test_colour_modes(mode, value, kind, options, seen):
    data = saved(Image.new(mode, (40, 30), value), kind, **options)
    assert near(preview(read_media(data, "a")).getpixel((5, 5)), seen)


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_an_animation_is_its_first_frame(kind):
    later = [Image.new("RGB", (40, 30), "green")]
    media = read_media(picture(40, 30, kind, save_all=True, append_images=later), "a")
    assert media.describe() == "40 × 30, first frame only"
    assert near(preview(media).getpixel((5, 5)), (255, 0, 0))


@pytest.mark.filterwarnings("error")
def test_a_huge_picture_is_counted_but_not_decoded():
    media = read_media(png_claiming(60_000, 9000), "panorama.png")
    assert media.size == (60_000, 9000)
    with pytest.raises(TokenprismError, match="too large to draw"):
        preview(media)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "is empty"),
        (lambda: b"%PDF-1.7 not a picture", "is not a PNG"),
        (lambda: b"#EXTM3U\n#EXTINF:1,\nother.ts\n", "is not a PNG"),
        (lambda: picture(300, 300)[:20], "damaged"),
        (lambda: picture(300, 300)[:-40], "cut short"),
        (lambda: picture(300, 300, "JPEG")[:-40], "cut short"),
        (lambda: picture(300, 300, "WEBP")[:-40], "cut short"),
        (lambda: picture(8, 8) + bytes(53_000_000), "50 MB"),
        (lambda: png_claiming(2_000_000, 1), "1,000,000 px"),
        (lambda: video(64, 48, 64)[:1000], "damaged"),
        (lambda: video(64, 48, 200, 16, "webm")[:3000], "cut short"),
    ],
)
def test_broken_files_are_named_with_their_cause(make, cause):
    with pytest.raises(TokenprismError, match=f"^mine.bin .*{cause}"):
        read_media(make(), "mine.bin")


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.integers(0, 900), st.integers(0, 255)), max_size=4),
    st.none() | st.integers(0, 900),
)
def test_damage_gives_a_count_or_a_message(sample, changes, end):
    data = bytearray(sample)
    for place, value in changes:
        data[place % len(data)] = value
    with contextlib.suppress(TokenprismError):
        media = read_media(bytes(data[:end]), "a")
        assert image_tokens(*media.size, "gpt-4o").tokens >= 255
        assert preview(media).mode == "RGB"
