"""Which language, part and key a file or column is given, and how the user corrects that."""

import pytest

from tests.languages.files import as_bytes, columns, read, workbook
from tokenprism.errors import TokenprismError
from tokenprism.languages.corpus import questions_first
from tokenprism.languages.own.files import UnclearFilesError, read_translations
from tokenprism.languages.paths import read_paths

PAIR = {"en": ["Save", "Quit"], "de": ["Sichern", "Ende"]}
EN = {"save": "Save", "quit": "Quit"}
DE = {"save": "Sichern", "quit": "Ende"}


def table(corpus):
    return [tuple(one.record().values()) for one in corpus.readings]


@pytest.mark.parametrize(
    "header", ["title_{}", "{}_title", "title{}", "Title ({})", "title.{}", "{} title"]
)
def test_columns_of_one_language_add_up(header):
    names = [
        header.replace("title", field).replace("Title", field).format(code)
        for field in ("title", "description")
        for code in (("En", "De") if header == "title{}" else ("en", "de"))
    ]
    rows = [["article", *names], ["A1", "Save", "Sichern", "Quit", "Ende"]]
    corpus = read({"shop.xlsx": workbook(Sheet=rows)})
    assert {name.lower(): texts for name, texts in corpus.columns.items()} == PAIR
    assert [(one.part, one.key) for one in corpus.readings[1:]] == [
        (part, "article") for part in ("title", "title", "description", "description")
    ]


def test_a_column_with_no_code_is_the_source_of_those_named_after_it():
    text = "sku,name,name_pt_BR,body,body_pt_BR\nA1,Chair,Cadeira,Sit on it,Sente-se"
    assert columns({"a.csv": text}) == {
        "source": ["Chair", "Sit on it"],
        "pt_BR": ["Cadeira", "Sente-se"],
    }


def test_records_with_plurals_or_nested_languages_count_no_keys():
    def terms(text):
        return [{"term": "seats", "definition": {"other": text}, "reference": "A page"}]

    assert columns({"en.json": terms("Seats"), "de.json": terms("Plätze")})["de"] == ["Plätze"]
    records = [{"id": key, "text": {"en": EN[key], "de": DE[key]}} for key in EN]
    assert list(columns({"a.json": records}).values()) == list(PAIR.values())


def test_varieties_are_not_parts():
    text = "key,English (US),English (UK),German (formal),German (informal)\na,Hi,Hello,Sie,Du"
    assert list(columns({"a.csv": text}).values()) == [["Hi"], ["Hello"], ["Sie"], ["Du"]]


@pytest.mark.parametrize("names", [("German", "French"), ("first batch", "second batch")])
@pytest.mark.parametrize("key", [[], ["id"]])
def test_a_source_that_each_file_repeats_counts_once(names, key):
    def sheet(language, texts):
        rows = [[*(key and [english]), english, text] for english, text in texts.items()]
        return workbook(Sheet=[[*key, "English", language], *rows])

    files = {
        f"{names[0]}.xlsx": sheet("German", {"Save": "Sichern", "Quit": "Ende"}),
        f"{names[1]}.xlsx": sheet("French", {"Quit": "Fin", "Save": "Sauver"}),
    }
    assert columns(files) == {
        "English": PAIR["en"],
        "German": PAIR["de"],
        "French": ["Sauver", "Fin"],
    }


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("key", "message"),
        ("term", "definition"),
        ("id", "wording"),
        ("id", "defaultMessage"),
        ("code", "label"),
    ],
)
def test_the_only_text_column_is_in_the_files_language(key, text):
    def records(strings):
        return [{key: name, text: value, "context": "A button"} for name, value in strings.items()]

    assert columns({"en.json": records(EN), "de.json": records(DE)}) == PAIR
    lines = {"en": "save,Save\nquit,Quit", "de": "quit,Ende\nsave,Sichern"}
    assert columns({f"{code}.csv": f"{key},{text}\n{lines[code]}" for code in lines}) == PAIR


