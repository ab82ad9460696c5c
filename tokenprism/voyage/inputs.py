"""The two forms of a multimodal input, read into texts, picture sizes and clips."""

import base64

from PIL import Image

from tokenprism.errors import TokenprismError
from tokenprism.images.reading import image_size
from tokenprism.images.rules.base import Clip, Size
from tokenprism.images.video import read_clip
from tokenprism.voyage.errors import InvalidRequestError
from tokenprism.voyage.video import Video

Segment = str | Size | Clip

_TYPES = ("text", "image_base64", "video_base64", "image_url", "video_url")
_LONGEST_WEBP_SIDE = 16_383  # voyageai sends a PIL image as WebP


def read_inputs(inputs: object) -> list[list[Segment]]:
    if not isinstance(inputs, list) or not inputs:
        raise InvalidRequestError("'inputs' must be a non-empty list.")
    if not any(all(isinstance(each, form) for each in inputs) for form in (list, dict)):
        raise InvalidRequestError("The inputs must be all lists or all dictionaries.")
    read = []
    for index, each in enumerate(inputs):
        try:
            read.append(_read_input(each))
        except TokenprismError as error:
            raise InvalidRequestError(f"Input {index}: {error}") from error
    return read


def _read_input(given: list[object] | dict[str, object]) -> list[Segment]:
    parts = given.get("content") if isinstance(given, dict) else given
    if not isinstance(parts, list | tuple) or not parts:
        what = "its 'content'" if isinstance(given, dict) else "it"
        raise InvalidRequestError(f"{what} must be a non-empty list.")
    read = _read_segment if isinstance(given, dict) else _read_object
    return [read(part) for part in parts]


def _read_object(item: object) -> Segment:
    if isinstance(item, str):
        return item
    if isinstance(item, Video):
        return item.clip
    if not isinstance(item, Image.Image):
        raise InvalidRequestError(f"{type(item).__name__} is not a string, PIL image or Video.")
    if not 1 <= min(item.size) <= max(item.size) <= _LONGEST_WEBP_SIDE:
        raise InvalidRequestError(f"a PIL image's sides must be 1 to {_LONGEST_WEBP_SIDE:,} px.")
    return Size(*item.size)


def _read_segment(segment: object) -> Segment:
    if not isinstance(segment, dict) or (kind := segment.get("type")) not in _TYPES:
        raise InvalidRequestError(f"a segment needs a 'type', one of {', '.join(_TYPES)}.")
    value = segment.get(kind)
    if len(segment) != 2 or not isinstance(value, str):
        raise InvalidRequestError(f"a {kind} segment takes 'type', a string '{kind}' and no more.")
    if kind == "text":
        return value
    if kind.endswith("_url"):
        raise InvalidRequestError(f"{kind} segments cannot be counted, for nothing is fetched.")
    try:
        data = base64.b64decode(value.split(",")[1])
    except (IndexError, ValueError) as error:
        raise InvalidRequestError(f"{kind} must be a data URL: data:...;base64,...") from error
    return image_size(data, "the image") if kind == "image_base64" else read_clip(data, "the video")
