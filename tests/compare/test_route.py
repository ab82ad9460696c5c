"""The live route, driven without a browser."""

import queue
import re
import subprocess
import threading

import pytest
from starlette.websockets import WebSocketDisconnect
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

import tokenprism
from components.compare import headers
from components.server import live_socket, pool
from components.widgets.editor import held
from tests.compare.route import connected, counts_when, edit, frame_when, reply
from tests.conftest import need, needs_ctok
from tests.tokenizers.conftest import reference
from tokenprism.figure import Certainty, Figure
from tokenprism.live import stoppable
from tokenprism.live.column import Column
from tokenprism.tokenizers.fewest import Contender


def test_only_its_own_origin_is_answered(client):
    with (
        pytest.raises(WebSocketDisconnect),
        client.websocket_connect("/live", headers={"origin": "http://testserver:81"}),
    ):
        pass
    with client.websocket_connect("/live", headers={"origin": "http://testserver"}) as socket:
        edit(socket, "a")
        assert socket.receive_json() == {"type": "resend"}


@pytest.mark.parametrize(
    "message",
    ["{", "[]", '{"type": "text"}', "[" * 100_000, "x" * 200_001],
    ids=["cut", "list", "lacking", "deep", "long"],
)
def test_a_malformed_or_oversized_message_closes_the_socket(client, monkeypatch, message):
    monkeypatch.setattr(live_socket, "MAX_MESSAGE_CHARACTERS", 200_000)
    with client.websocket_connect("/live") as socket:
        socket.send_text(message)
        assert socket.receive()["code"] == (1009 if message[0] == "x" else 1008)


def test_a_text_over_the_limit_is_refused(client):
    with connected(client, "x" * 5_000_001) as socket:
        assert "limit of 5,000,000" in reply(socket, "refused")["message"]


def test_a_text_pushed_out_of_the_cache_is_asked_for_again(client, monkeypatch):
    monkeypatch.setattr(held, "_holders", held._Holders(300_000, getsizeof=int))
    text = "ten chars " * 16_000
    with connected(client, text) as first:
        counts_when(first)
        with connected(client, text) as second:
            counts_when(second)
            edit(first, "a")
            replies = iter(first.receive_json, None)
            assert next(r for r in replies if r.get("version") != 1) == {"type": "resend"}


def test_a_slow_column_holds_up_no_other_and_shows_no_stale_count(client, monkeypatch):
    slow, go_on = tokenprism.load("mistral-v3"), threading.Event()
    tokenize_block = slow.tokenize_block
    with connected(client, "tide", ["llama3", "mistral-v3"]) as socket:
        counts_when(socket)
        monkeypatch.setattr(slow, "characters_per_ms", 0)
        monkeypatch.setattr(slow, "tokenize_block", lambda *a: go_on.wait() and tokenize_block(*a))
        try:
            for version, text in enumerate(["low tide", "very low tide"], 2):
                edit(socket, text.split()[0] + " ", version)
                assert counts_when(socket, any, version) == [len(reference("llama3")(text)), None]
        finally:
            go_on.set()
        assert counts_when(socket)[1] == len(reference("mistral-v3")("very low tide"))


def test_a_long_stretch_with_no_cut_is_counted_in_a_process_that_goes_with_its_visitor(
    client, monkeypatch, caplog
):
    children, start = queue.Queue(), subprocess.Popen

    def watched(*arguments, **options):
        children.put(child := start(*arguments, **options))
        return child

    text = "abcab" * 9000
    monkeypatch.setattr(stoppable, "LONG_CHARACTERS", 40_000)
    expected = len(reference("mistral-v3")(text))
    monkeypatch.setattr(subprocess, "Popen", watched)
    with connected(client, text, ["mistral-v3"]) as socket:
        assert counts_when(socket) == [expected]
        assert children.get(timeout=60).wait() == 0
        monkeypatch.setattr(stoppable, "_CHILD", "import time; time.sleep(100)")
        edit(socket, "c")
        endless = children.get(timeout=60)
    assert endless.wait(timeout=60) != 0
    with connected(client, "next") as socket:
        assert counts_when(socket) == [1]
    assert caplog.records == []


def test_only_changed_rows_are_sent(client):
    with connected(client, "one\ntwo\nthree") as socket:
        counts_when(socket)
        edit(socket, "x")
        assert frame_when(socket, all, 2)["columns"][0]["rows"][1:] == [1, 2]


