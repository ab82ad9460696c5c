import csv
import html
import io
import json
import re

import pytest
import toon_format
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.prompts.page import MODEL, Page
from tokenprism import request_tokens
from tokenprism.prompts.changes import apply_edits
from tokenprism.prompts.savings.records import find_records, written_forms
from tokenprism.prompts.savings.repeats import find_repeats
from tokenprism.prompts.savings.safe_cuts import cut_formatting

LONG = "Always confirm the booking reference before you change anything at all."
WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
JOINED = ["👨\u200d👩\u200d👧", "❤\ufe0f\u200d🔥", "می\u200cخواهم", "क्\u200dष", "ดี\u200bมาก", WALES]
NOISE = ["word", "  ", " ", "\t", "\n", "\r\n", "\n\n\n", "\u200b", "e\u0301", "\u00ad", "|", "-"]
PORTS = [
    {"port": "Oban", "berths": 4, "open": True},
    {"port": "Hull, UK", "berths": 12, "open": False},
]
noise = st.lists(st.sampled_from(NOISE), max_size=15).map("".join)


def cut(text):
    return cut_formatting({(): text})[0].get((), text)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a;\r\n\r\nb  \r\n", "a;\n\nb  \n"),
        ("\ufefftime\u00adtable\u200b now", "timetable now"),
        ('Use {\n  "a b": [1.50, 1E3]\n} here', 'Use {"a b":[1.50,1E3]} here'),
        ('```json\n{\n    "a": 1\n}\n```', '```json\n{"a":1}\n```'),
        (
            "| a     |   b |\n|:------|----:|\n| c\\|  d |     |",
            "| a | b |\n|:---|---:|\n| c\\|  d | |",
        ),
        (
            'Put it in <code> tags, by the <style-guide>. {"a": 1}',
            'Put it in <code> tags, by the <style-guide>. {"a":1}',
        ),
    ],
)
def test_what_is_safe_to_cut(before, after):
    assert cut(before) == after


@pytest.mark.parametrize(
    "text",
    [
        "app/\n├── web/\n│   └── v2/\n│       └── ports.py\n└── run.py",
        "Entry      Out       In\nFuel    400.00\nFares             90.10",
        "In: Two  spaces  here.\nOut: Two spaces here.",
        "Yours,  \nThe purser  \nDeck 2",
        r"Open D:\logs\ubeef2\a now. Write na\u00efve as naïve.",
        "Vie\u0323\u0302t \u2126",
        f"Q: {LONG}\n\nA: Yes.\n\nQ: {LONG}\n\nA: No.",
        '@@ -1,3 +1,3 @@\n {\n   "a": 1\n }\n-x\u200b = 1\n+x = 2',
        "Input: fer\u200bry boat\nOutput: ferry boat",
        "fer\u00adry -> ferry",
        'Input: {\n  "a": 1\n}\nOutput: {"a":1}',
        "| a   | b |\n|---|---|\n\nbecomes\n\n| a | b |\n|---|---|",
        "Before: a\r\nAfter: a\n",
        "[[0, 1],\n [1, 0]] and see [1, 2].",
        "<pre>a  b  \r\n\u200bc</pre>",
        '```js\nf({\n  "a": 1\n})\n```',
        "Split on `\u200b`.",
        "שלום\u200f abc\u200e!",
        *JOINED,
    ],
)
def test_what_must_not_change(text):
    assert cut(text) == text


def test_an_example_across_two_messages_is_kept():
    assert cut_formatting({"asked": '{ "a": 1 }', "answered": '{"a":1}'}) == ({}, [])


@given(noise, noise, noise, st.sampled_from(["```", "~~~~"]))
def test_code_blocks_survive(before, code, after, fence):
    block = f"{fence}py\n{code}\n{fence}"
    assert block in cut(f"{before}\n{block}\n{after}")


@given(st.text(" \t\nab\\u0e9.", max_size=40))
def test_prose_is_never_touched(text):
    assert cut(text) == text


def test_repeats_are_pointed_at():
    texts = {("system",): f"{LONG}\n\nYes.\n\n{LONG}\n\nYes.", ("input",): f"Hi\n\n{LONG}\n"}
    places = [(("system",), 0), (("system",), len(LONG) + 8), (("input",), 4)]
    assert find_repeats(texts) == [(LONG, places)]


