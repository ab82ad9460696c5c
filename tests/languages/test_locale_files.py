import contextlib
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.languages.files import ROWS, columns, delimited, read, workbook, zipped
from tokenprism.errors import TokenprismError
from tokenprism.languages.own.files import read_translations

PAIR = {"en": ["Save", "Quit"], "de": ["Sichern", "Ende"]}
EN = {"save": "Save", "quit": "Quit"}
DE = {"quit": "Ende", "save": "Sichern"}
PO = r"""
msgid ""
msgstr ""
"Language: ru\n"

#. A button
msgid "Save"
msgstr ""
"Сохра"
"нить"

msgctxt "game"
msgid "Save"
msgstr "Сейв"

#, fuzzy
msgid "Quit"
msgstr "Тихо"

msgid "Open"
msgstr ""

#~ msgid "Old"
#~ msgstr "Старый"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d файл"
msgstr[1] "%d файла"
msgstr[2] "%d файлов"
# The end
"""


@pytest.mark.parametrize(
    "files",
    [
        {"en.json": EN, "de.json": DE},
        {"en.json": {"menu": EN}, "de.JSON": {f"menu.{key}": text for key, text in DE.items()}},
        {"messages.en.json": EN, "strings_de.json": DE},
        {"locales/en/nav.json": EN, "locales/de/nav.json": DE},
        {"en.json": {"en": EN}, "de.json": {"de": DE}},
        {"en.json": ["Save", "Quit"], "de.json": ["Sichern", "Ende"]},
        {"app.json": {"de": DE, "en": EN}},
        {"app.json": {"version": "2", "strings": {"de": DE, "en": EN}}},
        {"app.json": {key: {"en": EN[key], "de": DE[key]} for key in EN}},
        {"app.json": [{"key": key, "en": EN[key], "de": DE[key], "note": "x"} for key in EN]},
        {"app_en.arb": {"@@locale": "en", **EN, "@save": {"description": "x"}}, "app_de.arb": DE},
        {"en.json": {k: {"message": v, "description": "x"} for k, v in EN.items()}, "de.json": DE},
        {"en.json": [{"id": k, "translation": v} for k, v in EN.items()], "de.json": DE},
        {"en.json": {**EN, "version": 3, "beta": True, "gone": None}, "de.json": DE},
        {"en.txt": "Save\nQuit\n", "de.txt": "Sichern\r\nEnde".encode("utf-16")},
        {"en.txt": "Save\n\nQuit\n\n\n", "de.txt": " \n\nSichern\rEnde"},
        {"en.txt": "Save\nQuit\n", "de.txt": "Sichern\n\nEnde\n"},
        {"news.en": "Save\nQuit", "news.de": "Sichern\nEnde"},
        {
            "en/a.txt": "Save",
            "en/b.txt": "Quit",
            "de/b.txt": "Ende",
            "de/a.txt": "Sichern",
        },
        {
            "en/menu.json": {"title": "Save"},
            "en/exit.json": {"title": "Quit"},
            "de/exit.json": {"title": "Ende"},
            "de/menu.json": {"title": "Sichern"},
        },
        {"app.csv": "key,en\nsave,Save\nquit,Quit", "de.json": DE},
        {
            "a.zip": zipped(
                {"en/a.json": EN, "de/a.json": DE, "__MACOSX/de/._a.json": "?", "a.png": ""}
            )
        },
        {"en.zip": zipped({"app.json": EN}), "de.ZIP": zipped({"app.json": DE})},
        {
            "menu/en.json": {"title": "Save"},
            "menu/de.json": {"title": "Sichern"},
            "exit/en.json": {"title": "Quit"},
            "exit/de.json": {"title": "Ende"},
        },
        {
            "web/en/app.json": {"save": "Save"},
            "web/de/app.json": {"save": "Sichern"},
            "api/de/LC_MESSAGES/api.po": 'msgid "Quit"\nmsgstr "Ende"',
        },
    ],
)
def test_shapes_give_the_same_rows(files):
    corpus = read(files)
    assert (corpus.columns, corpus.source, corpus.problems) == (PAIR, "en", [])


