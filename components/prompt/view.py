"""The bar, the outline and the editor, as one Streamlit component, and what it hands over."""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import streamlit as st

from components import state
from components.prompt import example, settings, wire
from components.server import pool, static
from components.widgets.picker import opening_model
from tokenprism.errors import TokenprismError
from tokenprism.examples import OPENING
from tokenprism.files.decoding import ENCODINGS
from tokenprism.limits import MAX_PAGE_CHARACTERS
from tokenprism.models import MODELS, Model
from tokenprism.prompts.draft import Draft
from tokenprism.requests import RequestCount, RequestCounter
from tokenprism.tokenizers.base import Tokenizer

# The draft, its first version and the edits all have to fit in one message to the route.
MOST_BYTES = 10_000_000
_HERE = Path(__file__).parent
_KEY = "prompt_editor"
_COMMAND, _HANDED, _LEAVING = "_prompt_command", "_prompt_handed", "_prompt_leaving"

_editor = static.component(
    "prompt_editor",
    "prompt/live.js",
    html=(_HERE / "live.html").read_text("utf-8"),
    css=(_HERE / "prompt.css").read_text("utf-8"),
    isolate_styles=False,
)
_savings = static.component(
    "prompt_savings",
    "prompt/savings.js",
    html='<div class="savings tp-tokens"></div>',
    isolate_styles=False,
)


@dataclass(frozen=True)
class HandedPrompt:
    """The prompt as the editor last handed it over, for the tabs below it."""

    sent: str
    is_current: bool
    """False while it is only the example, or a link's, and the editor has yet to say."""
    _counts: dict[Model, RequestCount] = field(default_factory=dict)
    _text_counters: dict[Tokenizer, Callable[[str], int]] = field(default_factory=dict)

    @cached_property
    def fields(self) -> dict[str, Any]:
        return dict(json.loads(self.sent))

    @cached_property
    def draft(self) -> Draft:
        return wire.draft_of(self.fields["draft"])

    @cached_property
    def count(self) -> RequestCount:
        loading = pool.find(self.draft.read(self.fields["model"]).model)
        tokenizer = loading.future.result()
        assert loading.model
        return self.count_for(loading.model, tokenizer)

    def count_for(self, model: Model, tokenizer: Tokenizer) -> RequestCount:
        if model not in self._counts:
            request = self.draft.read(model.name)
            # Many models share a tokenizer, and some tokenizers are slow.
            count_text = self._text_counters.setdefault(tokenizer, cache(tokenizer.count))
            counter = RequestCounter(model, tokenizer, count_text)
            self._counts[model] = counter.count(request, sections=False)
        return self._counts[model]


def live_editor(place: Any, tab: str) -> HandedPrompt:
    """Draw the editor in `place`. The open `tab` decides what it has to keep up to date."""
    with place.container(key="prompt_notices"):
        model = opening_model(example.MODEL, built_in=example.BUILT_IN_MODEL).name
    source = example.request(model)
    _open_link(source, model)
    data = {
        "route": static.url("live/prompt"),
        "example": {"source": source, "model": model},
        "opening": OPENING,
        "limit": MAX_PAGE_CHARACTERS,
        "mostBytes": MOST_BYTES,
        "encodings": ENCODINGS,
        "models": [(m.name, m.title, m.maker or "") for m in MODELS.values() if m.kind == "chat"],
        "settings": {"own": settings.own_figures()._asdict(), "savings": tab == "savings"},
        "follows": tab != "savings",
        "command": st.session_state.get(_COMMAND),
    }
    with place:
        result = _editor(data, key=_KEY, on_prompt_change=_nothing, on_compare_change=_leave)
    if st.session_state.pop(_LEAVING, False):
        st.switch_page("pages/compare.py")
    prompt = _handed(result.get("prompt"), source, model)
    _offer_to_links(prompt, model)
    return prompt


def show_savings(_: HandedPrompt) -> None:
    _savings(key="prompt_savings")


def tell_editor(*changes: dict[str, Any], **more: Any) -> None:
    """Have the editor make these changes, once. See actions.py."""
    st.session_state[_COMMAND] = {"id": secrets.token_hex(8), "changes": changes, **more}


def _nothing() -> None:
    """A component reports only the values that have a callback."""


def _leave() -> None:
    """Noted at once, as the hand-over that follows the click cuts this run short."""
    st.session_state[_LEAVING] = True


def _open_link(example_source: str, example_model: str) -> None:
    names = ("source", "is_json", "model", "target", "other")
    # Held until the editor has been told, as any look at the session state can end this run.
    taken: dict[str, Any] = st.session_state.setdefault("_prompt_linked", {})
    for name in names:
        if (value := state.take_from_link(f"prompt_{name}")) is not None:
            taken[name] = value
    source, is_json, model, target, other = map(taken.get, names)
    model = model if isinstance(model, str) else None
    changes: list[dict[str, Any]] = [{"action": "model", "name": model}] if model else []
    opens = {"action": "open", "from_link": True, "is_text": source is not None and not is_json}
    if isinstance(source, str):
        changes = [opens | {"how": "new", "pieces": [{"name": "", "text": source}], "model": model}]
    if isinstance(other, str):
        pieces = [{"name": "", "text": other}]
        changes.append(opens | {"how": "other", "pieces": pieces, "shows": True})
    if changes or target is not None:
        tell_editor(*changes, target=str(target or ""))
        if not isinstance(source, str):
            source, is_json = example_source, True
        st.session_state[_HANDED] = _stand_in(source, bool(is_json), model or example_model)
    taken.clear()


def _stand_in(source: str, is_json: bool, model: str) -> HandedPrompt:
    draft = {"source": source, "isJson": is_json, "texts": {}, "off": []}
    return HandedPrompt(json.dumps({"draft": draft, "model": model}), is_current=False)


def _handed(sent: str | None, example_source: str, example_model: str) -> HandedPrompt:
    prompt: HandedPrompt | None = st.session_state.get(_HANDED)
    if sent and (prompt is None or sent != prompt.sent):
        latest, command = HandedPrompt(sent, is_current=True), st.session_state.get(_COMMAND)
        if not command or command["id"] == latest.fields.get("obeyed"):
            prompt, st.session_state[_COMMAND] = latest, None
    prompt = st.session_state[_HANDED] = prompt or _stand_in(example_source, True, example_model)
    return prompt


def _offer_to_links(prompt: HandedPrompt, example_model: str) -> None:
    """A link holds the prompt as it would be saved: no earlier version, nothing switched off."""
    model, target = str(prompt.fields["model"]), str(prompt.fields.get("target", ""))
    state.add_to_link("prompt_model", model, "Model", is_default=model == example_model)
    state.add_to_link("prompt_target", target, "Target", is_default=not target)
    try:
        source, is_json = prompt.draft.saved(), prompt.draft.is_json
    except TokenprismError:
        return
    untouched = source == example.request(model)
    state.add_to_link("prompt_source", source, "The prompt", is_typed=True, is_default=untouched)
    state.add_to_link("prompt_is_json", is_json, "Read as JSON", is_typed=True, is_default=True)
