import csv
import gzip
import io
import json
from collections import Counter

import numpy
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import need
from tests.files.reference import llama3, mistral_v3, write
from tokenprism.figure import Figure
from tokenprism.files.datasets import ModelTotals
from tokenprism.files.delimited import delimited_rows
from tokenprism.files.lengths import Lengths
from tokenprism.files.rows import Header
from tokenprism.models import find_model

TEXTS = ['She said "no", twice;\nthen left.', " Grüße\u2028aus Köln ", "NA", "ferry " * 50, "007"]
COUNTS = list(map(llama3, TEXTS))
ROWS = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]


def jsonl(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def delimited(separator, encoding="utf-8", above=(), header=("id", "text")):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([*above, header, *enumerate(TEXTS), []])
    return file.getvalue().encode(encoding)


def parquet(rows):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file, row_group_size=2)
    return file.getvalue()


def xlsx():
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["About"], ["Made for a test"]):
        workbook.active.append(row)
    for part in (TEXTS[:2], TEXTS[2:]):
        sheet = workbook.create_sheet()
        for row in (["Export"], [], ["id", "text"], *enumerate(part)):
            sheet.append(row)
    workbook.save(file)
    return file.getvalue()


FILES = {
    "a.jsonl": jsonl(ROWS),
    "windows.jsonl": jsonl(ROWS).decode().replace("}\n", "}\r\n\r\n").encode("utf-16"),
    "joined.jsonl": b"\xef\xbb\xbf" + jsonl(ROWS[:2]) + b"\xef\xbb\xbf" + jsonl(ROWS[2:]),
    "list.json": json.dumps(ROWS, indent=2).encode(),
    "line.json": json.dumps(ROWS).encode(),
    "indented.jsonl": "\n".join(json.dumps(row, indent=2) for row in ROWS).encode(),
    "a.csv": delimited(","),
    "excel.csv": delimited(";", "utf-8-sig", [["Export, June"], []], ("ID", "Text ")),
    "a.tsv": delimited("\t", "utf-16"),
    "a.parquet": parquet(ROWS),
    "a.xlsx": xlsx(),
}


@pytest.fixture
def dataset(run, tmp_path):
    def dataset(name, data, *options, model="llama3"):
        return run("dataset", write(tmp_path, {name: data}) / name, "-t", model, "--json", *options)

    return dataset


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_figures(dataset, run, name):
    expected = {"rows": 5, "tokens": sum(COUNTS), "p50": sorted(COUNTS)[2], "max": max(COUNTS)}
    options = ["--max", sorted(COUNTS)[3]]
    for done in (
        dataset(name, FILES[name], *options),
        dataset(f"{name}.gz", gzip.compress(FILES[name]), *options),
        run("dataset", "-t", "llama3", "--json", *options, stdin=FILES[name]),
    ):
        assert done.records[0].items() >= (expected | {"over": 1}).items(), done.stderr
        assert done.returncode == 1


def test_columns_are_asked_for_and_summed(dataset):
    rows = [{"id": "a", "question": "When is it?", "meta": {"answer": "At nine."}}]
    for name, data in {"a.jsonl": jsonl(rows), "a.parquet": parquet(rows)}.items():
        asked = dataset(name, data)
        assert (asked.returncode, asked.records) == (2, [])
        assert "Its columns: id, question, meta.answer." in asked.stderr
        done = dataset(name, data, "--column", "Question", "--column", "meta.answer")
        assert done.records[0]["tokens"] == llama3("When is it?") + llama3("At nine.")
        assert "no column reply" in dataset(name, data, "--column", "reply").stderr


def test_lines_of_bare_strings(dataset):
    assert dataset("a.jsonl", jsonl(TEXTS)).records[0]["tokens"] == sum(COUNTS)


def test_an_empty_or_null_cell_is_a_row_of_no_tokens(dataset):
    done = dataset("a.parquet", parquet([{"text": text} for text in ("Red", "", None)]))
    assert (done.returncode, done.records[0]["rows"], done.records[0]["tokens"]) == (0, 3, 1)
    assert "empty: 2 rows" in done.stderr


