import json
import unicodedata
from unittest.mock import patch

import pytest
import tiktoken
from hypothesis import given
from hypothesis import strategies as st

from tests.requests.samples import TIDE_TOOL, chat, counted
from tokenprism import load, request_tokens
from tokenprism.prompts.changes import Edit, apply_edits
from tokenprism.prompts.draft import Draft
from tokenprism.prompts.savings import recounting, suggest, tidy, tidy_text
from tokenprism.prompts.savings.rules import RULES
from tokenprism.prompts.versions import compare, differences

LONG = "Always confirm the booking reference before you change anything at all."
WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
JOINED = ["👨\u200d👩\u200d👧", "❤\ufe0f\u200d🔥", "می\u200cخواهم", "क्\u200dष", "ดี\u200bมาก", WALES]
NOISE = ["word", "  ", " ", "\t", "\n", "\r\n", "\n\n\n", "\u200b", "e\u0301", "\u00ad", "|", "-"]
noise = st.lists(st.sampled_from(NOISE), max_size=15).map("".join)


def o200k(text):
    return len(tiktoken.get_encoding("o200k_base").encode(text))


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("trailing", "one \t \ntwo,   \t", "one\ntwo,"),
        ("repeated-whitespace", "a   b  c\n" + "\n" * 40 + "  d", "a b c\n\n  d"),
        ("crlf", "a;\r\r\n" + "\r\n" * 9, "a;\r\r\n" + "\n" * 9),
        ("invisible", "\ufefftime\u00adtable\u200b now\U000e0041", "timetable now"),
        ("decomposed", unicodedata.normalize("NFD", "바다가 보인다 Việt"), "바다가 보인다 Việt"),
        ("json", 'Use {\n  "a b": [1.50, 1E3]\n} here', 'Use {"a b":[1.50,1E3]} here'),
        ("json", '```json\n{\n    "a": 1\n}\n```', '```json\n{"a":1}\n```'),
        ("escapes", r"Gr\u00fc\u00dfe \u4f60\u597d a\u0022", r"Grüße 你好 a\u0022"),
        ("escapes", r'["\u00e9\ud83e\udd89","\\u00e9\u000a"]', r'["é🦉","\\u00e9\n"]'),
        (
            "tables",
            "| a     |   b |\n|:------|----:|\n| c     |     |",
            "| a | b |\n|:---|---:|\n| c | |",
        ),
        ("paragraphs", f"{LONG}\n\nYes.\n\n{LONG}\n\nYes.", f"{LONG}\n\nYes.\n\nYes."),
    ],
)
def test_each_rule_and_its_measured_saving(name, before, after):
    [found] = [each for each in suggest(*counted(before)) if each.rule.name == name]
    assert found.texts == {(): after}
    assert found.saving == o200k(before) - o200k(after) > 0


@pytest.mark.parametrize(
    "text",
    [
        "Run `a  b` or ``c ` d  e``, then say \"x  y\" or 'p  q'.",
        "def f():\n    x  = 1  \n\n\n\n    return x",
        "<pre>a  b  \r\n\n\n\nc</pre>",
        "````\n```\na  b  \n```\n````",
        "- item\n  ```py\n  a  =  1  \n  ```",
        '```js\nf({\n  "a": 1\n})\n```',
        "```\nnever  closed  ",
        "a\tb\t\nc\t\t",
        "port   time\nHull   9\n       10",
        "See [1, 2]. Write \\u00e9 for it. a \\ \nb",
        "שלום\u200f abc\u200e!",
        "\u2126 \uf900",
        *JOINED,
    ],
)
def test_what_must_not_change(text):
    assert tidy_text(text, RULES) == text


@given(noise, noise, noise, st.sampled_from(["```", "~~~~"]))
def test_code_blocks_survive(before, code, after, fence):
    block = f"{fence}py\n{code}\n{fence}"
    assert block in tidy_text(f"{before}\n{block}\n{after}", RULES)


@given(noise, st.sampled_from(JOINED), noise)
def test_joiners_survive(before, word, after):
    assert word in tidy_text(f"{before} {word} {after}", RULES)


