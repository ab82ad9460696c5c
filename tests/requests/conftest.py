import pytest

from tests.requests.mock_provider import mock_provider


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
