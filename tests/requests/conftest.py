import pytest

from tests.requests.mock_provider import mock_provider
from tokenprism import load
from tokenprism.models import find_model
from tokenprism.requests import RequestCounter

ONE_OF_EACH_FRAMING = """gpt-4 gpt-4o gpt-5 gpt-oss-20b claude-sonnet-4-5 gemini-2.0-flash
    gemini-2.5-flash gemini-3-flash-preview llama-3.3-70b llama-4-scout mistral-nemo
    mistral-large-2411 mistral-small-2603"""


@pytest.fixture(scope="session")
def counters():
    """Every framing, on a built-in vocabulary: for what must hold whatever the vocabulary is."""
    models = map(find_model, ONE_OF_EACH_FRAMING.split())
    return [RequestCounter(model, load("llama3")) for model in models]


@pytest.fixture
def sent(monkeypatch):
    """The path, body and headers of each request that reached the mock provider."""
    with mock_provider() as (environment, seen):
        for name, value in {
            **environment,
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }.items():
            monkeypatch.setenv(name, value)
        yield seen
