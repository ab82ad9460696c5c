"""The page under AppTest."""

import pytest

from components.state import links
from tests.components.apps import open_app, rerun
from tokenprism.learn import samples
from tokenprism.learn.lessons import LESSONS

LABS = ["stages", "step_through", "vocabulary", "decode_ids"]


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_lesson_runs_with_claude_alone(lesson):
    link = links.pack({"learn_lesson": lesson, f"learn_{lesson}_reveal": True})
    app = open_app("learn", link, ["claude"])
    assert not app.error
    assert any("The answer is" in one.proto.body for one in app.get("html"))


@pytest.mark.parametrize("lab", LABS)
def test_a_lab_opens_only_published_vocabularies(lab):
    link = links.pack({"learn_tab": lab})
    alone, beside = (
        open_app("learn", link, names) for names in (["claude"], ["claude", "mistral-v3"])
    )
    assert "not published" in alone.info[0].value
    assert not alone.error
    assert beside.selectbox(key="learn_tokenizer").options == ["mistral-v3"]


def test_a_new_training_text_keeps_the_merges():
    app = open_app("learn", links.pack({"learn_tab": "train_your_own"}), ["llama3"])
    sizes = []
    for text in ("low lower lowest", samples.TRAINING + samples.UNSEEN):
        app.text_area(key="learn_train_text").set_value(text)
        sizes.append(rerun(app).slider[0].value)
    assert sizes == [260, 356]
