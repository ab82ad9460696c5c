import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.widgets.token_html import visible_html
from tokenprism.forms import word_at, word_forms


@pytest.mark.parametrize(
    ("typed", "forms"),
    [
        ("İzmir", "izmir|İzmir|İZMİR"),
        ("KAŞIK", "kaşık|Kaşık|KAŞIK"),
        ("şehir", "şehir|Şehir|ŞEHİR"),
        ("INDIA", "india|India|INDIA"),
        ("ştiinţă", "ştiinţă|Ştiinţă|ŞTIINŢĂ"),
        ("θάλασσα", "θάλασσα|Θάλασσα|ΘΑΛΑΣΣΑ"),
        ("τσάι", "τσάι|Τσάι|ΤΣΑΪ"),
        ("είναι", "είναι|Είναι|ΕΙΝΑΙ"),
        ("ΛΟΓΟΣ", "λογος|Λογος|ΛΟΓΟΣ"),
        ("ёлка", "ёлка|Ёлка|ЁЛКА"),
        ("ijzer", "ijzer|IJzer|IJZER"),
        ("isn't", "isn't|Isn't|ISN'T"),
        ("san josé", "san josé|San josé|San José|SAN JOSÉ"),
        ("SAN JOSÉ", "san josé|San josé|San José|SAN JOSÉ"),
        ("Frankfurt am Main", "frankfurt am main|Frankfurt am Main|FRANKFURT AM MAIN"),
        ("van Gogh", "van gogh|van Gogh|VAN GOGH"),
        ("iPod", "ipod|Ipod|IPOD|iPod"),
        ("猫", "猫"),
    ],
)
def test_forms_are_a_writers(typed, forms):
    assert word_forms(typed) == [space + form for form in forms.split("|") for space in ("", " ")]


def test_more_forms():
    assert word_forms("猫", ["two_spaces"], ["x ", ""]) == ["猫", " 猫", "  猫", "x "]
    assert "BİR" in word_forms("bir", ["turkish"])


@given(st.text(min_size=1, max_size=8))
def test_the_form_as_typed_is_always_there(word):
    assert word in word_forms(word)


@pytest.mark.parametrize(("form", "label"), [("i\u0307z", "U+0307"), ("e\u0301", "U+0301")])
def test_a_mark_that_blends_in_is_labelled(form, label):
    assert visible_html(form, marks=True).count(f'data-label="{label}"') == 1


@pytest.mark.parametrize(
    ("marked", "word"),
    [
        ("we[ don]'t go", "don't"),
        ("यह पु[स्त]कालय है", "पुस्तकालय"),
        ("图书[馆]九点", "馆"),
        ("a[ ==] b", "=="),
        ("a[  ]b", ""),
    ],
)
def test_the_word_of_a_token(marked, word):
    text = marked.replace("[", "").replace("]", "")
    assert word_at(text, marked.index("["), marked.index("]") - 1) == word