def test_one_column_keeps_its_commas_and_needs_a_header(dataset):
    texts = ["Well, no.", "Yes, at nine; or ten", "One, two"]
    done = dataset("a.csv", "\n".join(["text", *texts]))
    assert done.records[0]["tokens"] == sum(map(llama3, texts))
    headless = dataset("a.csv", "The ferry leaves at nine.\nIt is late.\n")
    assert (headless.returncode, "header" in headless.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "data", "causes"),
    [
        (
            "a.jsonl",
            b'{"text":"Red"}\n{"text":\n\n{"txt":"a"}\n{"text":7}\n{"text":"\xff"}\n{"text":"Red"}',
            {2: "is not valid JSON", 4: "has no text", 5: "holds a number", 6: "is not valid UTF"},
        ),
        (
            "a.csv",
            b'id,text\n"1\n",Red\n2,"open\n3,a,b\n4\n5,"Red"\n',
            {4: "has a quote", 5: "has 3 cells", 6: "has no text"},
        ),
    ],
    ids=["jsonl", "csv"],
)
def test_a_bad_row_is_named_by_its_line_and_the_rest_count(dataset, tmp_path, name, data, causes):
    done = dataset(name, data, "--rows", tmp_path / "rows.csv")
    assert (done.returncode, done.records[0]["rows"], done.records[0]["tokens"]) == (2, 2, 2)
    for line, cause in causes.items():
        assert f"line {line} {cause}" in done.stderr
    saved = list(csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()))
    assert [int(row["line"]) for row in saved if row["problem"]] == list(causes)
    assert [row["llama3"] for row in saved if not row["problem"]] == ["1", "1"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.jsonl.gz", gzip.compress(jsonl(ROWS))[:-9], "cut short"),
        ("a.parquet", parquet(ROWS)[:-9], "damaged Parquet"),
        ("a.xlsx", xlsx()[:-99], "not an xlsx workbook"),
        ("a.json", json.dumps(ROWS)[:-1], "does not end"),
        ("a.csv", "", "no rows"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.csv", bytes(range(256)), "not a text file"),
        ("a.jsonl", '{"n": 1}\n', "No column holds text"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_says_why(dataset, name, data, cause):
    done = dataset(name, data)
    assert (done.returncode, cause in done.stderr, name in done.stderr) == (2, True, True)


def test_many_batches_and_several_tokenizers(dataset, monkeypatch, tmp_path):
    monkeypatch.setattr("tokenprism.files.counting.BATCH_CHARACTERS", 500)
    saved = tmp_path / "rows.csv"
    done = dataset("a.jsonl", jsonl(ROWS * 40), "-t", "mistral-v3", "--added", "--rows", saved)
    expected = [40 * sum(count(text) + 1 for text in TEXTS) for count in (llama3, mistral_v3)]
    assert [record["tokens"] for record in done.records] == expected
    assert len(saved.read_text().splitlines()) == 201
    assert "overwrite" in dataset("a.jsonl", jsonl(ROWS), "--rows", tmp_path / "a.jsonl").stderr


def test_an_embedding_model_sets_the_limit_with_its_added_tokens(dataset):
    need("minilm")
    done = dataset("a.jsonl", jsonl(["red " * 254, "red " * 255]), model="minilm")
    assert done.records[0].items() >= {"limit": 256, "max": 257, "over": 1}.items()


def test_each_row_is_priced_in_its_own_tier():
    from genai_prices import Usage, calc_price

    lengths = Counter({1_000: 500, 250_000: 2})
    totals = ModelTotals(find_model("claude-sonnet-4-5"), Figure(1_000_000), Lengths(lengths))
    each = {n: calc_price(Usage(input_tokens=n), "claude-sonnet-4-5").total_price for n in lengths}
    assert each[250_000] > 250 * each[1_000]
    assert totals.price == pytest.approx(float(sum(each[n] * lengths[n] for n in lengths)))


@given(st.lists(st.integers(0, 50), min_size=1), st.integers(1, 100))
def test_percentiles_are_the_lengths_of_real_rows(lengths, percent):
    expected = numpy.percentile(lengths, percent - 1e-9, method="inverted_cdf")
    assert Lengths(Counter(lengths)).percentile(percent) == expected


@given(
    st.lists(st.tuples(st.just("x"), st.text('a ,;\t"\n\r\u2028')), max_size=6),
    st.sampled_from(",;\t|"),
    st.integers(0, 60),
)
def test_what_the_csv_module_writes_is_read_back_wherever_chunks_end(rows, separator, cut):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("id", "text"), *rows])
    text = file.getvalue()

    def header_of(rows):
        return Header(0, int(rows[0].cells == ["id", "text"]))

    found = delimited_rows([text[: 9 + cut], text[9 + cut :]], header_of)
    assert [tuple(row.cells) for row in found][1:] == rows


def test_a_folder_stands_for_its_shards(run, tmp_path):
    assert "has no JSONL" in run("dataset", tmp_path, "-t", "llama3").stderr
    for name, data in {
        "year=1/part-0.parquet": parquet(ROWS[:2]),
        "year=2/part-0.jsonl.gz": gzip.compress(jsonl(ROWS[2:])),
        "_temporary/part-0.parquet": parquet(ROWS),
        "._part-0.parquet": b"\0",
        "dataset_info.json": b'{"text": "About"}',
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    done = run("dataset", tmp_path, "-t", "llama3", "--json")
    assert (done.returncode, done.records[0]["tokens"]) == (0, sum(COUNTS))
    assert done.stderr.count("counting the column text") == 1


def test_only_spaces_may_stand_around_a_row(run):
    rows = b' {"text": "a"}\n{"text": "a"} \n{"text": "a"} x\n{"text": "a"}{"text": "a"}\n'
    [record] = run("dataset", "-t", "llama3", "--json", stdin=rows).records
    assert (record["rows"], record["bad_rows"]) == (2, 2)


def test_a_run_that_fails_leaves_the_last_counts(run, tmp_path):
    saved = tmp_path / "counts.csv"
    saved.write_text("older")
    unclear = jsonl([{"title": "Red", "body": "Roses"}])
    assert run("dataset", "-t", "llama3", "--rows", saved, stdin=unclear).returncode == 2
    assert saved.read_text() == "older"
    run("dataset", "-t", "llama3", "--rows", saved, "-c", "body", stdin=unclear)
    assert f"stdin,1,{llama3('Roses')}," in saved.read_text("utf-8")
    assert list(tmp_path.iterdir()) == [saved]