def test_a_page_that_waits_for_a_paste_gets_its_rows_and_then_its_count(client):
    text = "The tide turns at six, so row back early.\n" * 200
    pasted = {"start": 0, "removed": 0, "text": text, "caret": len(text), "waiting": True}
    with connected(client, "") as socket:
        counts_when(socket)
        socket.send_json({"type": "edit", "version": 2, **pasted})
        frames = (frame for frame in iter(socket.receive_json, None) if frame["version"] == 2)
        first, second = next(frames), next(frames)
    assert (first["more"], "count" in first["columns"][0]) == (True, False)
    assert second["columns"][0]["count"] == len(reference("llama3")(text))
    assert second["columns"][0]["rows"] == list(range(len(first["columns"][0]["rows"])))


def test_a_column_that_gives_up_leaves_the_others_working(client):
    with connected(client, "rye", ["llama3", "lama3"]) as socket:
        good, bad = frame_when(socket)["columns"]
    assert (good["count"], bad["count"]) == (len(reference("llama3")("rye")), None)
    assert "Did you mean llama3" in bad["summary"]


def test_an_encoders_context_allows_for_the_tokens_that_it_adds(client):
    need("bert")
    with connected(client, "sun " * 511, ["bert"]) as socket:
        [column] = frame_when(socket)["columns"]
    # Of BERT's 512 tokens, [CLS] and [SEP] take two.
    assert f'data-reveal="{4 * 510}"' in column["summary"]


def test_a_token_names_its_place_and_its_word(client):
    with connected(client, "🦉 one\nan uncharacteristic owl") as socket:
        counts_when(socket)
        socket.send_json({"type": "inspect", "request": 1, "name": "llama3", "row": 1, "span": 2})
        assert reply(socket, "details")["token"] == {"start": 11, "word": "uncharacteristic"}


@needs_ctok
def test_claude_has_likely_boundaries_and_no_ids(client):
    import ctok

    text = "THE Ferry leaves; café ☕ 1234567"
    with connected(client, text, ["claude-opus-4-6"], ids=True) as socket:
        [claude] = frame_when(socket)["columns"]
        asked = {"type": "inspect", "request": 1, "name": "claude-opus-4-6", "row": 0, "span": 0}
        socket.send_json(asked)
        details = reply(socket, "details")["html"]
    assert claude["count"] == ctok.token_count(text, "3.0") - 7
    assert f"≈ {claude['count']}" in claude["summary"]
    assert "Unofficial reconstruction" in claude["heading"]
    assert (claude["kind"], claude["exports"]) == ("likely", ["csv", "json"])
    assert len(claude["rows"][0]) > 5
    assert "data-id" not in "".join(claude["rows"][0])
    assert "no known ID" in details
    assert "<table" not in details


def test_distances_from_an_estimate_are_estimates():
    def badges(*figures):
        columns = [Column(tokenprism.load("llama3"))] * len(figures)
        written = headers.summaries(columns, [Contender(figure) for figure in figures])
        return ["".join(re.findall("<mark.*?>(.*)</mark>", summary)) for summary in written]

    close, rough = Figure(10, Certainty.ESTIMATE), Figure(5, Certainty.ROUGH)
    assert badges(close, Figure(12), rough) == ["≈ fewest", "≈ +2 · +20%", ""]
    assert badges(close, Figure(8), Figure(12)) == ["≈ +2 · +25%", "fewest", "+4 · +50%"]
    assert badges(Figure(50_000), Figure(50_003)) == ["fewest", "+3"]


def test_a_server_path_is_never_read(tmp_path, monkeypatch):
    Tokenizer(WordLevel({"a": 0}, "a")).save(str(tmp_path / "tokenizer.json"))
    assert tokenprism.load(tmp_path / "tokenizer.json").count("a") == 1
    monkeypatch.chdir(tmp_path.parent)
    for name in [str(tmp_path), str(tmp_path / "tokenizer.json"), tmp_path.name, "../x/y"]:
        assert pool.find(name).error


def test_a_public_server_offers_other_repos_only_if_the_host_allows_it(monkeypatch):
    monkeypatch.setattr("streamlit.get_option", lambda name: "0.0.0.0")
    assert "only its listed tokenizers" in pool.find("someone/model").error
    assert pool.find("llama3").future.result().name == "llama3"
    monkeypatch.setenv("TOKENPRISM_ALLOW_HUB", "1")
    assert pool.other_repos_allowed()
