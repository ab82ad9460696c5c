import json
import random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tokenprism.errors import TokenprismError
from tokenprism.images import Clip, RefusedError, Size, image_tokens, video_tokens
from tokenprism.images.catalog import IMAGE_MODELS, RULES, rules_of
from tokenprism.models import MODELS


def random_sizes(count):
    chance = random.Random(5)
    for _ in range(count):
        yield tuple(chance.randint(1, chance.choice((60, 2000, 9000))) for _ in range(2))


def test_published_cases(shared):
    cases = json.loads((shared / "cases/image-cases.json").read_text())
    counted = {}
    for case in cases:
        size = Size(case["width"], case["height"])
        if "frames" in case:
            count = video_tokens(Clip(size, 1, case["frames"]), case["model"], case.get("detail"))
        else:
            count = image_tokens(*size, case["model"], case.get("detail"))
        counted[case["id"]] = count.tokens
    assert counted == {case["id"]: case["tokens"] for case in cases}


@pytest.mark.parametrize(
    ("size", "model", "picture"),
    [
        ((1920, 1080), "claude-sonnet-4-6", (1456, 819)),
        ((1075, 1520), "claude-sonnet-4-6", (924, 1307)),
        ((2000, 1500), "claude-sonnet-4-6", (1270, 952)),
        ((1600, 900), "gpt-4o", (1365, 768)),
        ((2048, 4096), "gpt-4o", (768, 1536)),
        ((1800, 2400), "o4-mini", (1056, 1408)),
        ((2048, 2048), "gpt-5.4", (1600, 1600)),
        ((300, 800), "llama-4-scout", (300, 800)),
        ((100, 50), "llama-4-scout", (336, 168)),
    ],
)
def test_published_resizes(size, model, picture):
    assert image_tokens(*size, model).layout.picture == picture


def test_size_counts_except_at_low_detail():
    counts = [image_tokens(1600, 900, "gpt-4o", level).tokens for level in (None, "HIGH", "low")]
    assert counts == [1105, 1105, 85]


@pytest.mark.parametrize(
    ("model", "bounds"),
    [
        ("Qwen/Qwen2.5-VL-7B-Instruct", (28, 3136, 12_845_056)),
        ("Qwen/Qwen3-VL-8B-Instruct", (32, 65_536, 16_777_216)),
        ("Qwen/Qwen2-VL-2B", (28, 3136, 16 * 28 * 28)),
    ],
)
def test_qwen_equals_transformers(model, bounds):
    from transformers.models.qwen2_vl.image_processing_pil_qwen2_vl import smart_resize

    for width, height in random_sizes(3000):
        try:
            expected = smart_resize(height, width, *bounds)[::-1]
        except ValueError:
            with pytest.raises(RefusedError, match="200 times"):
                image_tokens(width, height, model)
            continue
        count = image_tokens(width, height, model, max_pixels=bounds[2])
        assert count.layout.picture == expected
        assert count.tokens == expected[0] * expected[1] // bounds[0] ** 2


def test_thin_picture_keeps_a_row_and_says_it_passes_the_budget():
    count = image_tokens(900, 30, "qwen2-vl", max_pixels=16 * 28 * 28)
    assert (count.tokens, count.layout.picture) == (21, (588, 28))
    assert any("exceeds the 16" in step for step in count.steps)


@pytest.mark.parametrize(
    ("model", "patch", "edge", "merge"),
    [("pixtral-12b-2409", 16, 1024, 1), ("mistral-small-2503", 14, 1540, 2)],
)
def test_mistral_equals_mistral_common(model, patch, edge, merge):
    from mistral_common.tokens.tokenizers.image import ImageConfig, ImageEncoder, SpecialImageIDs

    encoder = ImageEncoder(ImageConfig(patch, edge, merge), SpecialImageIDs(1, 2, 3))
    for size in random_sizes(3000):
        columns, rows = encoder._image_to_num_tokens(SimpleNamespace(size=size))
        assert image_tokens(*size, model).tokens == (columns + 1) * rows


@pytest.mark.parametrize(
    ("size", "model", "detail", "cause"),
    [
        ((8001, 10), "claude-opus-4-7", None, "8000 px"),
        ((4001, 4000), "voyage-multimodal-3.5", None, "16,000,000 pixels"),
        ((6400, 4801), "gpt-6-astra", None, "30,000"),
        ((4100, 20), "qwen2.5-vl", None, "205"),
        ((100, 100), "gpt-5.2", "original", "no original detail"),
    ],
)
def test_refusals_name_the_limit(size, model, detail, cause):
    with pytest.raises(RefusedError, match=cause):
        image_tokens(*size, model, detail)


def test_the_largest_accepted_size_is_counted():
    assert image_tokens(6400, 4800, "gpt-6-astra").tokens == 36_000


@pytest.mark.parametrize("width", [0, -3, 2.5, "12", None, float("nan"), 10**400])
def test_bad_sizes(width):
    with pytest.raises(TokenprismError, match="whole number"):
        image_tokens(width, 10, "gpt-4o")


def test_bad_detail_is_an_error_even_where_detail_is_ignored():
    assert image_tokens(200, 200, "claude-opus-4-7", "low").tokens == 64
    with pytest.raises(TokenprismError, match="no detail level"):
        image_tokens(200, 200, "claude-opus-4-7", "hihg")


def test_every_row_names_a_rule_and_every_rule_has_a_row():
    assert {model.image_rule for model in MODELS.values()} - {None} == set(RULES)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("o3-mini", "takes no images"),
        ("o200k_base", "is a vocabulary"),
        ("gemma3n:e4b", "No rule is known"),
        ("someone/some-model", "No rule is known"),
    ],
)
def test_a_model_without_a_rule_is_refused_for_its_own_reason(model, cause):
    with pytest.raises(RefusedError, match=cause):
        image_tokens(100, 100, model)


def test_gemma_3_gives_any_picture_what_its_model_card_says():
    for size in ((20, 20), (4032, 3024)):
        count = image_tokens(*size, "gemma3:4b")
        assert (count.tokens, count.layout.picture) == (256, (896, 896))


def test_estimates_are_labelled():
    estimated = {name for name in IMAGE_MODELS if image_tokens(1000, 1000, name).estimate}
    assert {name for name in IMAGE_MODELS if name.startswith("gemini")} < estimated
    assert {"gpt-6-sol", "o4-mini", "claude-3-5-sonnet"} < estimated
    assert not estimated & {"gpt-6-astra", "gpt-4o", "claude-opus-4-7", "pixtral-12b-2409"}
    # The short side comes to 512.25 px: one row of tiles or two.
    assert "rounds" in image_tokens(8192, 2049, "gpt-4o").estimate


sides = st.integers(1, 9000) | st.integers(1, 1_000_000)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(sides, sides, st.sampled_from(list(IMAGE_MODELS.values())), st.data())
def test_any_size_is_refused_or_fits_its_canvas(width, height, model, data):
    detail = data.draw(st.sampled_from([*rules_of(model).images]))
    try:
        count = image_tokens(width, height, model, detail)
    except RefusedError:
        return
    picture, canvas = count.layout.picture, count.layout.canvas
    assert 1 <= picture.width <= canvas.width
    assert 1 <= picture.height <= canvas.height
    assert f"{count.tokens:,} tokens" in " ".join(count.steps)