def test_files_with_other_names_keep_them():
    assert list(columns({"before.json": EN, "after.json": DE})) == ["before", "after"]
    assert columns({"hr/app_en.json": EN, "hr/app_de.json": DE}) == PAIR
    assert read({"German.txt": "Ja", "English (US).txt": "Yes"}).source == "English (US)"


def test_files_of_one_name_go_by_their_folders_or_their_content():
    assert list(columns({"old/app.json": EN, "new/app.json": DE})) == ["old/app", "new/app"]
    headed = [("app.po", PO.replace("ru", code).encode()) for code in ("ru", "uk")]
    assert list(read_translations(headed).columns) == ["source", "ru", "uk"]


def test_two_apps_may_translate_one_message_differently():
    files = {
        f"{app}/locale/de/LC_MESSAGES/django.po": f'msgid "Order"\nmsgstr "{text}"'
        for app, text in [("shop", "Bestellung"), ("blog", "Reihenfolge")]
    }
    assert columns(files) == {"source": ["Order", "Order"], "de": ["Bestellung", "Reihenfolge"]}


def test_source_text_in_place_of_a_translation_is_pointed_out():
    corpus = read({"en.json": EN, "de.json": DE, "hi.json": {**EN, "save": "सहेजें"}})
    assert corpus.notes == ["Strings that equal en's, and so look cheap: hi (1 of 2)."]


def test_a_po_file_is_compared_with_its_own_source():
    assert columns({"messages.po": PO}) == {
        "source": ["Save", "Save", "Quit", "Open", "%d file", "%d files"],
        "ru": ["Сохранить", "Сейв", "", "", "%d файл", "%d файла"],
    }


def test_po_files_whose_ids_are_keys_are_compared_with_english():
    files = {
        f"{code}/LC_MESSAGES/app.po": f'msgid "a.b"\nmsgstr "{text}"\nmsgid "a.c"\nmsgstr ""'
        for code, text in [("de", "Sichern"), ("en", "Save")]
    }
    assert read(files).source == "en"


def test_unusual_line_breaks_stay_inside_a_string():
    assert columns({"de.po": 'msgid "a"\nmsgstr "b\u2028c"'})["de"] == ["b\u2028c"]
    assert columns({"en.txt": "a", "de.txt": "b\u2028c"})["de"] == ["b\u2028c"]


def test_a_po_file_that_holds_a_path_is_not_followed(tmp_path):
    (tmp_path / 'secret"').write_text(PO, encoding="utf-8")
    with pytest.raises(TokenprismError, match="not a valid PO file"):
        read({"ru.po": str(tmp_path / 'secret"')})


def test_an_empty_line_stands_for_a_missing_translation():
    assert columns({"en.txt": "A\nB\nC\n", "de.txt": "X\n\nZ\n", "fr.txt": "U\nV\n\n"}) == {
        "en": ["A", "B", "C"],
        "de": ["X", "", "Z"],
        "fr": ["U", "V", ""],
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("fr.json", '{\n"save": "Sauver",\n}', "not valid JSON at line"),
        ("fr.json", "[" * 100_000, "nested over 50 levels"),
        ("fr.json", "[" * 60 + '"x"' + "]" * 60, "nested over 50 levels"),
        ("fr.json", {"k" * 100_000: ["x"] * 1_000}, "its keys written in full, it is over"),
        ("fr.po", 'msgid "a"\nmsgstr "b', "line 2 lacks a closing quote"),
        ("fr.po", 'msgid "a"\nmsgstr ""\n' + '"b"\n' * 6_000, "over 5,000 lines"),
        ("fr.txt", "\n" * 1_000_001 + "x", "over 1,000,000 strings"),
        ("fr.zip", b"PK", "not a zip file"),
        ("fr.zip", zipped({"logo.png": "x"}), "holds no CSV"),
        ("fr.zip", zipped({"fr.json": EN}, zipfile.ZIP_BZIP2), "ordinary zip"),
        ("fr.resx", "<root/>", ".resx files are not read"),
        ("fr.yml", "save: [Sauver", "not valid YAML at line"),
        ("fr.yml", "[" * 100_000, "nest"),
        ("fr.yml", "a: &a [*a]", "nested over 50 levels"),
        ("fr.xlf", "<xliff><file>", "not valid XML"),
        ("fr.ftl", "save = Sauver\n= {", "not a valid Fluent file"),
        ("fr.ftl", "a = " + "{ $n ->\n [one] x\n *[other] y\n}" * 20, "over 1,000 variants"),
        ("fr.strings", '"a" = "b";\n"c" = "d"', 'Line 2 is not of the form "key" = "text";'),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "data",
)
def test_an_unreadable_file_is_named_and_the_others_count(name, content, cause):
    corpus = read({name: content, "en.json": EN, "de.json": DE})
    assert corpus.columns == PAIR
    [problem] = corpus.problems
    assert problem.startswith(f"{name}: ")
    assert cause in problem


