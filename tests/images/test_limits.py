from tests.caps import capped, refusal
from tests.images.files import picture, png_claiming


def test_files_past_each_limit_are_refused(tmp_path):
    for name, start, size in [
        ("long.mp4", b"\0\0\0\x18ftypmp42", 5_000_000_000),
        ("heavy.png", picture(8, 8), 50_000_001),
    ]:
        with (tmp_path / name).open("wb") as file:
            file.write(start)
            file.truncate(size)  # sparse, so it takes no room
    (tmp_path / "wide.png").write_bytes(png_claiming(1_000_001, 1))

    message = refusal("image", *tmp_path.iterdir(), "-m", "gpt-4o")
    assert "long.mp4 is over the limit of 200 MB" in message
    assert "heavy.png is over the limit of 50 MB" in message
    assert "wide.png has a side over the limit of 1,000,000 px" in message


def test_a_trillion_pixels_are_counted_without_being_decoded(tmp_path):
    (tmp_path / "huge.png").write_bytes(png_claiming(1_000_000, 1_000_000))
    done = capped("-m", "tokenprism", "image", tmp_path / "huge.png", "-m", "gpt-4o", "--json")
    assert '"tokens": 765' in done.stdout
