import pytest

from tests.conftest import need
from tokenprism import request_tokens
from tokenprism.figure import Certainty
from tokenprism.models import Limits, find_model
from tokenprism.prompts.fit import Fit, Reply, check_fit


def chat(model, **fields):
    return request_tokens(
        {"model": model, "messages": [{"role": "user", "content": "Hi"}], **fields}
    )


# The makers' published figures: window, input, output, shortest cached prefix.
@pytest.mark.parametrize(
    ("names", "limits"),
    [
        ("gpt-6.3-astra gpt-6-luna gpt-5.6-sol", (1_050_000, 922_000, 128_000, 1024)),
        ("gpt-5.4 gpt-5.5", (1_050_000, 1_050_000, 128_000, 1024)),
        ("gpt-5 gpt-5.1 gpt-5.2 gpt-5.4-mini", (400_000, 272_000, 128_000, 1024)),
        ("gpt-5-chat-latest gpt-5.2-chat-latest gpt-4o", (128_000, 128_000, 16_384, 1024)),
        ("gpt-4o-2024-05-13", (128_000, 128_000, 4096, None)),
        ("gpt-4.1 gpt-4.1-mini", (1_047_576, 1_047_576, 32_768, 1024)),
        ("o3 o4-mini", (200_000, 200_000, 100_000, 1024)),
        ("claude-opus-5-6 claude-haiku-5-5", (1_000_000, 1_000_000, 128_000, 512)),
        ("claude-opus-4-7", (1_000_000, 1_000_000, 128_000, 2048)),
        ("claude-opus-4-6", (1_000_000, 1_000_000, 128_000, 4096)),
        ("claude-sonnet-4-5 claude-sonnet-4-0", (200_000, 200_000, 64_000, 1024)),
        ("claude-haiku-4-5", (200_000, 200_000, 64_000, 4096)),
        ("gemini-2.5-pro", (1_048_576, 1_048_576, 65_536, 2048)),
        ("gemma3:1b", (32_768, 32_768, 8192, None)),  # its model card
        ("gemini-3.8-flash", (1_048_576, 1_048_576, 65_536, 4096)),
        ("text-embedding-3-small", (8191, 8191, None, None)),
        ("voyage-law-2", (16_000, 16_000, None, None)),
        ("someone/some-model o200k_base", (None, None, None, None)),
    ],
)
def test_limits(names, limits):
    for name in names.split():
        found = find_model(name).limits
        assert (found.window, found.input, found.output, found.shortest_cached) == limits, name


def test_llamas_windows_are_metas():
    from llama_models.sku_list import all_registered_models

    chat_models = [
        sku
        for sku in all_registered_models()
        if sku.descriptor().endswith("Instruct") and sku.huggingface_repo
    ]
    assert len(chat_models) > 10
    for sku in chat_models:
        assert find_model(sku.huggingface_repo).limits.window == sku.max_seq_length, (
            sku.descriptor()
        )


@pytest.mark.parametrize(
    ("model", "tokens", "reply", "verdict"),
    [
        ("gpt-5.2", 272_000, 128_000, "Fits"),
        ("gpt-5.2", 272_001, 1, "Does not fit"),
        ("claude-opus-4-6", 10, 128_001, "Does not fit"),
        ("gpt-4.1", 1_046_576, 1000, "Fits"),
        ("gpt-4.1", 1_046_577, 1000, "Does not fit"),
        ("gpt-5.5-cyber", 10, 10, "Window unknown"),
    ],
)
def test_verdicts_at_the_edge(model, tokens, reply, verdict):
    assert Fit(tokens, Reply(reply), find_model(model).limits).verdict == verdict


def test_what_is_unknown_never_fits_but_can_fail():
    limits = Limits(window=100, input=100)
    assert (Fit(5, Reply(5), limits).fits, Fit(5, Reply(0), limits).fits) == (None, True)
    assert Fit(5, Reply(5), limits).verdict == "Output limit unknown"
    assert Fit(96, Reply(5), limits).fits is False
    fits = [Fit(5, Reply(0), limits, certainty).fits for certainty in Certainty]
    assert fits == [True, True, None, None]


def test_the_requests_own_reply_and_limits_given_by_hand():
    count = chat("claude-sonnet-4-5", max_tokens=64_001, thinking={"budget_tokens": 2000})
    fit = check_fit(count)
    assert (fit.reply, fit.parameter) == (Reply(62_001, 2000), "max_tokens")
    assert fit.problems == ["The reply is over the model's output limit of 64,000 tokens, by 1."]
    assert check_fit(count, output_limit=70_000).problems == []
    count = chat("llama-3.1-8b")
    assert check_fit(count, Reply(200 - count.tokens), window=200).fits
    assert check_fit(count, Reply(201 - count.tokens), window=200).fits is False


def test_a_batch_has_a_limit_for_each_input_and_for_all():
    need("cl100k_base")

    def fit(words, inputs):
        body = {"model": "text-embedding-3-small", "input": [" word" * words] * inputs}
        return check_fit(request_tokens(body))

    assert (fit(5000, 60).input, fit(5000, 60).fits) == (5000, True)
    assert fit(5000, 61).problems == [
        "The batch is over the model's request limit of 300,000 tokens, by 5,000."
    ]
    assert (fit(8192, 2).fits, fit(1, 2048).fits, fit(1, 2049).fits) == (False, True, False)


def test_a_large_batch_is_unknown_where_its_limit_is():
    def fit(inputs):
        return check_fit(
            request_tokens({"model": "mistral-embed", "input": ["a " * 3000] * inputs})
        )

    assert (fit(2).verdict, fit(3).verdict) == ("Fits", "Request limit unknown")
