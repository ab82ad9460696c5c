"""The prompt in each of its three forms, and the changes to it that can be undone."""

import json
import zlib
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

import streamlit as st

from components.prompt import example
from components.state import choice, memory, private, shared_text, text_is_own, typed
from tokenprism.limits import MAX_FILE_BYTES
from tokenprism.prompts.draft import Draft
from tokenprism.requests.json_fields import Path

TEXT, MESSAGES, REQUEST = FORMS = ("Text", "Messages", "Request")
MOST_MESSAGES = 100
_STEPS = "prompt_steps"
_BLANK = {"role": "user", "content": ""}


class Step(NamedTuple):
    title: str
    before: Draft
    after: Draft
    is_new_prompt: bool


def form_key() -> str:
    return choice("prompt_form", REQUEST, among=FORMS)


def follow_the_users_text() -> None:
    """New text from another page takes the place of an example, but not of the user's own work."""
    seen = private("prompt_text_seen", 0)
    checksum = zlib.crc32(st.session_state[shared_text()].encode())
    if st.session_state[seen] != checksum:
        st.session_state[seen] = checksum
        examples = (example.REQUEST, of_messages(example.MESSAGES).source)
        if text_is_own() and current().source in examples:
            st.session_state[form_key()] = TEXT


def keep_hidden_forms_out_of_links() -> None:
    """A link carries the prompt on the screen, not one left under another form."""
    declared = memory().on_page
    prefixes = {
        TEXT: (shared_text(), "prompt_other_text"),
        MESSAGES: ("prompt_content_", "prompt_role_", "prompt_messages", "prompt_other_request"),
        REQUEST: ("prompt_request", "prompt_other_request"),
    }
    of_any_form = tuple(prefix for each in prefixes.values() for prefix in each)
    for key in list(declared):
        if key.startswith(of_any_form) and not key.startswith(prefixes[form()]):
            del declared[key]


def form() -> str:
    return str(st.session_state[form_key()])


def source_key() -> str:
    """Where the text or the request is kept."""
    return shared_text() if form() == TEXT else typed("prompt_request", example.REQUEST)


def message_keys() -> list[dict[str, str]]:
    """Each field is a value of its own, so that the tab can keep it while it is being typed."""
    keys = []
    for at in range(min(st.session_state[_count_key()], MOST_MESSAGES)):
        first = example.MESSAGES[at] if at < len(example.MESSAGES) else _BLANK
        keys.append({name: typed(f"prompt_{name}_{at}", value) for name, value in first.items()})
    return keys


def messages() -> list[dict[str, str]]:
    return [{name: st.session_state[key] for name, key in keys.items()} for keys in message_keys()]


def set_messages(new: Sequence[Mapping[str, str]]) -> None:
    # What a removed message said must not stay behind and go into a share link.
    for keys in message_keys():
        st.session_state[keys["content"]] = ""
    st.session_state[_count_key()] = len(new)
    for keys, message in zip(message_keys(), new, strict=True):
        for name, key in keys.items():
            st.session_state[key] = message[name]


def of_messages(listed: Sequence[Mapping[str, str]]) -> Draft:
    return Draft(json.dumps(listed, indent=2, ensure_ascii=False), is_json=True)


def current() -> Draft:
    if form() == MESSAGES:
        return of_messages(messages())
    return Draft(st.session_state[source_key()], is_json=form() == REQUEST)


def apply(title: str, seen: Draft, texts: Mapping[Path, str]) -> None:
    """Change some texts, unless the prompt was edited after the change was offered."""
    if current() == seen:
        replace(title, seen.with_texts(texts))
    else:
        st.toast("The prompt had just changed, so nothing was applied. Try again.")


def replace(title: str, draft: Draft, is_new_prompt: bool = False) -> None:
    steps = [*history(), Step(title, current(), draft, is_new_prompt)]
    while len(steps) > 1 and sum(len(step.before.source) for step in steps) > MAX_FILE_BYTES:
        del steps[0]
    st.session_state[f"{_STEPS}_{form()}"] = steps
    _store(draft)


def open_as(new_form: str, title: str, source: str) -> None:
    """Show `source` in the Text or the Request form. Undo brings back what that form held."""
    st.session_state[form_key()] = new_form
    replace(title, Draft(source, is_json=new_form == REQUEST), is_new_prompt=True)


def before_changes() -> Draft | None:
    """The prompt as it was typed or opened, if changes have been applied to it since."""
    changes = list(takewhile(lambda step: not step.is_new_prompt, reversed(history())))
    return changes[-1].before if changes else None


def history() -> list[Step]:
    """Empty once the user has typed over the last change: undoing it would lose their typing."""
    steps: list[Step] = st.session_state.get(f"{_STEPS}_{form()}", [])
    return steps if steps and steps[-1].after == current() else []


def undo() -> None:
    if steps := history():
        _store(steps.pop().before)


def _store(draft: Draft) -> None:
    if form() == MESSAGES:
        set_messages(json.loads(draft.source))
    else:
        st.session_state[source_key()] = draft.source


def _count_key() -> str:
    return typed("prompt_messages", len(example.MESSAGES))
