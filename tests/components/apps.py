"""The whole app under AppTest, which needs no browser and runs no JavaScript."""

import json
from pathlib import Path

from streamlit.testing.v1 import AppTest

from components.state import Memory, links
from tests.servers import ROOT

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("*.py"))
# Made by the Share dialog of the first release. Add to these, but never edit them.
VERSION_1_LINKS = json.loads(Path(__file__).with_name("version_1_links.json").read_text("utf-8"))


def _app():
    import streamlit as st

    import app
    from components.widgets import frame

    # AppTest can change page only after a run of the first one, so the test names its page.
    pages = app.pages()
    frame.run(st.navigation([p for p in pages if p.title.lower() == st.session_state.page]), [])


def open_app(page, link=None, address=None):
    """Run `page` as if opened by the share link `link` (its fragment) or with ?t=`address`."""
    app = AppTest.from_function(_app, default_timeout=120)
    values = links.unpack(link) if link else {}
    app.session_state["page"] = page
    app.session_state["_memory"] = Memory(incoming=values, linked=set(values))
    if address:
        app.query_params["t"] = address
    return rerun(app)


def rerun(app, page=None):
    if page:
        app.session_state["page"] = page
    app.run()
    assert not app.exception
    return app


def shared_values(app, with_text):
    """What the Share dialog's link holds."""
    app.button(key="share").click()
    rerun(app)
    if with_text:
        next(toggle for toggle in app.toggle if toggle.label == "Include my text").set_value(True)
        rerun(app)
    [link] = [code.value for code in app.code if links.PREFIX in code.value]
    return links.unpack(link[link.index("#") :])
