"""Make one draft of whatever people have: texts, request bodies, lists of messages or of tools."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.models import Model
from tokenprism.prompts.cost import CURRENT_MODELS
from tokenprism.prompts.draft import Draft
from tokenprism.prompts.restructuring import merged, with_items
from tokenprism.requests import RequestError, is_tool_list, messages_path
from tokenprism.requests.request import Api

_STARTS_LIKE_JSON = re.compile(r"\ufeff?\s*+(?:```\w*+\s*+)?(?:\{|\[\s*+[{\]])")
_REQUEST_KEY = re.compile(
    r"""["'](?:messages|role|input|instructions|contents|parts|prompt|tools|model|function"""
    r"""|parameters|input_?[sS]chema)["']\s*:"""
)
_BODY_KEYS = {"messages", "contents", "model", "max_tokens", "custom_id"}
_FAMILIES = {Api.GEMINI: "gemini", Api.ANTHROPIC: "claude"}


def recognise(name: str, text: str, model: str) -> Draft:
    """JSON if it is a request, a list of messages or a list of tools, and otherwise plain text.

    Raises RequestError for what was plainly meant as a request, as counting that as text would
    give a wrong total.
    """
    if not (_STARTS_LIKE_JSON.match(text) and _REQUEST_KEY.search(text)):
        return Draft.of(text, is_json=False)
    with _about(name):
        draft = Draft.of(text, is_json=True)
        try:
            draft.read(model)
        except RequestError:
            if _is_meant_as_a_request(draft.parsed):
                raise
            return Draft.of(text, is_json=False)
    return draft


def combine(drafts: Iterable[Draft], model: Model) -> Draft:
    """Texts become the system prompt, and lists of tools or messages join the one body."""
    drafts = [each for each in drafts if each.whole] or [Draft.of("", is_json=False)]
    if len(drafts) == 1:
        return drafts[0]
    text = "\n\n".join(each.whole for each in drafts if not each.is_json)
    tool_lists = [each for each in drafts if each.is_json and is_tool_list(each.whole)]
    requests = [each for each in drafts if each.is_json and each not in tool_lists]
    bodies = [each for each in requests if isinstance(each.whole, dict)]
    if len(bodies) > 1:
        raise TokenprismError(
            "Two of these are whole requests. Open one, and compare under Changes."
        )
    if not requests:
        draft = merged(Draft.of(text, is_json=False), model)
    else:
        base = draft = (bodies or requests)[0]
        for messages in (each for each in requests if each is not base):
            draft = with_items(draft, messages_path(draft.read(model.name)), messages.body)
        draft = merged(draft, model, system=text) if text else draft
    for tools in tool_lists:
        draft = merged(draft, model, tools=tools.body)
    return draft


def model_for(draft: Draft, chosen: Model) -> Model:
    """The model for a body that names none: `chosen`, unless only another maker takes its shape."""
    family = _FAMILIES.get(draft.read(chosen.name, with_off=True).api)
    suited = (m for m in (chosen, *CURRENT_MODELS) if m.framing and m.framing.family == family)
    return next(suited, chosen)


def _is_meant_as_a_request(value: Any) -> bool:
    if isinstance(value, dict):
        return not _BODY_KEYS.isdisjoint(value)
    return any(isinstance(item, dict) and {"role", "content"} <= item.keys() for item in value)


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except RequestError as error:
        raise RequestError(f"{name}: {error}" if name else str(error)) from None
