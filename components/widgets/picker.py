"""The tokenizer picker that all pages share."""

from concurrent.futures import wait
from typing import NamedTuple

import streamlit as st

from components import state
from components.server import pool
from components.widgets import literal
from tokenprism.errors import TokenprismError
from tokenprism.limits import MAX_COLUMNS
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.catalog import CATALOG, DEFAULTS, MODELS, OFFLINE_DEFAULTS

_KEY = "tokenizers"
_ASKED_FOR = "tokenizers_asked_for"
_EXCESS = "_tokenizers_left_out"
_STANDING_IN = "_defaults_replaced"
_OPTIONS = [
    *(name for name, entry in CATALOG.items() if entry.context is None),
    *(model for model in MODELS if model.startswith(("gpt-5", "gpt-4", "o", "text-emb", "llama"))),
    *(name for name, entry in CATALOG.items() if entry.context),
]


class Column(NamedTuple):
    name: str
    handle: str | None = None
    """Set for an uploaded or trained tokenizer."""

    @property
    def slot(self) -> pool.Slot:
        return pool.find(self.name, self.handle)

    @property
    def estimate(self) -> str | None:
        resolved = self.slot.resolved
        return resolved.estimate if resolved else None


def pick_tokenizers() -> list[Column]:
    """Draw the picker and return its columns, without waiting for them to load."""
    own = _own()
    if _KEY not in state.memory().values and (named := st.query_params.get_all("t")):
        _select(named)
    elif _KEY in state.memory().incoming and state.memory().incoming[_KEY] != DEFAULTS:
        _select(state.memory().incoming[_KEY])
    state.choice(_KEY, DEFAULTS)
    _replace_missing_defaults()

    names = st.multiselect(
        "Tokenizers or models",
        list(dict.fromkeys([*own, *_OPTIONS])),
        key=_KEY,
        max_selections=MAX_COLUMNS,
        accept_new_options=True,
        select_all=False,
        placeholder="Choose, or type a model or an owner/repo",
        on_change=_note_own_choice,
    )
    in_address = names if st.session_state.get(_ASKED_FOR) else []
    if st.query_params.get_all("t") != in_address:
        st.query_params["t"] = in_address
    if excess := st.session_state.get(_EXCESS):
        literal.show_error(f"At most {MAX_COLUMNS} columns fit; left out: {', '.join(excess)}.")
    _explain_replacements(names)
    if any(name in own for name in names):
        state.left_out("your own tokenizers")
    return [Column(name, own.get(name)) for name in names]


def ready(columns: list[Column], *, quiet: bool = False) -> dict[str, Tokenizer]:
    """Wait for the columns' tokenizers. Failures, unless `quiet`, are shown with a retry.

    A name that stands for an unpublished tokenizer comes back labelled as an estimate.
    """
    waiting = st.empty()
    for column in columns:
        while not wait([column.slot.future], timeout=0.2).done:
            # Drawing is also what lets Streamlit interrupt the wait.
            waiting.caption(literal.markdown(f"{column.name}: {column.slot.status}"))
    waiting.empty()
    if any(column.name in _missing_defaults() for column in columns):
        st.rerun()

    loaded: dict[str, Tokenizer] = {}
    for column in columns:
        slot = column.slot
        if slot.tokenizer:
            proxy = f" (estimate with {slot.tokenizer.name})" if column.estimate else ""
            loaded[column.name + proxy] = slot.tokenizer
        elif not quiet:
            literal.show_error(slot.error or "")
            if slot.resolved:
                label = f"Retry {literal.markdown(column.name)}"
                st.button(label, on_click=_retry, args=(column.name,))
    return loaded


def get_tokenizer(name: str) -> Tokenizer:
    """Load by name, as the web app may: no server paths, and hub repos only if allowed."""
    slot = pool.find(name, _own().get(name))
    if slot.resolved and slot.resolved.estimate:
        raise TokenprismError(f"The tokenizer of {name} is not published.")
    return slot.future.result()


def add_own_tokenizer(label: str, data: bytes) -> None:
    """Make a tokenizer.json one of the columns, from the next run on."""
    kept = state.memory()
    names = kept.incoming.get(_KEY, kept.values.get(_KEY, DEFAULTS))
    if label not in names and len(names) >= MAX_COLUMNS:
        raise TokenprismError(f"At most {MAX_COLUMNS} columns fit. Remove one to add {label}.")
    own = _own() | {label: pool.add_upload(label, data)}
    kept.incoming["own_tokenizers"] = [list(pair) for pair in own.items()]
    kept.incoming[_KEY] = [*names, label]


def _own() -> dict[str, str]:
    pairs = st.session_state[state.private("own_tokenizers", [])]
    return {str(p[0]): str(p[1]) for p in pairs if isinstance(p, list) and len(p) == 2}


def _select(names: object) -> None:
    listed = names if isinstance(names, list) else []
    unique = list(dict.fromkeys(str(name).strip()[:200] for name in listed if name))
    state.memory().incoming[_KEY] = unique[:MAX_COLUMNS]
    _note_own_choice()
    st.session_state[_EXCESS] = unique[MAX_COLUMNS:]


def _note_own_choice() -> None:
    st.session_state[_ASKED_FOR], st.session_state[_EXCESS] = True, []


def _missing_defaults() -> list[str]:
    """Defaults that failed to load. What the user asked for is never replaced."""
    if st.session_state.get(_ASKED_FOR):
        return []
    return [name for name in OFFLINE_DEFAULTS if pool.find(name).error]


def _replace_missing_defaults() -> None:
    if not st.session_state.get(_ASKED_FOR):
        missing = st.session_state[_STANDING_IN] = _missing_defaults()
        names = [OFFLINE_DEFAULTS[name] if name in missing else name for name in DEFAULTS]
        if names != st.session_state[_KEY]:
            st.session_state[_KEY] = names


def _explain_replacements(names: list[str]) -> None:
    missing = st.session_state.get(_STANDING_IN)
    if missing and not st.session_state.get(_ASKED_FOR):
        stand_ins = [name for name in names if name not in DEFAULTS]
        st.info(
            f"{' and '.join(missing)} could not be downloaded, so you see"
            f" {' and '.join(stand_ins)}, which are built in. When you are online, run"
            " `tokenprism download` and start the app again.".replace("_", r"\_"),
            icon=":material/cloud_off:",
        )


def _retry(name: str) -> None:
    pool.find(name, retry=True)