def test_text_files_of_different_lengths_are_not_lined_up_by_guess():
    corpus = read({"en.txt": "A\nB\nC", "de.txt": "X\nZ"})
    assert list(corpus.columns) == ["en"]
    assert "de.txt: It has 2 lines of text and en.txt has 3" in corpus.problems[0]
    corpus = read({"en.txt": "A\n\nB\nC", "de.txt": "X\nY\n\nZ"})
    assert "de.txt: Its empty lines are not where" in corpus.problems[0]


cell = st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('",;\t\n'))


@given(st.lists(st.tuples(cell, cell), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_text_survives_a_table(pairs, separator):
    rows = [(f"k{number}", f"Aa {one}", f"Bb {two}") for number, (one, two) in enumerate(pairs)]
    text = delimited([("key", "en", "de"), *rows], separator)
    assert columns({"a.csv": text.encode("utf-8-sig")}) == {
        "en": [row[1] for row in rows],
        "de": [row[2] for row in rows],
    }


SEEDS = {
    "a.csv": delimited(ROWS).encode(),
    "a.xlsx": workbook(Strings=ROWS),
    "a.zip": zipped({"en/a.json": EN, "de/a.json": DE}),
    "ru.po": PO.encode(),
    "a.json": b'{"en": {"a": ["x", {"b": "\\ud83d"}]}, "de": [{"id": 1, "en": "y"}]}',
    "de.yml": b"de:\n  a: &a {one: x, other: 'y'}\n  b: {<<: *a}\n  c: [z, ~]",
    "de.ftl": b"a = x { $n ->\n [one] y\n *[other] { -z }\n}\n  .tip = w",
    "de.properties": b"a = x\\\n  y\nb:\\ud83d",
    "de.strings": b'/* c */ "a" = "x\\UD83D";',
    "values-de/a.xml": b'<resources><string name="a">x <b>%1$s</b></string></resources>',
    "de.xlf": b'<xliff><file><trans-unit id="a"><source>x</source></trans-unit></file></xliff>',
    "de.txt": b"one\n\ntwo\n",
}


@pytest.mark.parametrize("name", SEEDS)
@settings(max_examples=settings.default.max_examples // 2)
@given(st.data())
def test_a_damaged_file_gives_rows_or_a_message(name, data):
    start = data.draw(st.integers(0, len(SEEDS[name])))
    end = start + data.draw(st.integers(0, 30))
    patch = data.draw(st.binary(max_size=3) | st.text('",;\n[]{}#\\ ', max_size=4).map(str.encode))
    with contextlib.suppress(TokenprismError):
        corpus = read({name: SEEDS[name][:start] + patch + SEEDS[name][end:], "en.txt": "1\n2"})
        for texts in corpus.columns.values():
            assert len(texts) == len(corpus.keys)
            assert "".join(texts).encode()
