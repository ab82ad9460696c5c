import pytest
from genai_prices import Usage, calc_price

from tests.conftest import need
from tokenprism import TokenprismError, request_tokens
from tokenprism.models import find_model
from tokenprism.prompts.cost import Rates, Workload, cost_of, price, rank
from tokenprism.prompts.fit import Reply

MISTRAL = "mistral-small-2603"


def listed(model, **usage):
    return pytest.approx(float(calc_price(Usage(**usage), model).total_price))


def chat(text, model=MISTRAL, **fields):
    return request_tokens(
        {"model": model, "messages": [{"role": "user", "content": text}], **fields}
    )


@pytest.mark.parametrize("words", [2048, 272_384])
def test_a_call_costs_what_genai_prices_says(words):
    need("o200k_base")
    count = request_tokens({"model": "gpt-5.4", "prompt": " word" * words})
    bill = price(count, Workload(Reply(100, 50), calls_per_month=30, cached_percent=50))
    usage = {"input_tokens": words, "cache_read_tokens": words // 2, "output_tokens": 150}
    assert bill.per_call == listed("gpt-5.4", **usage)
    assert bill.per_call == pytest.approx(sum(line.dollars for line in bill.lines))
    assert bill.per_call == cost_of(find_model("gpt-5.4"), words, 150, cached=words // 2)
    assert bill.per_month == pytest.approx(30 * bill.per_call)


def test_what_is_cached():
    cached = [find_model("gpt-4o").cacheable(tokens) for tokens in (1023, 1024, 1200)]
    assert (cached, find_model("gpt-5.6-sol").cacheable(4012)) == ([0, 1024, 1152], 4012)
    count = chat("Hello", "claude-haiku-4-5")
    bill = price(count, Workload(Reply(0), cached_percent=100))
    assert bill.per_call == listed("claude-haiku-4-5", input_tokens=count.tokens)
    assert ("4,096" in bill.notes[0], bill.per_month, str(bill)[0]) == (True, None, "≈")


@pytest.mark.parametrize(
    ("body", "answers"),
    [
        ({"messages": [{"role": "user", "content": "Hi"}], "n": 3}, 3),
        ({"prompt": "Hi", "n": 2, "best_of": 5}, 5),
        ({"prompt": ["One", "Two"]}, 2),
    ],
)
def test_choices_multiply_only_the_output(body, answers):
    count = request_tokens(body | {"model": MISTRAL, "max_tokens": 10})
    expected = listed(MISTRAL, input_tokens=count.tokens, output_tokens=10 * answers)
    assert price(count).per_call == expected


def test_claude_takes_a_call_for_each_answer():
    count = chat("Hi", "claude-haiku-4-5", max_tokens=10)
    expected = listed("claude-haiku-4-5", input_tokens=3 * count.tokens, output_tokens=30)
    assert price(count, Workload(choices=3)).per_call == expected


def test_an_unknown_price_is_not_zero_and_can_be_given():
    count = request_tokens({"model": "llama3", "prompt": "Hello", "max_tokens": 10})
    assert (price(count).per_call, str(price(count))) == (None, "unknown")
    assert price(count, rates=Rates(cached_input=1, output=1)).per_call is None
    assert cost_of(find_model("llama3"), 5) is None
    assert price(count, rates=Rates(input=1e6, output=0)).per_call == 2  # with the start token
    assert str(price(count, rates=Rates(input=1e6))) == "≥ $2.00"
    with pytest.raises(TokenprismError, match="from 0 up"):
        Rates(input=-1)


def test_ranking_is_by_amount_with_each_models_own_count():
    def count_for(model):
        if model.name == "gpt-4o":
            raise TokenprismError("Not here.")
        return chat("Қайық сағат тоғызда жүреді. " * 50, model.name)

    names = ["llama3", "claude-opus-4-1", "gpt-4o", "mistral-large-2411", MISTRAL]
    ranking = rank(count_for, map(find_model, names), Workload(Reply(100)))
    order = [offer.model.name for offer in ranking.offers]
    assert order == [MISTRAL, "mistral-large-2411", "claude-opus-4-1", "llama3"]
    assert len({offer.count.tokens for offer in ranking.offers}) == 4
    assert [model.name for model, _ in ranking.errors] == ["gpt-4o"]
