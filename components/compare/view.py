"""The editor and the columns, as one Streamlit component."""

from pathlib import Path

from components import state
from components.compare.switches import Switches
from components.compare.word_grid import WORD
from components.server import static
from components.widgets.picker import PickedTokenizer
from components.widgets.token_html import stylesheet
from tokenprism.examples import EXAMPLES, OPENING
from tokenprism.forms import MAX_WORD_CHARACTERS
from tokenprism.limits import MAX_PAGE_CHARACTERS

_HERE = Path(__file__).parent

_mount = static.component(
    "live_view",
    "compare/live.js",
    html=(_HERE / "live.html").read_text("utf-8"),
    css=stylesheet()
    + "".join((_HERE / name).read_text("utf-8") for name in ("columns.css", "live.css")),
)


def live_view(
    columns: list[PickedTokenizer],
    switches: Switches,
    line_end: str | None,
    notice: tuple[str, str] | None,
) -> None:
    state.shared_text()
    data = {
        "route": static.url("live"),
        "opening": OPENING,
        "examples": EXAMPLES,
        "limit": MAX_PAGE_CHARACTERS,
        "columns": columns,
        "switches": switches._asdict(),
        "lineEnd": line_end,
        "notice": notice,
    }
    # A retry in a column runs the page again, so that the word grid gains that tokenizer too.
    clicked = _mount(key="live_view", data=data, on_retried_change=_rerun, on_word_change=_rerun)
    if isinstance(word := clicked.get("word"), str):
        state.put(WORD, word[:MAX_WORD_CHARACTERS])


def _rerun() -> None:
    """Streamlit knows a component's triggers by their callbacks."""
