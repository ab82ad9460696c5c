"""The table of how the user's files were read, in which each guess can be corrected."""

from collections.abc import Sequence

import streamlit as st

from components.widgets.uploads import Upload
from tokenprism.languages.corpus import Reading, questions_first
from tokenprism.text import printable

_CORRECTIONS, _EDITS = "_languages_corrections", "_languages_edits"
_ROWS_SHOWN = 5
_ROW_HEIGHT = 28


def corrections_for(uploads: Sequence[Upload]) -> dict[str, str]:
    """What the user has said, as --map takes it. A removed file takes its corrections along."""
    said: dict[str, dict[str, str]] = st.session_state.setdefault(_CORRECTIONS, {})
    names = {upload.id: upload.name.removesuffix(".zip") for upload in uploads}
    before: dict[str, str] = st.session_state.get(f"{_CORRECTIONS}_of", {})
    gone = tuple(name for one, name in before.items() if one not in names)
    st.session_state[f"{_CORRECTIONS}_of"] = names
    for place in [place for place in said if place.startswith(gone)]:
        del said[place]
    return {
        place: edit.get("language", "") + (f":{edit['part']}" if "part" in edit else "")
        for place, edit in said.items()
    }


def show_reading(readings: Sequence[Reading]) -> None:
    rows = questions_first(readings)
    # A new key after each edit, or Streamlit would lay it over the rows of the next reading.
    key = f"{_EDITS}_{st.session_state.get(_EDITS, 0)}"
    places = [one.place for one in rows]

    def correct() -> None:
        for row, edit in st.session_state[key]["edited_rows"].items():
            said = st.session_state[_CORRECTIONS].setdefault(places[row], {})
            said |= {name: (value or "").replace(":", " ") for name, value in edit.items()}
        st.session_state[_EDITS] = st.session_state.get(_EDITS, 0) + 1

    text = st.column_config.TextColumn
    st.caption(
        "**How the files were read.** To correct a language or part, type over it. The language"
        " `key` makes a column the key, and `skip` leaves a row out."
    )
    st.data_editor(
        [one.record() | {"place": printable(one.place)} for one in rows],
        column_config={
            "place": text("File or column"),
            "language": text("Language", max_chars=100),
            "part": text("Part", help="Rows meet only within a part.", max_chars=200),
            "key": text("Rows meet by"),
            "strings": st.column_config.NumberColumn("Strings", format="localized"),
        },
        disabled=["place", "key", "strings"],
        placeholder="Which language?",
        row_height=_ROW_HEIGHT,
        height=38 + _ROW_HEIGHT * min(len(rows), _ROWS_SHOWN) + 14 * (len(rows) > _ROWS_SHOWN),
        key=key,
        on_change=correct,
        alt="How the files were read",
    )
