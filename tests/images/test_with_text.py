import pytest

import tokenprism
from tokenprism.images import Clip, Size
from tokenprism.images.media import Media
from tokenprism.images.quotes import Settings, quote
from tokenprism.images.with_text import VideoCut, combine
from tokenprism.models import find_model

VOYAGE = find_model("voyage-multimodal-3.5")
PHOTOS = [quote(Media(f"{n}.png", Size(2000, 1000)), VOYAGE, Settings()) for n in range(10)]


def tokenize(text):
    return tokenprism.load("llama3").tokenize(text)


def test_the_example_of_voyages_guide():
    one = combine(tokenize("This is a banana."), PHOTOS[:1], VOYAGE)
    assert (one.text_tokens, one.image_pixels, one.total.tokens) == (5, 2_000_000, 3576)
    assert one.dollars == pytest.approx(5 * 0.12e-6 + 2e6 * 0.6e-9)


def test_a_picture_that_truncation_reaches_is_dropped():
    assert combine(tokenize(" a" * 3432), PHOTOS, VOYAGE).dropped == ("8.png", "9.png")
    assert combine(tokenize(" a" * 3433), PHOTOS, VOYAGE).dropped[0] == "7.png"


def test_a_long_text_is_cut():
    cut = combine(tokenize(" a" * 32_000 + " lost"), PHOTOS[:1], VOYAGE).text_cut
    assert (cut.characters_kept, cut.after) == (64_000, " lost")


def test_the_limit_falls_inside_a_video():
    size = Size(560, 400)  # 200 tokens a frame
    clips = [
        quote(Media(name, size, clip=Clip(size, 10, 10)), VOYAGE, Settings()) for name in "abc"
    ]
    combined = combine(None, clips, VOYAGE)
    assert (combined.video_cut, combined.dropped) == (VideoCut("b", 60, 100), ("c",))
