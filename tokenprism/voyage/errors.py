"""The errors of voyageai that counting can raise."""

from tokenprism.errors import TokenprismError


class InvalidRequestError(TokenprismError):
    """The inputs are malformed, or hold something that cannot be counted."""


class VideoProcessingError(TokenprismError):
    """A video cannot be optimised."""
