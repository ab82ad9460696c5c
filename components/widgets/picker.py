"""The picker of models and tokenizers that all pages share."""

from collections.abc import Mapping, Sequence
from concurrent.futures import wait
from typing import NamedTuple

import streamlit as st

from components import state
from components.server import pool
from components.state import chosen_models, views
from components.state.chosen_models import choose, chosen
from components.widgets import literal, model_lists, own_tokenizers
from tokenprism.errors import TokenprismError
from tokenprism.limits import MAX_COLUMNS
from tokenprism.models import Model, find_model
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.catalog import DEFAULTS, OFFLINE_DEFAULTS

_WIDGET, _SETS = "picker_names", "picker_sets"
_IN_LINKS = "tokenizers"
_STAND_INS = "_picker_stand_ins"


class PickedTokenizer(NamedTuple):
    name: str
    handle: str | None = None
    """Set for an uploaded or trained tokenizer."""

    @property
    def loading(self) -> pool.Loading:
        return pool.find(self.name, self.handle)

    @property
    def model(self) -> Model | None:
        return self.loading.model


def pick_tokenizers(
    defaults: Sequence[str] | None = None, stand_ins: Mapping[str, str] = OFFLINE_DEFAULTS
) -> list[PickedTokenizer]:
    """Draw the picker and return its tokenizers, without waiting for them to load.

    `defaults` hold until the user chooses. One that cannot be downloaded gives way to the built-in
    one that `stand_ins` names. What the user asked for is never replaced.
    """
    defaults = list(defaults or DEFAULTS)
    _take_clicks()
    _take_link(defaults)
    chosen_models.update_address()
    missing = {n: stand_ins[n] for n in defaults if n in stand_ins and pool.find(n).error}
    opening = list(dict.fromkeys(missing.get(name, name) for name in defaults))
    own, choice = own_tokenizers.handles(), chosen()
    names = opening if choice is None else choice
    with st.container(key="picker", gap="xsmall"):
        _multiselect(names, list(own))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            _browse(names)
            _offer_sets(names)

        has_chosen = choice is not None
        st.session_state[_STAND_INS] = [] if has_chosen else [n for n in names if n in stand_ins]
        absent = [name for name in names if own_tokenizers.looks_own(name) and name not in own]
        # In a container of their own, so that the page's elements keep their places.
        with st.container(key="picker_notices", gap=None):
            if missing and not has_chosen:
                lacking = [f"{model_lists.title_of(name)} ({name})" for name in missing]
                _say_offline(lacking, [model_lists.title_of(name) for name in missing.values()])
            if notice := _explain_absence(absent) if absent else chosen_models.notice():
                _say(notice, "info")

    titles = {name: model_lists.title_of(name) for name in names}
    state.add_to_link(_IN_LINKS, names, "Models", options=titles)
    if any(name in own for name in names):
        state.left_out("your own tokenizers (it has only their names)")
    return [PickedTokenizer(name, own.get(name)) for name in names if name not in absent]


def ready(picked: Sequence[PickedTokenizer], *, quiet: bool = False) -> dict[str, Tokenizer]:
    """Wait for the tokenizers. Failures, unless `quiet`, are shown with a retry.

    A name that stands for an unpublished tokenizer comes back labelled as an estimate.
    """
    loads = {each.name: each.loading for each in picked}
    _wait_for(loads)
    if any(loads[name].error for name in st.session_state.get(_STAND_INS, []) if name in loads):
        st.rerun()  # the picker then puts a built-in one in its place

    loaded: dict[str, Tokenizer] = {}
    for name, loading in loads.items():
        if loading.tokenizer:
            is_proxy = loading.model and loading.model.estimate
            proxy = f" (estimate with {loading.tokenizer.name})" if is_proxy else ""
            loaded[name + proxy] = loading.tokenizer
        elif not quiet:
            literal.show_error(loading.error or "")
            if loading.model:
                st.button(f"Retry {literal.markdown(name)}", on_click=_retry, args=(name,))
    return loaded


def opening_model(name: str, *, built_in: str) -> Model:
    """A page's opening model or, if its tokenizer cannot be had, a built-in one, with a notice."""
    loading = pool.find(name)
    _wait_for({name: loading})
    if loading.tokenizer:
        return find_model(name)
    _say_offline([find_model(name).title], [find_model(built_in).title])
    return find_model(built_in)


