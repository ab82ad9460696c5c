"""`Client`, with the arguments and results of voyageai's."""

import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import tokenizers

from tokenprism.errors import TokenprismError
from tokenprism.images.catalog import VOYAGE_MODELS
from tokenprism.images.counting import video_tokens
from tokenprism.images.rules.base import Clip, RefusedError, Size
from tokenprism.images.rules.voyage import count_pixels
from tokenprism.text import repair_surrogates
from tokenprism.tokenizers.hub import hub_file
from tokenprism.voyage.errors import InvalidRequestError
from tokenprism.voyage.inputs import read_inputs

DEFAULT_MODEL = "voyage-2"


class Client:
    """Counts locally. The arguments are accepted so that scripts need no change, and are unused."""

    def __init__(
        self,
        api_key: str | None = None,
        max_retries: int = 0,
        timeout: float | None = None,
        base_url: str | None = None,
    ) -> None:
        pass

    def tokenizer(self, model: str) -> tokenizers.Tokenizer:
        """The model's tokenizer, from its Hugging Face repo, with truncation off."""
        return _read_tokenizer(str(hub_file(f"voyageai/{model}", "tokenizer.json")))

    def tokenize(self, texts: Sequence[str], model: str | None = None) -> list[tokenizers.Encoding]:
        """One `Encoding` a text, with its `.tokens`, `.ids` and `.offsets`."""
        if model is None:
            warnings.warn(
                f"No `model` was given, so {DEFAULT_MODEL}'s tokenizer is used. "
                "Newer models count differently.",
                stacklevel=2,
            )
            model = DEFAULT_MODEL
        if isinstance(texts, str) or not all(isinstance(text, str) for text in texts):
            raise InvalidRequestError("'texts' must be a list of strings.")
        return list(self.tokenizer(model).encode_batch([repair_surrogates(text) for text in texts]))

    def count_tokens(self, texts: Sequence[str], model: str | None = None) -> int:
        """The tokens of all the texts together."""
        return sum(map(len, self.tokenize(texts, model)))

    def count_usage(self, inputs: list[Any], model: str) -> dict[str, int]:
        """The `text_tokens`, `image_pixels`, `video_pixels` and `total_tokens` of a request.

        An input is a list of strings, PIL images and `Video`s, or `{"content": [segments]}`.
        """
        if model not in VOYAGE_MODELS:
            known = " or ".join(VOYAGE_MODELS)
            raise InvalidRequestError(f"count_usage takes {known}, not {model!r}.")
        read = read_inputs(inputs)
        segments = [segment for each in read for segment in each]
        images = [count_pixels(each) for each in segments if isinstance(each, Size)]
        try:
            videos = [video_tokens(each, model) for each in segments if isinstance(each, Clip)]
        except RefusedError as error:
            raise InvalidRequestError(str(error)) from error
        texts = ["".join(part for part in each if isinstance(part, str)) for each in read]
        text_tokens = self.count_tokens(texts, model)
        return {
            "text_tokens": text_tokens,
            "image_pixels": sum(count.billed_pixels or 0 for count in images),
            "video_pixels": sum(count.billed_pixels or 0 for count in videos),
            "total_tokens": text_tokens + sum(count.tokens for count in images + videos),
        }


class AsyncClient(Client):
    """As in voyageai, its counting methods are plain calls, with nothing to await."""


@lru_cache(maxsize=4)
def _read_tokenizer(path: str) -> tokenizers.Tokenizer:
    # Not the engine's adapter: callers get the library's own objects, set up as voyageai does.
    try:
        tokenizer = tokenizers.Tokenizer.from_file(path)
    except Exception as error:  # the library raises no narrower class
        raise TokenprismError(f"{path} is damaged ({error}). Delete it and try again.") from error
    tokenizer.no_truncation()
    return tokenizer
