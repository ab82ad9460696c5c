"""One visitor's decoded pictures, so that changing a model or a setting decodes nothing again."""

import base64
import io
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

from cachetools import LRUCache
from PIL import Image

from tokenprism.errors import TokenprismError
from tokenprism.images.decoding import preview
from tokenprism.images.media import Media
from tokenprism.images.overlay import draw_layout
from tokenprism.images.rules.base import Placement, Size

_THUMBNAIL_SIDE = 96
_DECODERS = 2  # each may hold a whole picture in memory


class Previews:
    """Keys name files. A file that cannot be decoded is drawn plain, and listed in `failures`."""

    def __init__(self) -> None:
        self._pictures: LRUCache[str, Image.Image] = LRUCache(
            48_000_000, lambda picture: picture.width * picture.height * 4
        )
        self._urls: LRUCache[tuple[str, Placement | None], str] = LRUCache(12_000_000, len)
        self.failures: LRUCache[str, str] = LRUCache(500_000, len)

    def picture(self, key: str, media: Media) -> Image.Image:
        if key not in self._pictures:
            self._keep(key, *_decode(media))
        return self._pictures[key]

    def drawing(self, key: str, media: Media, layout: Placement) -> str:
        """A data URL of the picture as a model gets it."""
        if (key, layout) not in self._urls:
            self._urls[key, layout] = data_url(draw_layout(self.picture(key, media), layout))
        return self._urls[key, layout]

    def thumbnails(self, files: Mapping[str, Media]) -> list[str | None]:
        """A data URL for each file."""
        new = [key for key in files if (key, None) not in self._urls]
        with ThreadPoolExecutor(_DECODERS) as pool:
            for key, decoded in zip(
                new, pool.map(_decode, map(files.__getitem__, new)), strict=True
            ):
                self._keep(key, *decoded)
        return [self._urls.get((key, None)) for key in files]

    def _keep(self, key: str, picture: Image.Image, failure: str | None) -> None:
        self._pictures[key] = picture
        self._urls[key, None] = data_url(
            picture.resize(Size(*picture.size).within(_THUMBNAIL_SIDE))
        )
        if failure:
            self.failures[key] = failure


def _decode(media: Media) -> tuple[Image.Image, str | None]:
    try:
        return preview(media), None
    except TokenprismError as error:
        return preview(Media(media.name, media.size)), str(error)


def data_url(picture: Image.Image, kind: str = "jpeg") -> str:
    file = io.BytesIO()
    picture.save(file, kind, quality=88, subsampling=0)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
