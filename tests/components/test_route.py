"""The live route, driven without a browser."""

import threading

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

import tokenprism
from components.compare import session
from components.server import live_socket as route
from components.server import pool
from tests.tokenizers.conftest import reference


@pytest.fixture
def client():
    with TestClient(Starlette(routes=[route.live_route("live", session.Session)])) as client:
        yield client


def start(socket, text, names=("llama3",)):
    columns = [[name, None] for name in names]
    socket.send_json({"type": "settings", "columns": columns, "width": 40, "lines": 10})
    socket.send_json({"type": "text", "text": text, "version": 1})


def frame_when(socket, wanted, version=1):
    while True:
        frame = socket.receive_json()
        if frame["version"] >= version and wanted(c["count"] for c in frame["columns"]):
            return frame


def counts_when(socket, wanted, version=1):
    return [column["count"] for column in frame_when(socket, wanted, version)["columns"]]


def edit(socket, text, version=2):
    socket.send_json({"type": "edit", "start": 0, "removed": 0, "text": text, "version": version})


def test_only_its_own_origin_is_answered(client):
    with (
        pytest.raises(WebSocketDisconnect),
        client.websocket_connect("/live", headers={"origin": "http://testserver:81"}),
    ):
        pass
    with client.websocket_connect("/live", headers={"origin": "http://testserver"}) as socket:
        start(socket, "hello")
        assert counts_when(socket, all) == [1]


@pytest.mark.parametrize("message", ["{", "[]", '{"type": "text"}', "[" * 100_000, "x" * 200_001])
def test_a_malformed_or_oversized_message_closes_the_socket(client, monkeypatch, message):
    monkeypatch.setattr(route, "MAX_MESSAGE_CHARACTERS", 200_000)
    with client.websocket_connect("/live") as socket:
        socket.send_text(message)
        assert socket.receive()["code"] == (1009 if message[0] == "x" else 1008)


def test_a_text_over_the_limit_is_refused(client):
    with client.websocket_connect("/live") as socket:
        start(socket, "x" * 5_000_001)
        assert "limit of 5,000,000" in socket.receive_json()["message"]


def test_a_text_pushed_out_of_the_cache_is_asked_for_again(client, monkeypatch):
    monkeypatch.setattr(session, "_held", session._Held(300_000, getsizeof=int))
    with client.websocket_connect("/live") as first, client.websocket_connect("/live") as second:
        for socket in (first, second):
            start(socket, "ten chars " * 16_000)
            counts_when(socket, all)
        edit(first, "a")
        replies = iter(first.receive_json, None)
        assert next(r for r in replies if r.get("version") != 1) == {"type": "resend"}


def test_a_slow_column_holds_up_no_other_and_shows_no_stale_count(client, monkeypatch, shared):
    slow, go_on = tokenprism.load("bert"), threading.Event()
    tokenize_block = slow.tokenize_block
    with client.websocket_connect("/live") as socket:
        start(socket, "tide", ["llama3", "bert"])
        counts_when(socket, all)
        monkeypatch.setattr(slow, "characters_per_ms", 0)
        monkeypatch.setattr(slow, "tokenize_block", lambda *a: go_on.wait() and tokenize_block(*a))
        try:
            for version, text in enumerate(["low tide", "very low tide"], 2):
                edit(socket, text.split()[0] + " ", version)
                assert counts_when(socket, any, version) == [len(reference("llama3")(text)), None]
        finally:
            go_on.set()
        assert counts_when(socket, all)[1] == len(reference("bert")("very low tide"))


def test_only_changed_rows_are_sent(client):
    with client.websocket_connect("/live") as socket:
        start(socket, "one\ntwo\nthree")
        counts_when(socket, all)
        edit(socket, "x")
        assert frame_when(socket, all, 2)["columns"][0]["rows"][1:] == [1, 2]


def test_a_server_path_is_never_read(shared, tmp_path, monkeypatch):
    (tmp_path / "tokenizer.json").symlink_to(shared / "vocab" / "voyage-stand-in.json")
    monkeypatch.chdir(tmp_path.parent)
    for name in [str(tmp_path), str(tmp_path / "tokenizer.json"), tmp_path.name, "../x/y"]:
        assert pool.find(name).error


def test_a_public_server_offers_other_repos_only_if_the_host_allows_it(monkeypatch):
    monkeypatch.setattr("streamlit.get_option", lambda name: "0.0.0.0")
    assert "only its listed tokenizers" in pool.find("someone/model").error
    assert pool.find("llama3").future.result().name == "llama3"
    monkeypatch.setenv("TOKENPRISM_ALLOW_HUB", "1")
    assert pool.other_repos_allowed()
