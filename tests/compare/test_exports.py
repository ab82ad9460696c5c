import csv
import io
import json
import re

import pytest

import tokenprism
from components.compare.exports import Export
from components.compare.switches import Switches
from components.server import pool
from tests.compare.route import connected, counts_when, reply
from tests.conftest import needs_ctok
from tests.tokenizers.conftest import reference
from tokenprism.live.edited_text import EditedText

TEXT = "".join(f'=Row {n}: 雪 "}}, {{" 🦉\n' for n in range(700))


def exported(client, socket, form, **asked):
    socket.send_json({"type": "export", "request": 1, "format": form, **asked})
    return client.get(reply(socket, "export")["address"])


@pytest.mark.parametrize("name", ["llama3", "mistral-v3"])
def test_lists_of_a_text_of_many_blocks(client, name):
    expected = reference(name)(TEXT, added=True)
    with connected(client, TEXT, ["mistral-tekken", name], added=True) as socket:
        counts_when(socket)
        ids, table, records = (
            exported(client, socket, form, name=name) for form in ("ids", "csv", "json")
        )
    assert ids.json() == expected
    assert table.headers["content-disposition"].endswith(f"''{name}-tokens.csv")
    rows = list(csv.DictReader(io.StringIO(table.content.decode("utf-8-sig"))))
    assert [int(row["id"]) for row in rows] == expected
    assert not any(row["text"].startswith("=") for row in rows)
    records = records.json()
    assert [record["id"] for record in records] == expected
    assert all(record["text"] == TEXT[record["start"] : record["end"]] for record in records)
    assert (records[-1]["end"], records[-1]["tokenizer"]) == (len(TEXT), name)


def test_an_empty_text(client):
    with connected(client, "") as socket:
        counts_when(socket)
        assert exported(client, socket, "json", name="llama3").json() == []


def test_the_picture_has_the_rows_in_view_in_bands_of_columns(client):
    names = ["llama3", "llama4", "mistral-v3", "mistral-tekken", "llama-3.3-70b"]
    start, stop = TEXT.index("=Row 690"), TEXT.index("=Row 693")
    with connected(client, TEXT, names) as socket:
        counts_when(socket)
        page = exported(client, socket, "png", start=start, stop=stop).text
    bands = page.split('<div class="columns"')[1:]
    assert [band.count("<section") for band in bands] == [3, 2]
    assert re.findall(r"Row (\d+)", re.sub("<[^>]*>", "", page)) == ["690", "691", "692"] * 5


def test_a_file_is_made_only_as_far_as_it_is_read(monkeypatch):
    tokenizer, seen = tokenprism.load("llama3"), []
    source, tokenize_block = pool.find("llama3"), tokenizer.tokenize_block
    source.future.result()
    monkeypatch.setattr(
        tokenizer, "tokenize_block", lambda *a: seen.append(a[0]) or tokenize_block(*a)
    )
    edited = EditedText(TEXT * 100)
    pieces = Export("json", edited, [("llama3", source, None)], Switches(), (0, 0)).pieces()
    assert max(len(next(pieces)) for _ in range(5)) < 100_000
    assert 0 < len("".join(seen)) < len(TEXT)


@needs_ctok
def test_claudes_pieces_are_saved_without_ids(client):
    name = "claude-opus-4-6"
    with connected(client, "Low tide", [name]) as socket:
        [count] = counts_when(socket)
        records = json.loads(exported(client, socket, "json", name=name).text)
        socket.send_json({"type": "export", "request": 2, "format": "ids", "name": name})
        assert "nothing to save" in reply(socket, "export")["error"]
    assert len(records) == count
    assert all(record.get("id") is None and "ctok" in record["estimate"] for record in records)
