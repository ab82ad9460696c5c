"""Counting and previewing twenty 12-megapixel JPEGs, against decoding them once with Pillow."""

import io

import numpy as np
from PIL import Image

from benchmarks.common import best_of
from components.images.previews import Previews
from tokenprism.images.catalog import DEFAULT_MODELS
from tokenprism.images.media import read_media
from tokenprism.images.overlay import draw_layout
from tokenprism.images.quotes import Settings, quote

PHOTOS = 20


def photo() -> bytes:
    """Soft shapes with grain, which compress about as a phone's photo does."""
    chance = np.random.default_rng(0)
    shapes = Image.fromarray(chance.integers(20, 235, (30, 40, 3), np.uint8)).resize((4032, 3024))
    grain = chance.integers(0, 14, (3024, 4032, 1), np.uint8)
    file = io.BytesIO()
    Image.fromarray(np.asarray(shapes) + grain).save(file, "JPEG", quality=90)
    return file.getvalue()


def main() -> None:
    files = dict.fromkeys((f"{index}.jpg" for index in range(PHOTOS)), photo())

    def decode() -> None:
        for data in files.values():
            Image.open(io.BytesIO(data)).load()

    def count() -> None:
        for name, data in files.items():
            media = read_media(data, name)
            for model in DEFAULT_MODELS:
                quote(media, model, Settings())

    def show(previews: Previews, models: tuple[str, ...]) -> None:
        media = {name: read_media(data, name) for name, data in files.items()}
        previews.thumbnails(media)
        count()
        for model in models:
            counted = quote(media["0.jpg"], model, Settings()).count
            assert counted
            draw_layout(previews.picture("0.jpg", media["0.jpg"]), counted.layout)

    decoding = best_of(3, decode)
    counting = best_of(3, count)
    showing = best_of(3, lambda: show(Previews(), DEFAULT_MODELS))
    kept = Previews()
    show(kept, DEFAULT_MODELS)
    switching = best_of(3, lambda: show(kept, ("llama4", "qwen3-vl")))

    print(f"Pillow decodes {PHOTOS} photos of {len(files['0.jpg']) / 1e6:.1f} MB: {decoding:.2f} s")
    print(f"Counting: {decoding / counting:,.0f}x as fast (target 20x)")
    print(f"Counts and previews: {showing / decoding:.2f}x the time (target at most 3x)")
    print(f"Changing the models: {switching / decoding:.2f}x the time")


if __name__ == "__main__":
    main()