@pytest.mark.parametrize("part", ["nav", "hr", "cat", "it-help", "sign_in", "hr-portal"])
def test_a_part_that_looks_like_a_code_is_no_language(part):
    files = {
        f"{name}_{code}.json": {"title": strings[key]}
        for name, key in [("home", "save"), (part, "quit")]
        for code, strings in [("en", EN), ("de", DE)]
    }
    assert columns(files) == PAIR


@pytest.mark.parametrize("name", ["nav.json", "cat.json", "app_fin.json"])
def test_a_word_that_is_a_long_code_is_asked_about_beside_short_codes(name):
    stem = name[:-8]
    corpus = read({f"{stem}en.json": EN, f"{stem}de.json": DE, name: {"save": "Keep"}})
    assert (corpus.columns, corpus.problems) == (PAIR, [f"The language of {name} is not clear."])
    assert list(columns({"eng.json": EN, "nav.json": DE})) == ["eng", "nav"]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("{}/LC_MESSAGES/app.po", 'msgid "Save"\nmsgstr "Text"'),
        ("values-{}/strings.xml", '<resources><string name="a">Text</string></resources>'),
        ("{}.lproj/Localizable.strings", '"a" = "Text";'),
    ],
)
def test_a_platforms_folder_names_even_a_language_that_we_do_not_know(path, content):
    corpus = read({path.format(code): content for code in ("de", "cak")})
    assert {"de", "cak"} <= corpus.columns.keys()
    assert len(corpus.keys) == 1


def test_what_else_a_gettext_folder_holds_is_no_language(tmp_path):
    for name in ("de.po", "app.pot", "de.mo", "POTFILES.in", "Makefile.am", "update.sh", "App.cs"):
        (tmp_path / name).write_text('msgid "Save"\nmsgstr "Sichern"')
    corpus = read_paths([tmp_path])
    assert (corpus.columns, corpus.problems) == ({"source": ["Save"], "de": ["Sichern"]}, [])
    assert len(corpus.readings) == 2


def test_questions_are_listed_first_and_repeated_source_text_last():
    files = {f"{name}.po": 'msgid "Save"\nmsgstr "Text"' for name in ("de", "fr")}
    readings = read({**files, "app.json": {"a": "b"}, "vendor.json": {"Save": "Spara"}}).readings
    places = [one.place for one in questions_first(readings)]
    assert places == ["vendor.json", "app.json", "de.po:source", "de.po", "fr.po", "fr.po:source"]


def test_the_language_is_the_code_as_written():
    po = 'msgid "Save"\nmsgstr "{}"'
    files = {"hr-portal-de_DE.po": po.format("Sichern"), "hr-portal-fr_FR.po": po.format("Sauver")}
    assert list(columns(files)) == ["source", "de_DE", "fr_FR"]
    codes = ["en_AU", "en", "fil", "haw", "zh_Hant_TW", "zh_CN", "de_DE", "es_419", "sr@latin"]
    corpus = read({f"intl_{code}.arb": {"a": code} for code in codes})
    assert (corpus.source, sorted(corpus.columns)) == ("en", sorted(codes))


def test_plain_english_is_the_baseline_however_short():
    assert read({"en-AU.json": {**EN, "mate": "Mate"}, "en.json": {"save": "Save"}}).source == "en"


def test_a_language_without_plurals_meets_the_other_form():
    files = {
        "en.json": {"seats_one": "A seat", "seats_other": "Seats", "a": "A", "a_other": "Other"},
        "zh.json": {"seats": "座位", "a": "甲"},
        "ja.yml": "seats_other: 席",
    }
    assert columns(files) == {
        "en": ["A seat", "Seats", "A", "Other"],
        "zh": ["", "座位", "甲", ""],
        "ja": ["", "席", "", ""],
    }


def test_notes_are_not_text_at_any_depth():
    noted = {"@metadata": {"by": "Us"}, "menu": {**EN, "@save": {"description": "A button"}}}
    assert columns({"en.json": noted, "de.json": {"menu": {**DE, "@quit": "A note"}}}) == PAIR


