"""The models that the user has chosen, which follow them from page to page and show as ?t=."""

from collections.abc import Sequence

import streamlit as st

from components import state
from tokenprism.limits import MAX_COLUMNS

_PARAMETER = "t"
_NAMES, _HAS_CHOSEN = "models_chosen", "models_are_chosen"
_NOTICE, _BOUND = "_models_notice", "_models_bound"
_LONGEST_NAME = 200


def chosen() -> list[str] | None:
    """None until the user chooses: each page then shows its own defaults."""
    names, has_chosen = state.private(_NAMES, [""]), state.private(_HAS_CHOSEN, False)
    return list(st.session_state[names]) if st.session_state[has_chosen] else None


def choose(names: Sequence[object] | None, notice: str = "") -> None:
    unique = list(dict.fromkeys(str(name).strip()[:_LONGEST_NAME] for name in names or [] if name))
    if excess := unique[MAX_COLUMNS:]:
        notice = f"At most {MAX_COLUMNS} columns fit; left out: {', '.join(excess)}."
    state.put(_NAMES, unique[:MAX_COLUMNS])
    state.put(_HAS_CHOSEN, names is not None)
    st.session_state[_NOTICE] = notice


def notice() -> str:
    """What the last choice had to leave out."""
    return str(st.session_state.get(_NOTICE, ""))


def bind_to_address() -> None:
    """Call before the page, in a hidden container.

    The picker cannot be the bound widget: Streamlit clears a page's parameters when the user
    leaves it, which makes entries in the history that Back would stop at.
    """
    ours = chosen() or []
    if _BOUND in st.session_state:
        # An address with too many names stays as it is, or Back could never get past it.
        spelled, meant = st.session_state[_BOUND]
        ours = st.session_state[_PARAMETER] = spelled if ours == meant else ours
    # The address wins on the first run, and after Back or Forward.
    names = st.multiselect(
        "In the address", ours, key=_PARAMETER, bind="query-params", accept_new_options=True
    )
    if names != ours:
        choose(names or None)
    st.session_state[_BOUND] = names, chosen() or []


def update_address() -> None:
    """Run again if the choice has changed since `bind_to_address`."""
    if _BOUND in st.session_state and st.session_state[_BOUND][1] != (chosen() or []):
        st.rerun()
