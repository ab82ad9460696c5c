import pytest
from genai_prices import Usage, calc_price, extract_usage

from tests.requests.samples import chat, counted
from tokenprism import TokenprismError, request_tokens
from tokenprism.prompts.cost import CURRENT_MODELS, Rates, Workload, price, rank
from tokenprism.prompts.fit import Reply, check_fit
from tokenprism.prompts.usage import explain_usage


def listed(model, **usage):
    return pytest.approx(float(calc_price(Usage(**usage), model).total_price))


@pytest.mark.parametrize("words", [2048, 272_384])
def test_a_call_costs_what_genai_prices_says(words):
    count, _ = counted(" word" * words, "gpt-5.4")
    bill = price(count, Workload(Reply(100, 50), calls_per_month=30, cached_percent=50))
    usage = {"input_tokens": words, "cache_read_tokens": words // 2, "output_tokens": 150}
    assert bill.per_call == listed("gpt-5.4", **usage)
    assert bill.per_month == pytest.approx(30 * bill.per_call)


def test_a_short_prefix_is_not_cached():
    bill = price(counted("Hello")[0], Workload(Reply(0), cached_percent=100))
    assert bill.per_call == listed("gpt-4o", input_tokens=1)
    assert bill.notes


@pytest.mark.parametrize(
    ("body", "answers"),
    [
        (chat("Hi", n=3), 3),
        ({"model": "gpt-3.5-turbo-instruct", "prompt": "Hi", "n": 2, "best_of": 5}, 5),
        ({"model": "gpt-5", "input": "Hi"}, 1),
    ],
)
def test_choices_multiply_only_the_output(body, answers):
    count = request_tokens(body | {"max_tokens": 10})
    assert [line.tokens for line in price(count).lines] == [count.tokens, 0, 10 * answers, 0]


def test_an_unknown_price_is_not_zero_and_can_be_given():
    count, _ = counted("Hello", "llama3")
    assert price(count).per_call is None
    own = price(count, Workload(Reply(10)), Rates(input=1e6, output=0))
    assert own.per_call == 1


def test_ranking_counts_each_model_with_its_own_tokenizer():
    request = counted("Қайық сағат тоғызда жүреді. " * 50)[0].request
    ranking = rank(request, ["llama3", "gpt-4", "gpt-4o", "claude-haiku-5-5", "gpt4o"])
    assert [offer.count.tokenizer.name for offer in ranking.own_tokenizer] == [
        *("o200k_base", "cl100k_base", "llama3")
    ]
    assert [offer.count.model for offer in ranking.by_proxy] == ["claude-haiku-5-5"]
    assert "gpt4o" in str(*ranking.errors)


def test_every_current_model_has_a_price():
    ranking = rank(counted("Hello")[0].request)
    offers = ranking.own_tokenizer + ranking.by_proxy
    assert {offer.count.model for offer in offers if offer.bill.per_call} == set(CURRENT_MODELS)


def test_fit():
    count = request_tokens(chat("hello", max_completion_tokens=16_385))
    fit = check_fit(count)
    assert (fit.window, fit.output_limit, fit.parameter) == (
        128_000,
        16_384,
        "max_completion_tokens",
    )
    assert fit.problems == ["The reply is over the model's output limit of 16,384 tokens, by 1."]
    assert check_fit(count, Reply(60, 32), window=100).fits
    assert not check_fit(count, Reply(60, 33), window=100).fits
    assert check_fit(counted("Hi", "llama3")[0]).fits is None


def test_the_input_limit_can_be_below_the_window():
    fit = check_fit(counted(" word" * 272_001, "gpt-5")[0])
    assert (fit.window, fit.fits) == (400_000, False)


def test_thinking_is_inside_anthropics_max_tokens():
    body = chat("Hi", "claude-sonnet-4-5", max_tokens=3000, thinking={"budget_tokens": 2000})
    assert check_fit(request_tokens(body)).reply == Reply(1000, 2000)


RESPONSES = {
    ("openai", "chat"): {
        "model": "gpt-5",
        "usage": {
            "prompt_tokens": 2000,
            "completion_tokens": 500,
            "total_tokens": 2500,
            "prompt_tokens_details": {"cached_tokens": 1024, "audio_tokens": 0},
            "completion_tokens_details": {"reasoning_tokens": 300},
        },
    },
    ("openai", "responses"): {
        "model": "gpt-5.6-sol",
        "usage": {
            "input_tokens": 2000,
            "output_tokens": 500,
            "input_tokens_details": {"cached_tokens": 1024, "cache_write_tokens": 500},
            "output_tokens_details": {"reasoning_tokens": 300},
        },
    },
    ("anthropic", "default"): {
        "model": "claude-sonnet-4-5",
        "usage": {
            "input_tokens": 76,
            "cache_read_input_tokens": 1024,
            "cache_creation_input_tokens": 900,
            "cache_creation": {"ephemeral_5m_input_tokens": 400, "ephemeral_1h_input_tokens": 500},
            "output_tokens": 500,
            "service_tier": "standard",
        },
    },
    ("google", "default"): {
        "modelVersion": "gemini-3.5-flash",
        "usageMetadata": {
            "promptTokenCount": 2000,
            "cachedContentTokenCount": 1024,
            "candidatesTokenCount": 200,
            "thoughtsTokenCount": 300,
            "totalTokenCount": 2500,
        },
    },
}


@pytest.mark.parametrize(("provider", "flavor"), RESPONSES)
def test_usage_is_counted_once_and_priced_as_genai_prices_does(provider, flavor):
    response = RESPONSES[provider, flavor]
    reference = extract_usage(response, provider_id=provider, api_flavor=flavor).calc_price()
    model, usage = response.values()
    for explained in explain_usage(response, "gpt-4"), explain_usage(usage, model):
        assert sum(line.tokens for line in explained.bill.lines) == 2500
        assert explained.bill.per_call == pytest.approx(float(reference.total_price))


@pytest.mark.parametrize(
    ("usage", "message"),
    [
        ({"id": "x"}, "No usage found"),
        ({"prompt_tokens": -1}, "prompt_tokens should be a whole number"),
        ({"prompt_tokens": 1, "prompt_tokens_details": {"cached_tokens": 2}}, "does not add up"),
    ],
)
def test_bad_usage(usage, message):
    with pytest.raises(TokenprismError, match=message):
        explain_usage(usage)


def test_each_prompt_of_a_batch_is_fitted_and_answered_on_its_own():
    batch = request_tokens({"model": "text-embedding-3-small", "input": [" word" * 5000] * 3})
    assert (batch.tokens, check_fit(batch).input, check_fit(batch).fits) == (15_000, 5000, True)
    body = {"model": "gpt-3.5-turbo-instruct", "prompt": ["One", "Two"], "max_tokens": 50}
    bill = price(request_tokens(body))
    assert bill.per_call == listed(body["model"], input_tokens=2, output_tokens=100)
