import pytest
from genai_prices import Usage, calc_price

from tokenprism.models.prices import dollars, find_prices, price_source


@pytest.mark.parametrize("model", ["gpt-4o", "gpt-5.4", "claude-opus-4-7", "gemini-2.5-pro"])
@pytest.mark.parametrize("size", [10, 200_001, 272_000, 272_001])
def test_rates_give_the_librarys_total_on_each_side_of_a_tier(model, size):
    rates = find_prices(model, size)
    usage = Usage(input_tokens=size, cache_read_tokens=4, output_tokens=7)
    total = (size - 4) * rates.input + 4 * rates.cached_input + 7 * rates.output
    assert total / 1e6 == pytest.approx(float(calc_price(usage, model).total_price))


@pytest.mark.parametrize(
    ("name", "listed"),
    [
        ("OpenAI/GPT-4o", "gpt-4o"),
        ("text-embedding-3-small", "text-embedding-3-small"),
        ("claude-sonnet-4-5-20250929", "claude-sonnet-4-5"),
    ],
)
def test_names(name, listed):
    assert find_prices(name).model == listed


def test_what_is_unknown_is_none():
    assert find_prices("no-such-model") is None
    assert find_prices("gpt-4o", provider="no-such-provider") is None
    assert find_prices("gpt-4o").cache_write is None
    assert find_prices("gpt-4o").context_window == 128_000
    assert find_prices("voyage-4").context_window is None


def test_amounts_keep_their_digits():
    amounts = [0, 0.00003, 0.0027625, 0.0999, 1234.5]
    assert list(map(dollars, amounts)) == ["$0.00", "$0.00003", "$0.00276", "$0.10", "$1,234.50"]


def test_the_source_is_named():
    assert price_source().startswith("genai-prices 0.")
