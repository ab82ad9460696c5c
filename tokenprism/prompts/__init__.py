"""Requests: where their tokens go, whether they fit, what they cost and what can be cut."""

from tokenprism.prompts.counting import request_tokens
from tokenprism.prompts.json_fields import RequestError
from tokenprism.prompts.parts import Part, RequestCount

__all__ = ["Part", "RequestCount", "RequestError", "request_tokens"]
