import pytest
from genai_prices import Usage, calc_price

from tokenprism.models import MODELS, find_model
from tokenprism.models.prices import dollars, exact_dollars, price_source


@pytest.mark.parametrize("model", ["gpt-4o", "gpt-5.4", "claude-opus-4-7", "gemini-2.5-pro"])
def test_rates_give_the_librarys_total_on_each_side_of_a_tier(model):
    for size in (10, 200_001, 272_000, 272_001):
        rates = find_model(model).price_at(size)
        usage = Usage(input_tokens=size, cache_read_tokens=4, output_tokens=7)
        total = (size - 4) * rates.input + 4 * rates.cached_input + 7 * rates.output
        assert total / 1e6 == pytest.approx(float(calc_price(usage, model).total_price))


@pytest.mark.parametrize(
    "name", ["gpt-4o-2024-05-13", "ft:gpt-4o-2024-08-06:acme::x1", "text-embedding-3-small"]
)
def test_a_snapshot_or_fine_tune_has_its_own_price(name):
    listed = calc_price(Usage(input_tokens=10**6), name, provider_id="openai")
    assert find_model(name).price.input == float(listed.total_price)


def test_what_is_unknown_is_none():
    for name in ("someone/some-model", "o200k_base", "llama3", "ft:gpt-4.1-2025-04-14:acme::x1"):
        assert find_model(name).price is None
    assert find_model("voyage-4").price.output is None


def test_current_models_have_limits_and_prices():
    current = [model for model in MODELS.values() if model.current]
    assert [model for model in current if not model.limits.window] == []
    # Qwen3's one row stands for all its sizes, which differ in price.
    assert [model.name for model in current if not (model.price and model.price.input)] == ["qwen3"]


def test_amounts_keep_their_digits():
    amounts = [0, 0.00003, 0.0027625, 0.125, 0.9996, 1234.5]
    written = ["$0.00", "$0.00003", "$0.00276", "$0.125", "$1.00", "$1,234.50"]
    assert list(map(dollars, amounts)) == written
    assert list(map(exact_dollars, [0.01875, 3.125, 150])) == ["$0.01875", "$3.125", "$150.00"]


def test_the_source_is_named():
    assert price_source().startswith("genai-prices 0.")