@pytest.mark.parametrize(
    ("files", "unclear"),
    [
        ({"a.csv": "key,Old,Newer\nsave,Save,Sichern"}, ["a.csv:Old", "a.csv:Newer"]),
        ({"de.csv": "key,short,long\nsave,Ja,Sichern"}, ["de.csv:short", "de.csv:long"]),
        (
            {f"{a}/{b}.json": EN for a in ("hr", "it") for b in ("en", "de")},
            ["hr/en.json", "hr/de.json", "it/en.json", "it/de.json"],
        ),
    ],
)
def test_what_is_ambiguous_is_asked(files, unclear):
    with pytest.raises(
        UnclearFilesError, match=f"language of {', '.join(unclear)} is not"
    ) as error:
        read(files)
    assert [one.place for one in error.value.readings if one.language is None] == unclear


def test_files_of_one_name_are_asked_about_one_by_one():
    files = [("app.json", as_bytes(EN)), ("app.json", as_bytes(DE))]
    with pytest.raises(UnclearFilesError, match=r"app\.json, app\.json #2"):
        read_translations(files)
    said = {"app.json": "en", "app.json #2": "de"}
    assert read_translations(files, corrections=said).columns == PAIR


def test_the_rest_counts_beside_a_file_that_is_asked_about():
    files = {"en.json": EN, "de.json": DE, "vendor.json": {"save": "Sauver"}}
    corpus = read(files)
    assert (corpus.columns, corpus.problems) == (
        PAIR,
        ["The language of vendor.json is not clear."],
    )
    assert columns(files, {"vendor.json": "fr"}) == {**PAIR, "fr": ["Sauver", ""]}
    assert columns(files, {"vendor.json": "skip"}) == PAIR


def test_a_column_of_any_text_is_not_a_language_beside_english():
    corpus = read({"a.csv": "key,en,label\nsave,Save,A button"})
    assert corpus.problems == ["The language of a.csv:label is not clear."]


def test_two_texts_for_one_key_never_replace_each_other():
    files = {"en.json": EN, "de.json": DE, "de.yml": "save: Speichern"}
    assert "de.yml: Another file or column has a different text" in read(files).problems[0]
    assert columns(files, {"de.yml": "de (new)"})["de (new)"] == ["Speichern", ""]


def test_the_user_corrects_language_part_and_key():
    text = "key,Ref,title_en,Titel,body_en,Inhalt,fr\n1,Order,Save,Sichern,Quit,Ende,Oui"
    said = {"titel": "de:title", "shop.csv:Inhalt": "de:body", "Ref": "key", "fr": "skip"}
    corpus = read({"data/shop.csv": text}, said)
    assert (corpus.columns, corpus.keys) == (PAIR, ["title: Order", "body: Order"])
    assert table(corpus)[:4] == [
        ("data/shop.csv:key", "skip", "", "", 1),
        ("data/shop.csv:Ref", "key", "", "", 1),
        ("data/shop.csv:title_en", "en", "title", "Ref", 1),
        ("data/shop.csv:Titel", "de", "title", "Ref", 1),
    ]


def test_a_folder_is_corrected_at_once():
    files = {
        f"{folder}/{name}.csv": f"key,value\ntitle,{strings[name]}"
        for folder, strings in [("london", EN), ("berlin", DE)]
        for name in EN
    }
    assert columns(files, {"london": "en", "berlin/": "de"}) == PAIR


def test_a_correction_that_meets_nothing_is_refused():
    with pytest.raises(TokenprismError, match="No file, folder, sheet or column is called 'fr'"):
        read({"en.json": EN}, {"fr": "de"})


@pytest.mark.parametrize("content", ["", "{}", '{"count": 3}'])
def test_a_file_with_no_strings_is_a_note(content):
    corpus = read({"en.json": EN, "de.json": DE, "fr.json": content})
    assert (corpus.columns, corpus.problems) == (PAIR, [])
    assert corpus.notes[0].startswith("fr.json: It ")


def test_the_user_names_the_encoding():
    files = {"a.csv": "en,el\nYes,Ναι".encode("cp1253")}
    assert read(files, encoding="windows-1253").columns["el"] == ["Ναι"]
