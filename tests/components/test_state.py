"""A value that Python sets must reach the browser, whatever cuts its run short."""

from streamlit.testing.v1 import AppTest

from components.state import Memory


def _page():
    import streamlit as st

    from components import state

    state.begin_run()
    st.toggle("Added", key=state.choice("added", False), persist_state="session")
    if not st.session_state.get("cut_short"):
        state.end_run()


def test_the_browser_s_old_value_does_not_undo_a_link_that_it_has_yet_to_see():
    app = AppTest.from_function(_page)
    app.session_state["_memory"] = memory = Memory()
    app.run()
    memory.incoming["added"], app.session_state["cut_short"] = True, True
    app.run()

    app.session_state["cut_short"] = False
    assert app.toggle(key="added").set_value(False).run().toggle(key="added").value is True
    assert app.toggle(key="added").set_value(False).run().toggle(key="added").value is False