cells = st.one_of(
    st.text('a1 ,"|\n\\:-#é', max_size=4),
    st.sampled_from(["007", "12", "true", "null", "no", "1.10", "2027-01-04", "~"]),
    st.integers(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.booleans(),
    st.none(),
)
tables = st.lists(st.fixed_dictionaries({"id": cells, "a b": cells}), min_size=2, max_size=3)


def as_cells(records):
    rows = [[record[key] for key in records[0]] for record in records]
    written = [[v if isinstance(v, str) else json.dumps(v) for v in row] for row in rows]
    return [list(records[0]), *written]


@given(tables)
def test_every_form_that_is_offered_reads_back_the_same(records):
    forms = {name: text for name, (_, text) in written_forms(json.dumps(records)).items()}
    assert json.loads(forms["Compact JSON"]) == records
    if "YAML" in forms:
        assert yaml.safe_load(forms["YAML"]) == records
    if "TOON" in forms:
        assert toon_format.loads(forms["TOON"]) == records
    if "CSV" in forms:
        assert list(csv.reader(io.StringIO(forms["CSV"]))) == as_cells(records)
    if "Markdown table" in forms:
        header, _, *rows = forms["Markdown table"].split("\n")
        split = [re.split(r"(?<!\\)\|", line)[1:-1] for line in (header, *rows)]
        assert [[c.strip().replace("\\|", "|") for c in row] for row in split] == as_cells(records)


@pytest.mark.parametrize(
    ("source", "left_out"),
    [
        ('[{"a": 1, "b": null}, {"a": 2, "b": ""}]', set()),
        ('[{"a": 1}, {"a": 2, "b": ""}]', {"CSV", "Markdown table"}),
        ('[{"a": [1]}, {"a": [2]}]', {"CSV", "Markdown table"}),
        ('{"x": [{"a": 1}, {"a": 2}], "y": [{"a": 1}, {"a": 2}]}', {"CSV", "Markdown table"}),
        ('[{"a": 1}, {"a": "1"}]', {"CSV", "Markdown table"}),
        ('[{"zip": "10115"}, {"zip": "04109"}]', {"Markdown table"}),
        ('[{"a": "x\\ny"}, {"a": "z"}]', {"Markdown table"}),
        ('[{"a": 0.12345678901234567890123}, {"a": 1}]', {"YAML", "TOON"}),
    ],
)
def test_a_form_that_would_lose_a_value_is_not_offered(source, left_out):
    every = {"Compact JSON", "CSV", "Markdown table", "YAML", "TOON"}
    assert every - written_forms(source).keys() == left_out


CSV = 'port,berths,open\nOban,4,true\n"Hull, UK",12,false'


@pytest.mark.parametrize(
    ("text", "form", "after"),
    [
        (f"Ports: {json.dumps(PORTS)} Use them.", "CSV", f"Ports: \n{CSV}\n\n Use them."),
        (f"```json\n{json.dumps(PORTS, indent=2)}\n```", "CSV", f"```csv\n{CSV}\n```"),
        ("\n".join(map(json.dumps, PORTS)), "CSV", CSV),
        (f"<a>\r\n{json.dumps(PORTS)}\r\n</a>", "CSV", f"<a>\n{CSV}\n</a>".replace("\n", "\r\n")),
        (CSV, "Compact JSON", json.dumps(PORTS, separators=(",", ":"))),
        ("| v | n |\n|---|--:|\n| 1.10 | 007 |\n| 2 | a\\|b |", "CSV", "v,n\n1.10,007\n2,a|b"),
    ],
)
def test_records_are_rewritten_in_place(text, form, after):
    [records] = find_records(text)
    assert apply_edits(text, records.rewrites(text)[form]) == after


@pytest.mark.parametrize(
    "text",
    [
        "Well, then\nSo, it goes\nAnd, so on",
        '[{"a": 1, "a": 2}, {"a": 3}]',
        '```py\nx = [{"a": 1}, {"a": 2}]\n```',
        "| a | b |\n|---|---|\n| 1 | 2 | 3 |\n| 4 | 5 |",
    ],
)
def test_what_is_not_records(text):
    assert find_records(text) == []


def test_each_button_saves_what_it_promises():
    table = "| a      | b      |\n|--------|--------|\n| 1      | 2      |"
    body = [{"role": "system", "content": f"{json.dumps(PORTS * 5, indent=2)}\n\n{table}"}]
    source, before = json.dumps(body), request_tokens(body, MODEL).tokens
    page = Page(source)
    drawn = page.side.savings(page.moment())["html"]
    buttons = re.findall(r'data-send="([^"]*)">[^<]*<b class="less">−(\d+)', drawn)
    promised = [int(saving) for _, saving in buttons]
    assert len(promised) == 6
    assert promised[:5] == sorted(promised[:5], reverse=True)
    for message, saving in buttons:
        page = Page(source)
        page.act(**json.loads(html.unescape(message)))
        assert before - request_tokens(page.body(), MODEL).tokens == int(saving)


def test_a_list_in_an_envelope_becomes_a_table_under_the_other_members():
    reply = json.dumps({"total": 2, "ports": PORTS, "next page": {"after": "7"}})
    table = 'port,berths,open\nOban,4,true\n"Hull, UK",12,false'
    above = 'total: 2\n"next page": {"after":"7"}\nports:\n\n'
    assert written_forms(reply)["CSV"][1] == above + table
