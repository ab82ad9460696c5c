"""Requests: one reader an API, one framing a maker, one neutral request between them."""

from tokenprism.requests.counting import request_tokens
from tokenprism.requests.json_fields import RequestError
from tokenprism.requests.parts import Part, RequestCount

__all__ = ["Part", "RequestCount", "RequestError", "request_tokens"]
