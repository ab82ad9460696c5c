"""The counting methods of voyageai, with no API key: a script changes only its import."""

from tokenprism.voyage.client import AsyncClient, Client
from tokenprism.voyage.errors import InvalidRequestError, VideoProcessingError
from tokenprism.voyage.video import Video, optimize_video

__all__ = [
    "AsyncClient",
    "Client",
    "InvalidRequestError",
    "Video",
    "VideoProcessingError",
    "optimize_video",
]
