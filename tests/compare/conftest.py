import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from components.compare.session import Session
from components.server.download_route import download_route
from components.server.live_socket import live_route


@pytest.fixture
def client():
    with TestClient(Starlette(routes=[live_route("live", Session), download_route()])) as client:
        yield client
