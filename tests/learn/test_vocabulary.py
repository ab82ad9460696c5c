import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.learn.conftest import texts, wordpiece
from tokenprism import TokenprismError
from tokenprism.learn.decoding import decode, read_ids
from tokenprism.learn.scripts import kind_of
from tokenprism.learn.vocabulary import id_in, vocabulary_of
from tokenprism.learn.wording import token_label
from tokenprism.text import repair_surrogates


@pytest.fixture(scope="module")
def folded(load):
    tokens = load("mistral-v3").vocabulary().items()
    return {token: data.decode(errors="surrogateescape").casefold() for token, data in tokens}


@given(query=st.text("etaT .*\n<жЖß", max_size=3))
def test_search_agrees_with_a_plain_scan(load, folded, query):
    expected = {token for token, text in folded.items() if query.casefold() in text}
    found = vocabulary_of(load("mistral-v3")).search(query)
    assert found.total == len(expected)
    assert set(found.ids) <= expected
    assert len(found.ids) == min(60, len(expected))


def test_the_closest_match_comes_first_and_the_longest_on_request(load):
    tokenizer = load("llama3")
    vocabulary = vocabulary_of(tokenizer)
    assert vocabulary.search(" red").ids[0] == 2579
    longest = tokenizer.token_bytes(vocabulary.search("", longest_first=True).ids[0])
    assert longest == max(tokenizer.ranks, key=len)
    assert vocabulary.search("e" * 10**6).total == 0


def test_scripts_share_out_the_whole_vocabulary(load):
    vocabulary = vocabulary_of(load("llama3"))
    shares = {share.kind: share.tokens for share in vocabulary.shares}
    assert sum(shares.values()) == 128_000 + 256
    assert shares["Special tokens"] == 256
    assert vocabulary.search("", "Cyrillic").total == shares["Cyrillic"]


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"_name", "Latin"),
        ("ーション".encode(), "Katakana"),
        ("ि".encode(), "Devanagari"),
        ("ᏣᎳᎩ".encode(), "Other scripts"),
        (b" \xd0", "Parts of characters"),
        (b"\n\n", "Whitespace"),
        (b" 42", "Digits"),
        ("🦉".encode(), "Punctuation and symbols"),
    ],
)
def test_kinds(data, kind):
    assert kind_of(data) == kind


def test_a_search_may_be_an_id():
    assert [id_in(q) for q in ("2579", " #2579 ", "2,579", "red", "²")] == [2579] * 3 + [None] * 2


@pytest.mark.parametrize(
    "pasted",
    [
        "[15339, 1917]",
        "15339 1917",
        "15339,1917,",
        "\ufeff15339\r\n\r\n1917\r\n",
        "15339;\t1917",
        '"15339","1917"',
        "tensor([[15339,  1917]])",
        "array([15339, 1917], dtype=int32)",
        "tensor([[15339,  1917]], device='cuda:0')",
    ],
)
def test_ids_are_read_as_people_paste_them(pasted):
    assert read_ids(pasted) == [15339, 1917]


@pytest.mark.parametrize(
    ("pasted", "message"),
    [
        ("1 2.5", "Item 2, “2.5”"),
        ("[]", "no IDs"),
        ("15,339\n1,917", "one ID or two"),
        ("15,339", "one ID or two"),
        ("[15,339, 1,917]", "one ID or two"),
        ("15\u202f339", "one ID or two"),
        ("0;15 339", "one ID or two"),
        ("1 " * 5001, "5,000"),
        ("9" * 5000, "Item 1"),
    ],
)
def test_what_is_not_a_list_of_ids_is_refused(pasted, message):
    with pytest.raises(TokenprismError, match=message):
        read_ids(pasted)


@given(pasted=st.text("0129-,. []x\n"))
def test_any_paste_is_decoded_or_refused(load, pasted):
    try:
        ids = read_ids(pasted)
    except TokenprismError as error:
        assert "ID" in str(error)
    else:
        assert decode(load("mistral-v3"), ids).outside == tuple(
            dict.fromkeys(i for i in ids if not 0 <= i < 32_768)
        )


@pytest.mark.parametrize("name", ["llama3", "mistral-tekken", "mistral-v3", "gpt2"])
@given(text=texts.filter(lambda text: "▁" not in text))
def test_decoding_gives_the_text_back(load, name, text):
    assert decode(load(name), load(name).encode(text)).text == repair_surrogates(text)


def test_ids_outside_the_vocabulary_are_named_and_the_rest_decoded(load):
    decoded = decode(load("llama3"), [87, 200261, 54125, 243, -1, 54125])
    assert decoded.text == "x‹ID 200261?› ⊕‹ID -1?› ‹E2›‹8A›"
    assert decoded.warning == "IDs 200261 and -1 are not in the vocabulary of llama3."


def test_wordpiece_gets_its_spaces_back():
    tokenizer = wordpiece("go", "snow", "##boarding")
    assert decode(tokenizer, tokenizer.encode("Go snowboarding")).text == "go snowboarding"


@pytest.mark.parametrize("name", ["llama3", "mistral-v3", "bert", "t5"])
def test_a_token_is_found_as_it_is_drawn_or_spelled(load, name):
    tokenizer = load(name)
    for token in set(tokenizer.encode("the snowboarding 🦩 сәлем")) - {tokenizer.unknown_id}:
        label = token_label(tokenizer, token)
        for query in {label, label.replace(" ", "·"), label.replace(" ", "▁")} - {" ", "·", "▁"}:
            assert token in vocabulary_of(tokenizer).search(query).ids, query


def test_a_continuing_token_is_found_by_its_mark():
    tokenizer = wordpiece("ing", "##ing")
    assert vocabulary_of(tokenizer).search("##ing").ids == (2,)


@pytest.mark.parametrize("pasted", ["[15,339]", "15, 339", "15 339", "[15, 339]"])
def test_two_short_ids_stay_two(pasted):
    assert read_ids(pasted) == [15, 339]