@given(st.lists(st.tuples(st.text(" \t", max_size=6), st.text(" ab\r", max_size=6)), max_size=8))
def test_indentation_and_words_survive(lines):
    text = "\n".join(f"{indent}x{rest}" for indent, rest in lines)
    tidied = tidy_text(text, RULES)
    assert tidied.split() == text.split()
    assert [line.partition("x")[0] for line in tidied.split("\n") if line] == [i for i, _ in lines]


strings = noise | st.text(st.sampled_from("\\u0e9\"`'{[<pre> é🦉\ud83e"))
values = st.recursive(
    strings | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.none(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(strings, inner, max_size=4),
    max_leaves=10,
)


@given(values, st.sampled_from([None, 1, 4, "\t"]), st.booleans())
def test_json_values_and_number_spellings_survive(value, indent, escaped):
    source = json.dumps({"n": 0, "value": value}, indent=indent, ensure_ascii=escaped)
    source = source.replace('"n": 0', '"n": 1.50E+2', 1)
    spelt = {"parse_float": str, "parse_int": str, "object_pairs_hook": list}
    assert json.loads(tidy_text(source, RULES), **spelt) == json.loads(source, **spelt)


def test_applying_to_a_request_saves_what_was_promised():
    body = chat(f'Data:   {{\n  "a": 1\n}}\n\n{LONG}\n\n{LONG}', temperature=0.5)
    draft = Draft(json.dumps(body, indent=2), is_json=True)
    count, meter = counted(body)
    suggestions = suggest(count, meter)
    assert len(suggestions) == 3
    for each in suggestions:
        after = request_tokens(json.loads(draft.with_texts(each.texts).source))
        assert count.tokens - after.tokens == each.saving
    assert list(tidy(count, suggestions).values()) == [f'Data: {{"a":1}}\n\n{LONG}\n\n{LONG}']


@given(st.lists(st.integers(0, 3)), st.lists(st.integers(0, 3)))
def test_a_diff_turns_one_version_into_the_other(old, new):
    patched = list(old)
    for each in reversed(list(differences(old, new))):
        patched[each.old.start : each.old.stop] = new[each.new.start : each.new.stop]
    assert patched == new


def test_two_versions():
    shared = f"{LONG}\n" * 100
    result = compare(counted(shared + "Be very very brief.")[0], counted(shared + "Be brief.")[0])
    assert (result.saving, result.removed, result.added) == (2, 2, 0)
    assert result.shared_prefix == o200k(shared + "Be")
    assert result.cacheable == result.shared_prefix // 128 * 128 >= 1024
    [passage] = result.passages()
    assert passage.where == "line 101"
    assert passage.pieces == (("kept", "Be"), ("removed", " very very"), ("kept", " brief."))


@pytest.mark.parametrize("name", ["o200k_base", "r50k_base", "mistral-v3"])
@given(st.lists(st.tuples(noise, noise, noise), max_size=6))
def test_recounting_blocks_equals_counting_the_whole(name, pieces):
    text, edits = "", []
    for kept, old, new in pieces:
        edits.append(Edit(len(text + kept), len(text + kept + old), new))
        text += kept + old
    tokenizer = load(name)
    with patch.object(recounting, "_BLOCK_CHARACTERS", 2):
        after = recounting.CountedText(tokenizer, text).tokens_after(edits)
    assert after == len(tokenizer.encode(apply_edits(text, edits)))


def test_a_tools_description_is_cut_too():
    def body(description):
        tool = TIDE_TOOL | {"function": TIDE_TOOL["function"] | {"description": description}}
        return chat("Hi", tools=[tool])

    untidy, tidied = body("Height   of the   tide."), body("Height of the tide.")
    [suggestion] = suggest(*counted(untidy))
    assert Draft(json.dumps(untidy), True).with_texts(suggestion.texts).source == json.dumps(tidied)
    assert suggestion.saving == o200k("Height   of the   tide.") - o200k("Height of the tide.")
