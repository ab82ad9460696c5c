"""What the page's buttons do to the prompt. Each either succeeds or changes nothing."""

import base64
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from components.prompt import wire
from components.prompt.editing import Editing
from components.prompt.example import BUILT_IN_MODEL
from components.server import pool
from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import decode_text
from tokenprism.models import Model, find_model
from tokenprism.prompts import opening, restructuring
from tokenprism.prompts.draft import Draft, Editable
from tokenprism.prompts.savings import offers
from tokenprism.requests.json_fields import Path
from tokenprism.text import printable

Change = Mapping[str, Any]
Answer = dict[str, Any]

_TOGETHER = "A tool call and its results go together, as APIs refuse one without the other."


def act(editing: Editing, change: Change) -> Answer:
    """With no action, this only writes the typed edits into the source."""
    earlier = editing.accepted()
    answer = _ACTIONS[change["action"]](editing, change) if "action" in change else {}
    editing.draft = editing.draft.settled()
    if editing.selected is None or wire.editable_key(editing.selected) not in editing.unread:
        editing.select(editing.selected)
    state = editing.accepted() | {"draft": wire.draft_record(editing.draft), "earlier": earlier}
    return editing.loaded() | state | answer


def _switch(editing: Editing, change: Change) -> Answer:
    asked, on = set(map(wire.path_of, change["items"])), bool(change["on"])
    items = _with_exchanges(editing, asked)
    editing.use(editing.draft.switched(items, on))
    return {} if on or items == asked else {"notice": _TOGETHER}


def _remove(editing: Editing, change: Change) -> Answer:
    draft, selected = editing.draft, editing.selected
    items = _with_exchanges(editing, {wire.path_of(change["item"])})
    editing.use(draft.without(*items))
    moved = selected and replace(draft, off=frozenset(items)).path_in_body(selected.path)
    editing.selected = selected._replace(path=moved) if selected and moved else None
    return {"notice": f"Removed “{change['label']}”." + (f" {_TOGETHER}" if len(items) > 1 else "")}


def _with_exchanges(editing: Editing, items: set[Path]) -> set[Path]:
    request = editing.draft.read(editing.model_name, with_off=True)
    return restructuring.tool_exchanges(request, items)


def _add(editing: Editing, change: Change) -> Answer:
    model = _model(editing)
    if "tool" in change:
        draft, place = restructuring.with_tool(editing.draft, str(change["tool"]), model)
    else:
        draft, place = restructuring.with_message(editing.draft, str(change["role"]), model)
    notice = "Added." if editing.draft.is_json else "Added. The text is now part of a request."
    editing.use(draft)
    editing.selected = place
    return {"at": 0, "notice": notice}


def _choose_model(editing: Editing, change: Change) -> Answer:
    name = str(change["name"]).strip()
    loading = pool.find(name, retry=True)
    if loading.model is None:
        raise TokenprismError(loading.error)
    draft = restructuring.with_model(editing.draft, name)
    draft.read(name)
    is_edit = draft is not editing.draft and name != editing.model_name
    editing.model_name = name
    editing.use(draft)
    return {"notice": f"The body now names {name}."} if is_edit else {}


def _rewrite(editing: Editing, change: Change) -> Answer:
    path, form = wire.path_of(change["path"]), str(change["form"])
    editing.use(offers.with_form(editing.draft, path, int(change["near"]), change["records"], form))
    editing.selected = Editable(path)
    return {"notice": f"Rewrote the records as {form}.", "at": int(change["near"])}


def _cut_formatting(editing: Editing, _: Change) -> Answer:
    editing.use(offers.with_formatting_cut(editing.draft, editing.model_name))
    return {"notice": "Cut the formatting. Changes shows each place."}


def _trim(editing: Editing, change: Change) -> Answer:
    place, tokens = wire.editable_of(change["key"]), int(change["tokens"])
    tokenizer = pool.find(editing.model_name).future.result()
    if place not in editing.titles:
        raise TokenprismError("That text has gone, so nothing was trimmed.")
    kept = tokenizer.trim(editing.draft.text_of(place), tokens)
    editing.use(editing.draft.with_values({place.path: kept}))
    return {"notice": f"Trimmed “{editing.titles[place]}” to {tokens:,} tokens."}


def _open(editing: Editing, change: Change) -> Answer:
    how, model = change["how"], _model(editing)
    named = [(str(piece["name"]), _text_of(piece, change)) for piece in change["pieces"]]
    drafts = [_recognised(name, text, change, model) for name, text in named]
    names = ", ".join(printable(name) or "the pasted text" for name, _ in named)
    if how == "add":
        editing.use(opening.combine([editing.draft, *drafts], model))
        return {"notice": f"Added {names}."}
    draft, file = opening.combine(drafts, model), named[0][0] if len(named) == 1 else ""
    if how == "other":
        return {"other": {"draft": wire.draft_record(draft), "name": file}}
    if model_name := str(change.get("model") or ""):
        draft = restructuring.with_model(draft, model_name).settled()
    elif (suited := opening.model_for(draft, model)) != model:
        model_name = suited.name
    editing.use(draft, model_name)
    editing.first, editing.selected, editing.unread = draft, None, {}
    what = names if any(name for name, _ in named) else "a prompt"
    return {"opened": {"name": file}, "notice": f"Opened {what}, read as {editing.read_as}."}


def _text_of(piece: Mapping[str, str], change: Change) -> str:
    if "text" in piece:
        return piece["text"]
    data = base64.b64decode(piece["data"])
    return decode_text(data, piece["name"], change.get("encoding") or None).text


def _recognised(name: str, text: str, change: Change, model: Model) -> Draft:
    if change["how"] == "text" or change.get("is_text"):
        return Draft.of(text, is_json=False)
    try:
        return opening.recognise(name, text, model.name)
    except TokenprismError:
        if change.get("from_link"):  # its reader cannot mend it first, and must not lose it
            return Draft.of(text, is_json=False)
        raise


def _model(editing: Editing) -> Model:
    """A body that names an unknown model must not stop the user from opening another."""
    return pool.find(editing.model_name).model or find_model(BUILT_IN_MODEL)


_ACTIONS: dict[str, Callable[[Editing, Change], Answer]] = {
    "switch": _switch,
    "remove": _remove,
    "add": _add,
    "model": _choose_model,
    "rewrite": _rewrite,
    "formatting": _cut_formatting,
    "trim": _trim,
    "open": _open,
}
