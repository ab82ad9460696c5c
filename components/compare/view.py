"""The editor and the columns, as one Streamlit component."""

from pathlib import Path

from components import state
from components.compare.switches import Switches
from components.server import static
from components.widgets.picker import Column
from components.widgets.token_html import stylesheet
from tokenprism.examples import OPENING
from tokenprism.limits import MAX_PAGE_CHARACTERS

_HERE = Path(__file__).parent
LINE_ENDS = {"As uploaded": None, "LF": "\n", "CRLF": "\r\n"}

_mount = static.component(
    "live_view",
    "compare/live.js",
    html=(_HERE / "live.html").read_text("utf-8"),
    css=stylesheet()
    + "".join((_HERE / name).read_text("utf-8") for name in ("columns.css", "live.css")),
)


def live_view(columns: list[Column], switches: Switches, line_ends: str, notice: str) -> None:
    state.shared_text()
    data = {
        "route": static.url("live"),
        "opening": OPENING,
        "limit": MAX_PAGE_CHARACTERS,
        "columns": columns,
        "switches": switches._asdict(),
        "lineEnd": LINE_ENDS[line_ends],
        "notice": notice,
    }
    # A retry in a column runs the page again, so that the word grid gains that tokenizer too.
    _mount(key="live_view", data=data, on_retried_change=lambda: None)
