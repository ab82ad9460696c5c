"""When a declared value is sent to its widget. A widget that misses it comes up empty."""

import pytest

from components import state


class Recording(dict):
    def __setitem__(self, key, value):
        self.sent.append(key)
        super().__setitem__(key, value)


@pytest.fixture
def sent_in_run(monkeypatch):
    session = Recording()
    monkeypatch.setattr("streamlit.session_state", session)

    def run(page, declared, in_browser):
        session.sent = []
        monkeypatch.setattr(state, "_keys_in_browser", lambda: set(in_browser))
        state.begin_run(page)
        for key in declared * 2:
            state.typed(key, "example")
        return session.sent

    return run


def test_a_value_is_sent_until_the_browser_has_its_widget(sent_in_run):
    assert sent_in_run("Learn", ["word"], in_browser=[]) == ["word"]
    assert sent_in_run("Learn", ["word"], in_browser=[]) == ["word"]
    assert sent_in_run("Learn", ["word"], in_browser=["word"]) == []


def test_the_last_pages_widget_does_not_pass_for_this_ones(sent_in_run):
    sent_in_run("Compare", ["shared"], in_browser=[])
    sent_in_run("Learn", ["shared"], in_browser=[])
    assert sent_in_run("Learn", ["shared"], in_browser=["shared"]) == ["shared"]
