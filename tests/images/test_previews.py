from components.images import previews
from tests.images.files import picture, png_claiming
from tokenprism.images import image_tokens
from tokenprism.images.media import read_media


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
