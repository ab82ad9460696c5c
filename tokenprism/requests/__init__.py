"""Requests: one reader an API, one framing a maker, one neutral request between them."""

from tokenprism.requests.counting import RequestCounter, Transcript, request_tokens
from tokenprism.requests.json_fields import RequestError
from tokenprism.requests.merging import merge_body, message_json, messages_path
from tokenprism.requests.parts import Part, RequestCount
from tokenprism.requests.readers.tools import is_tool_list
from tokenprism.requests.reading import read_request, text_request
from tokenprism.requests.request import Request

__all__ = [
    "Part",
    "Request",
    "RequestCount",
    "RequestCounter",
    "RequestError",
    "Transcript",
    "is_tool_list",
    "merge_body",
    "message_json",
    "messages_path",
    "read_request",
    "request_tokens",
    "text_request",
]
