"""The editor and the columns, as one Streamlit component."""

from components import server, state
from components.compare.lane import Switches
from components.picker import Column
from components.token_html import stylesheet
from tokenprism.examples import OPENING
from tokenprism.limits import MAX_PAGE_CHARACTERS

LINE_ENDS = {"As uploaded": None, "LF": "\n", "CRLF": "\r\n"}

_mount = server.component(
    "live_view",
    "live.js",
    html=(server.STATIC / "live.html").read_text("utf-8"),
    css=stylesheet()
    + "".join((server.STATIC / name).read_text("utf-8") for name in ("columns.css", "live.css")),
)


def live_view(columns: list[Column], switches: Switches, line_ends: str, notice: str) -> None:
    state.shared_text()
    data = {
        "route": server.url("live"),
        "opening": OPENING,
        "limit": MAX_PAGE_CHARACTERS,
        "columns": columns,
        "switches": switches._asdict(),
        "lineEnd": LINE_ENDS[line_ends],
        "notice": notice,
    }
    # A retry in a column runs the page again, so that the word grid gains that tokenizer too.
    _mount(key="live_view", data=data, on_retried_change=lambda: None)
