import json

import pandas
import pytest

from tests.conftest import need
from tests.files.reference import llama3, llama3_chat
from tests.files.test_datasets import jsonl, parquet
from tokenprism.files.row_files import row_tokens
from tokenprism.models import find_model

ASK, YES, NO = (
    ("user", "When is the ferry?"),
    ("assistant", "At nine, from the quay."),
    ("assistant", "No."),
)
EXAMPLE = llama3_chat(ASK, YES, reply_prompt=False)
REQUEST = llama3_chat(ASK, reply_prompt=True)
PAIR = (EXAMPLE + llama3_chat(ASK, NO, reply_prompt=False), EXAMPLE)


def turns(*pairs):
    return [{"role": role, "content": content} for role, content in pairs]


ROWS = {
    "fine-tuning": ({"messages": turns(ASK, YES), "id": 1, "prompt": "?"}, (EXAMPLE, EXAMPLE)),
    "bare list": (turns(ASK, YES), (EXAMPLE, EXAMPLE)),
    "ShareGPT": (
        {"conversations": [{"from": "human", "value": ASK[1]}, {"from": "gpt", "value": YES[1]}]},
        (EXAMPLE, EXAMPLE),
    ),
    "prompt and completion": ({"prompt": turns(ASK), "completion": turns(YES)}, (EXAMPLE, EXAMPLE)),
    "no reply": ({"messages": turns(ASK)}, (REQUEST, REQUEST)),
    "OpenAI pair": (
        {
            "input": {"messages": turns(ASK)},
            "preferred_output": turns(YES),
            "non_preferred_output": turns(NO),
        },
        PAIR,
    ),
    "TRL pair": ({"prompt": turns(ASK), "chosen": turns(YES), "rejected": turns(NO)}, PAIR),
    "whole chats": (
        {"prompt": ASK[1], "chosen": turns(ASK, YES), "rejected": turns(ASK, NO)},
        PAIR,
    ),
    "plain pair": (
        {"prompt": "It is", "chosen": " at nine.", "rejected": " no"},
        (llama3("It is at nine.") + llama3("It is no"), llama3("It is at nine.")),
    ),
    "OpenAI batch": (
        {
            "custom_id": "1",
            "url": "/v1/chat/completions",
            "body": {"model": "x", "messages": turns(ASK)},
        },
        (REQUEST, REQUEST),
    ),
    "Anthropic batch": (
        {"custom_id": "1", "params": {"model": "x", "max_tokens": 9, "messages": turns(ASK)}},
        (REQUEST, REQUEST),
    ),
    "Gemini batch": (
        {"key": "1", "request": {"contents": [{"role": "user", "parts": [{"text": ASK[1]}]}]}},
        (REQUEST, REQUEST),
    ),
}


@pytest.mark.parametrize("kind", ROWS)
def test_a_row_counts_as_what_it_is(run, kind):
    row, (tokens, longest) = ROWS[kind]
    done = run("dataset", "-t", "llama3", "--json", stdin=jsonl([row, row]))
    assert done.returncode == 0, done.stderr
    assert (done.records[0]["tokens"], done.records[0]["max"]) == (2 * tokens, longest)


def test_chats_in_a_named_column_and_bad_ones(run):
    rows = [{"talk": turns(ASK, YES), "note": "a"}, {"talk": None, "note": "b"}]
    done = run("dataset", "-t", "llama3", "--column", "talk", "--json", stdin=parquet(rows))
    assert (done.records[0]["rows"], done.records[0]["tokens"]) == (1, EXAMPLE)
    assert "line 2 is not a chat" in done.stderr
    rows = [{"messages": turns(ASK, YES)}, {"messages": [{"content": "Hi"}]}] * 2
    done = run("dataset", "-t", "llama3", "--json", stdin=jsonl(rows))
    assert (done.records[0]["tokens"], done.records[0]["bad_rows"]) == (2 * EXAMPLE, 2)
    assert "line 4 cannot be counted" in done.stderr


def test_a_batch_file_is_counted_for_its_own_model(run, tmp_path):
    need("cl100k_base")
    body = {"model": "text-embedding-3-small", "input": ["Red red", "Red red red"]}
    row = {"custom_id": "1", "method": "POST", "url": "/v1/embeddings", "body": body}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    [record] = run("dataset", tmp_path / "a.jsonl", "--json").records
    assert (record["tokenizer"], record["tokens"], record["max"]) == (body["model"], 5, 3)
    assert record["dollars"] == pytest.approx(5 * 0.02 / 1e6)


@pytest.mark.parametrize("written", [json.dumps, repr])
@pytest.mark.parametrize("kind", ["fine-tuning", "ShareGPT", "TRL pair"])
def test_messages_in_a_csv_cell_are_counted_without_their_syntax(run, kind, written):
    row, (tokens, _) = ROWS[kind]
    cells = {key: written(value) for key, value in row.items() if isinstance(value, list)}
    cut = {key: cell[:-3] for key, cell in cells.items()}
    table = pandas.DataFrame([cells, cut, cells]).to_csv().encode()
    done = run("dataset", "-t", "llama3", "--json", stdin=table)
    assert (done.records[0]["tokens"], done.records[0]["bad_rows"]) == (2 * tokens, 1)
    assert "line 3 has messages in" in done.stderr


@pytest.mark.parametrize(
    ("kinds", "dollars_a_million", "said"),
    [
        (["Anthropic batch"], 1.5, "at the Batch API's rate"),  # Anthropic's price list
        (["no reply"], 3, "with no batch discount"),
        (["Anthropic batch", "no reply"], 3, "with no batch discount"),
    ],
)
def test_only_a_batch_file_gets_the_batch_rate(run, kinds, dollars_a_million, said):
    rows = jsonl([ROWS[kind][0] for kind in kinds])
    [record] = run("dataset", "-t", "claude-sonnet-4-5", "--json", stdin=rows).records
    assert record["dollars"] == pytest.approx(record["tokens"] * dollars_a_million / 1e6)
    assert record["batch_rate"] == (dollars_a_million < 3)
    assert said in run("dataset", "-t", "claude-sonnet-4-5", stdin=rows).stderr


def test_rows_for_several_models_are_pointed_out(run):
    rows = [{"custom_id": "1", "body": {"model": x, "messages": turns(ASK)}} for x in "aab"]
    done = run("dataset", "-t", "llama-4-maverick", stdin=jsonl(rows))
    assert "several models (a, b)" in done.stderr
    assert "no Batch API rate is listed" in done.stderr
    assert ASK[1] in done.stdout
    assert "several" not in run("dataset", "-t", "llama3", stdin=jsonl(rows[:2])).stderr


@pytest.mark.parametrize("kind", ROWS)
def test_a_row_is_drawn_with_as_many_tokens_as_its_length(load, kind):
    row, (_, length) = ROWS[kind]
    assert len(row_tokens([row], find_model("llama3"), load("llama3"))) == length
