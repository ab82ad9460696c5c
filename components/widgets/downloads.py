"""The download button of every page.

st.download_button gives the file of the run that drew it, so a click straight after typing gets
the previous file, or none. This one asks for a run, which has the typing, and makes the file then.
"""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from components.server import download_route, static
from components.widgets import literal
from tokenprism.errors import TokenprismError

_save = static.component("save_file", "widgets/downloads.js")


def download_button(
    label: str,
    make: Callable[[], bytes | str | Iterable[bytes | str]],
    name: str,
    *,
    key: str,
    **options: Any,
) -> None:
    """A button that saves what `make` returns as `name`. `options` go to st.button.

    `key` must not depend on the content, or the click would be for a button that has gone.
    """
    wanted, offered = f"_{key}_wanted", f"_{key}_offered"
    options.setdefault("icon", ":material/download:")
    with st.container(width=options.get("width", "content")):
        # The wish is noted at once, as a later run may cut this one short before it gets here.
        clicked = st.button(
            label, key=key, on_click=lambda: st.session_state.update({wanted: True}), **options
        )
        addresses = list(filter(download_route.is_waiting, st.session_state.get(offered, [])))
        if clicked or st.session_state.get(wanted):
            try:
                addresses.append(download_route.offer(name, make()))
            except TokenprismError as error:
                literal.show_error(error)
        st.session_state.update({wanted: False, offered: addresses})
        if addresses:
            _save(addresses, key=f"_hidden_{key}")
