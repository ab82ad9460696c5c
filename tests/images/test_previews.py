import numpy as np

from components.images import previews
from tests.images.files import picture, png_claiming
from tokenprism.images import Size, image_tokens
from tokenprism.images.decoding import preview
from tokenprism.images.media import read_media
from tokenprism.images.overlay import HATCHING, PADDING, draw_layout, tints


def test_changing_the_model_decodes_nothing_again(monkeypatch):
    decoded, decode = [], previews.preview
    monkeypatch.setattr(
        previews, "preview", lambda media: decoded.append(media.name) or decode(media)
    )
    files = {name: read_media(picture(800, 600, "JPEG"), name) for name in "abc"}
    kept, drawings = previews.Previews(), set()
    for model in ("gpt-4o", "claude-opus-4-7", "llama4"):
        assert all(kept.thumbnails(files))
        drawings.add(kept.drawing("b", files["b"], image_tokens(800, 600, model).layout))
    assert sorted(decoded) == ["a", "b", "c"]
    assert len(drawings) == 3


def test_a_picture_that_cannot_be_decoded_is_drawn_plain_and_named():
    kept = previews.Previews()
    assert all(kept.thumbnails({"key": read_media(png_claiming(900, 600), "odd.png")}))
    assert kept.failures["key"].startswith("odd.png is damaged")


def test_the_drawing_shows_the_picture_and_its_padding():
    # 600 x 1200 on 2 x 3 tiles of 512 px, drawn 240 px a tile.
    media = read_media(picture(600, 1200), "a")
    drawn = draw_layout(preview(media), image_tokens(*media.size, "gpt-4o").layout)
    assert drawn.size == (480, 720)
    assert drawn.getpixel((50, 50)) == (255, 0, 0)
    assert drawn.getpixel((270, 550)) == (0, 0, 255)
    assert {drawn.getpixel(at) for at in [(300, 50), (50, 580)]} <= {PADDING, HATCHING}


def test_tints_tell_neighbours_apart_and_form_no_stripes():
    hues = np.asarray(tints(Size(126, 95)))
    assert hues.shape == (95, 126)
    assert (hues[:, 1:] != hues[:, :-1]).all()
    repeats = [(hues[1:] == np.roll(hues, shift, 1)[:-1]).mean() for shift in range(-9, 10)]
    assert max(repeats) < 0.1