def get_tokenizer(name: str) -> Tokenizer:
    """Load by name, as the web app may: no server paths, and hub repos only if allowed."""
    loading = pool.find(name, own_tokenizers.handles().get(name))
    if loading.model and loading.model.estimate:
        raise TokenprismError(f"The tokenizer of {name} is not published.")
    return loading.future.result()


def add_own_tokenizer(label: str, data: bytes) -> str:
    """Add a tokenizer.json or a SentencePiece model to the picker, and return its name.

    It shows from the picker's next drawing on.
    """
    choice = chosen()
    names: list[str] = views.given(_WIDGET, DEFAULTS) if choice is None else choice
    name = own_tokenizers.add(label, data)
    if name not in names and len(names) >= MAX_COLUMNS:
        raise TokenprismError(f"At most {MAX_COLUMNS} columns fit. Remove one to add {name}.")
    choose([*names, name])
    return name


def _take_link(defaults: list[str]) -> None:
    if isinstance(linked := state.take_from_link(_IN_LINKS), list):
        absent = [name for name in map(str, linked) if own_tokenizers.looks_own(name)]
        names = [name for name in linked if name not in absent]
        is_choice = names != defaults and bool(names or not absent)
        choose(names if is_choice else None, _explain_absence(absent) if absent else "")


def _take_clicks() -> None:
    names: list[str] = views.given(_WIDGET, [])
    if views.user_changed(_WIDGET):
        choose(views.shown(_WIDGET))
    if views.user_changed(_SETS):
        choose(model_lists.SETS.get(views.shown(_SETS)))
    for maker, models in model_lists.current_by_maker().items():
        if views.user_changed(key := f"_picker_{maker}"):
            on, among = views.shown(key), [model.name for model in models]
            choose([*(name for name in names if name in on or name not in among), *on])


def _multiselect(names: list[str], own: list[str]) -> None:
    shown = st.multiselect(
        "Models or tokenizers",
        list(dict.fromkeys([*model_lists.names_to_offer(), *own, *names])),
        default=names,
        format_func=model_lists.label_of,
        key=views.key_for(_WIDGET, names),
        on_change=_take_clicks,
        max_selections=MAX_COLUMNS,
        accept_new_options=True,
        filter_mode="contains",
        select_all=False,
        wrap=False,
        placeholder="Choose, or type a model or an owner/repo",
        label_visibility="collapsed",
    )
    if shown != names:  # changed just as the server restarted, when it had no callback
        st.rerun()


def _browse(names: list[str]) -> None:
    menu = st.popover("By maker", key="picker_browse", on_change="rerun", size="small")
    for maker, models in model_lists.current_by_maker().items():
        titles = {model.name: model.title for model in models}
        on = [name for name in names if name in titles]
        key = views.key_for(f"_picker_{maker}", on)
        if menu.open:
            menu.pills(
                maker,
                titles,
                selection_mode="multi",
                format_func=titles.__getitem__,
                default=on,
                key=key,
                on_change=_take_clicks,
            )
    if menu.open:
        menu.caption("Type in the field for an older model, an encoding or a Hugging Face repo.")


def _offer_sets(names: list[str]) -> None:
    sets = model_lists.SETS
    on = next((title for title in sets if sets[title] == names), None)
    st.pills(
        "Sets of models",
        sets,
        default=on,
        key=views.key_for(_SETS, on),
        on_change=_take_clicks,
        label_visibility="collapsed",
        size="small",
        wrap=False,
    )


def _wait_for(loads: Mapping[str, pool.Loading]) -> None:
    waiting = st.empty()
    for name, loading in loads.items():
        while not wait([loading.future], timeout=0.2).done:
            # Drawing is also what lets Streamlit interrupt the wait.
            waiting.caption(literal.markdown(f"{name}: {loading.status}"))
    waiting.empty()


def _explain_absence(names: list[str]) -> str:
    return (
        f"Not shown: {', '.join(names)}. An uploaded or trained tokenizer stays in the tab that"
        " added it. Upload its file on the Compare page to see it."
    )


def _say_offline(missing: list[str], built_in: list[str]) -> None:
    _say(
        f"{' and '.join(missing)} could not be downloaded, so you see the built-in"
        f" {' and '.join(built_in)}. Once online, run `tokenprism download` and restart.",
        "cloud_off",
    )


def _say(notice: str, icon: str) -> None:
    st.caption(f":material/{icon}: {literal.message(notice)}")


def _retry(name: str) -> None:
    pool.find(name, retry=True)
