import io

import pytest
from PIL import Image

from tests.images.files import exif, picture, saved
from tokenprism.images import Size, image_tokens
from tokenprism.images.cheaper import staircase
from tokenprism.images.decoding import resized_file, resized_name
from tokenprism.images.media import read_media
from tokenprism.images.quotes import Settings

FAMILIES = [
    "gpt-4o",
    "gpt-5.4",
    "claude-sonnet-4-6",
    "gemini-2.0-flash",
    "voyage-multimodal-3.5",
    "qwen3-vl",
    "pixtral-12b",
    "llama4",
]


def test_the_steps_of_gpt_4o():
    steps = staircase(Size(1600, 900), "gpt-4o", Settings()).cheaper()
    # Four tiles up to 1024 px wide, two up to 512 px high, one up to 512 px wide.
    assert [(step.size, step.tokens) for step in steps] == [
        ((1024, 576), 765),
        ((911, 512), 425),
        ((512, 288), 255),
    ]


@pytest.mark.parametrize("model", FAMILIES)
def test_a_download_gives_the_promised_count_and_nothing_larger_does(model):
    media = read_media(picture(901, 533, "JPEG", exif=exif(6)), "photo.jpg")
    stairs = staircase(media.size, model, Settings())
    budget = stairs.tokens - 1
    step = stairs.largest_within(budget)
    assert step == stairs.cheaper()[0]
    again = read_media(resized_file(media, step.size), "copy")
    assert again.size == step.size
    assert image_tokens(*again.size, model).tokens == step.tokens <= budget
    for height in range(step.size.height + 1, 902):
        assert image_tokens(round(533 * height / 901), height, model).tokens > budget


def test_a_refused_picture_is_offered_the_largest_accepted_size():
    stairs = staircase(Size(20_000, 5000), "claude-opus-4-7", Settings())
    assert stairs.tokens is None
    assert stairs.cheaper()[0].size == (8000, 2000)


def test_flat_prices_and_impossible_budgets_offer_nothing():
    assert staircase(Size(900, 600), "gemini-3-flash-preview", Settings()).cheaper() == []
    assert staircase(Size(900, 600), "gpt-4o", Settings()).largest_within(254) is None


def test_a_copy_keeps_transparency_and_drops_exif():
    data = saved(Image.new("RGBA", (80, 40), (9, 9, 9, 0)), "WEBP", exif=exif(6))
    media = read_media(data, "logo.webp")
    opened = Image.open(io.BytesIO(resized_file(media, Size(20, 40))))
    assert (resized_name(media, Size(20, 40)), opened.format) == ("logo-20x40.png", "PNG")
    assert opened.getpixel((5, 5))[3] == 0
    assert not opened.getexif()


def test_a_phone_jpeg_with_a_second_picture_inside_is_one_photo():
    depth_map = Image.new("RGB", (20, 10))
    media = read_media(picture(80, 40, "MPO", save_all=True, append_images=[depth_map]), "a.jpg")
    assert media.describe() == "80 × 40"
    assert Image.open(io.BytesIO(resized_file(media, Size(40, 20)))).format == "JPEG"
