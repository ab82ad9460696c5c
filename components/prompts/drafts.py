"""The prompt in each of its three forms, and the changes to it that can be undone."""

import json
import zlib
from collections.abc import Mapping
from itertools import zip_longest
from typing import NamedTuple

import streamlit as st

from components.prompts import example
from components.state import choice, private, shared_text, text_is_own, typed
from tokenprism.limits import MAX_FILE_BYTES
from tokenprism.prompts.draft import Draft
from tokenprism.prompts.json_fields import Path

TEXT, MESSAGES, REQUEST = FORMS = ("Text", "Messages", "Request")
_STEPS = "prompt_steps"


class Step(NamedTuple):
    title: str
    before: Draft
    after: Draft


def form_key() -> str:
    return choice("prompt_form", REQUEST, among=FORMS)


def follow_the_users_text() -> None:
    """New text from another page takes the place of an example, but not of the user's own work."""
    seen = private("prompt_text_seen", 0)
    checksum = zlib.crc32(st.session_state[shared_text()].encode())
    if st.session_state[seen] != checksum:
        st.session_state[seen] = checksum
        examples = (example.REQUEST, of_messages(_paired(example.ROLES, example.CONTENTS)).source)
        if text_is_own() and current().source in examples:
            st.session_state[form_key()] = TEXT


def form() -> str:
    return str(st.session_state[form_key()])


def source_key() -> str:
    """Where the text or the request is kept. Messages are kept as two lists."""
    return shared_text() if form() == TEXT else typed("prompt_request", example.REQUEST)


def messages() -> list[dict[str, str]]:
    return _paired(*(st.session_state[key] for key in _message_keys()))


def set_messages(new: list[dict[str, str]]) -> None:
    for key, field in zip(_message_keys(), ("role", "content"), strict=True):
        st.session_state[key] = [message[field] for message in new]


def of_messages(listed: list[dict[str, str]]) -> Draft:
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


def replace(title: str, draft: Draft) -> None:
    steps = [*history(), Step(title, current(), draft)]
    while len(steps) > 1 and sum(len(step.before.source) for step in steps) > MAX_FILE_BYTES:
        del steps[0]
    st.session_state[f"{_STEPS}_{form()}"] = steps
    _store(draft)


def history() -> list[Step]:
    """Empty once the user has typed over the last change: undoing it would lose their typing."""
    steps: list[Step] = st.session_state.get(f"{_STEPS}_{form()}", [])
    return steps if steps and steps[-1].after == current() else []


def undo() -> None:
    if steps := history():
        _store(steps.pop().before)


def _paired(roles: list[str], contents: list[str]) -> list[dict[str, str]]:
    pairs = zip_longest(roles[: len(contents)], contents, fillvalue="user")
    return [{"role": role, "content": content} for role, content in pairs]


def _store(draft: Draft) -> None:
    if form() == MESSAGES:
        set_messages(json.loads(draft.source))
    else:
        st.session_state[source_key()] = draft.source


def _message_keys() -> tuple[str, str]:
    return typed("prompt_roles", example.ROLES), typed("prompt_contents", example.CONTENTS)
