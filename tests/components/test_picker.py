import pytest
from streamlit.testing.v1 import AppTest

from components.server import pool
from components.state import Memory
from components.widgets.model_lists import SETS, label_of, names_to_offer
from tests.faults.hosts import word_tokenizer
from tokenprism.models import MODELS, find_model


def _page():
    import streamlit as st

    from components import state
    from components.state.chosen_models import bind_to_address
    from components.widgets.picker import add_own_tokenizer, pick_tokenizers, ready

    state.begin_run()
    bind_to_address()
    for data in st.session_state.pop("uploads", []):
        add_own_tokenizer("tokenizer.json", data)
    loaded = ready(pick_tokenizers(st.session_state.get("defaults")))
    st.session_state["counts"] = {name: each.count("low tide") for name, each in loaded.items()}


def picker(address=None, linked=None, **session):
    app = AppTest.from_function(_page, default_timeout=60)
    if linked is not None:
        session["_memory"] = Memory(incoming={"tokenizers": linked}, linked={"tokenizers"})
    for key, value in session.items():
        app.session_state[key] = value
    if address:
        app.query_params["t"] = address
    return app.run()


def shown(app):
    assert not app.exception
    return list(app.session_state["counts"])


def notices(app):
    return " ".join(caption.value for caption in app.caption).replace("\\", "")


def test_enter_takes_the_model_that_was_typed():
    rows = {label_of(name).lower(): name for name in names_to_offer()}
    assert len(rows) == len(names_to_offer())

    def entered(typed):
        return find_model(next((rows[row] for row in rows if typed.lower() in row), typed))

    for model in MODELS.values():
        for typed in (model.name, *model.aliases):
            assert entered(typed) == find_model(typed), typed
        if model.kind != "media":
            assert entered(model.title).title.lower() == model.title.lower()


def test_a_chip_has_the_title_of_its_column():
    assert label_of("o200k_base") == "GPT-5\n· o200k_base"
    assert label_of("gpt-5") == "GPT-5"
    assert label_of("shore/words") == "shore/words"


def test_current_models_come_first_by_maker():
    models = [MODELS[name] for name in names_to_offer() if name in MODELS]
    makers = [model.maker for model in models[:40] if model.current]
    assert list(dict.fromkeys(makers))[:3] == ["OpenAI", "Anthropic", "Google"]
    assert makers == sorted(makers, key=makers.index)


def test_sets_name_models_with_tokenizers_of_their_own():
    for names in SETS.values():
        assert len({MODELS[name].tokenizer for name in names}) == len(names)
        assert not any(MODELS[name].estimate for name in names)


def test_only_defaults_give_way_to_built_in_models(offline):
    app = picker()
    assert shown(app) == ["llama4", "llama3", "mistral-tekken"]
    assert "(cl100k_base) could not be downloaded" in notices(app)
    assert not app.error

    app = picker(["o200k_base", "cl100k_base", "mistral-tekken"])
    assert shown(app) == ["mistral-tekken"]
    assert len(app.error) == 2


def test_a_page_has_its_own_defaults_until_the_user_chooses(offline):
    app = picker(defaults=["llama3"])
    app.session_state["defaults"] = ["mistral-v3"]
    assert shown(app.run()) == ["mistral-v3"]
    app.multiselect[-1].select("llama4").run()
    app.session_state["defaults"] = ["llama3"]
    assert shown(app.run()) == ["mistral-v3", "llama4"]


def test_a_set_takes_one_click(offline):
    app = picker(["llama3"])
    app.button_group[0].set_value("Open models").run()
    assert app.multiselect[-1].value == SETS["Open models"]


def test_uploads_of_one_name_are_all_kept(offline):
    first, second = word_tokenizer(), word_tokenizer() + b"\n"
    app = picker(defaults=["llama3"])
    app.session_state["uploads"] = [first, second, first]
    assert shown(app.run()) == ["llama3", "tokenizer.json", "tokenizer (2).json"]


@pytest.mark.parametrize("own", ["my-bpe-356", "tokenizer.json", "spiece.model"])
def test_a_link_made_with_an_own_tokenizer_opens_calmly(own, offline):
    for app in (picker(linked=["llama3", own]), picker(["llama3", own])):
        assert shown(app) == ["llama3"]
        assert f"Not shown: {own}" in notices(app)
        assert not app.error
    assert shown(picker(linked=[own], defaults=["mistral-v3"])) == ["mistral-v3"]


def test_a_ninth_column_is_left_out_by_name(offline):
    names = [name for name, model in MODELS.items() if model.tokenizer.name == "mistral-tekken"][:9]
    app = picker(names)
    assert app.multiselect[-1].value == names[:8]
    assert f"left out: {names[8]}" in notices(app)


def test_the_pool_keeps_no_tokenizer_that_the_engine_has_let_go(monkeypatch):
    def load(model, progress):
        return pool.read_tokenizer("words.json", word_tokenizer())

    monkeypatch.setattr(pool, "load_model", load)
    monkeypatch.setenv("TOKENPRISM_ALLOW_HUB", "1")
    assert pool.find("shore/words").future.result().count("low tide") == 2
    assert find_model("shore/words").tokenizer not in pool._unfinished
