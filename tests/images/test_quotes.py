import pytest
from genai_prices import Usage, calc_price

from tokenprism.images import Clip, Size
from tokenprism.images.catalog import DEFAULT_MODELS, IMAGE_MODELS
from tokenprism.images.media import Media
from tokenprism.images.quotes import Settings, quote, total

VOYAGE = "voyage-multimodal-3.5"


def quoted(width, height, model, name="a", **more):
    return quote(Media(name, Size(width, height), **more), model, Settings())


def test_prices_are_the_published_ones():
    assert quoted(1024, 1024, "gpt-4o").price.dollars == pytest.approx(765 * 2.5 / 1e6)
    prices = [quoted(side, side, VOYAGE).price.dollars for side in (200, 1000, 2000)]
    assert prices == pytest.approx([0.00003, 0.0006, 0.0012])


def test_sound_is_priced_at_its_own_rate():
    model, clip = "gemini-3-flash-preview", Clip(Size(64, 48), 30, 10, has_audio=True)
    expected = calc_price(Usage(input_tokens=950, input_audio_tokens=250), model).total_price
    assert quoted(64, 48, model, clip=clip).price.dollars == pytest.approx(float(expected))


def test_default_and_current_models_have_a_price():
    current = [name for name, model in IMAGE_MODELS.items() if model.current]
    assert [name for name in [*DEFAULT_MODELS, *current] if not quoted(99, 99, name).price] == []


def test_a_relative_shares_the_rule_but_not_the_price():
    assert quoted(1920, 1080, "Qwen/Qwen2.5-VL-72B-Instruct").price is None


def test_a_total_leaves_out_and_counts_refusals():
    whole = total([quoted(side, side, "claude-opus-4-7") for side in (200, 1092, 9000)])
    assert (whole.figure.tokens, whole.counted, whole.refused) == (64 + 1521, 2, 1)


def test_limits_of_the_api_are_warned_of():
    assert "7.5 MB" in quoted(99, 99, "claude-opus-4-7", data=bytes(8_000_000)).warning
    assert "32,000" in quoted(640, 360, VOYAGE, clip=Clip(Size(640, 360), 30, 60)).warning
