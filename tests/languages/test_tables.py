import csv
import io
import zipfile

import pytest

from tests.languages.files import DE, EN, ROWS, columns, delimited, read, workbook
from tokenprism.errors import TokenprismError

CLEAN = {"en": EN, "de": DE}
LAYOUTS = {
    "clean": ROWS,
    "title": [["Strings, release 4"], [], *ROWS],
    "export details": [["Source language", "English"], ["Exported by", "Ada"], [], *ROWS],
    "row of groups": [["", "Source", "Target", ""], *ROWS],
    "empty rows": [ROWS[0], [], ROWS[1], ["", "", "", ""], [" "], *ROWS[2:], []],
    "columns reversed": [row[::-1] for row in ROWS],
    "empty first column": [["", *row] for row in ROWS],
    "empty last column": [[*row, ""] for row in ROWS],
    "unknown column": [[*row, "Ada Byron" if n else "Assigned to"] for n, row in enumerate(ROWS)],
    "numbers": [[*row, str(n) if n else "No"] for n, row in enumerate(ROWS)],
    "header repeated": [*ROWS[:2], ROWS[0], *ROWS[2:]],
    "section heading": [*ROWS[:2], ["# Dialogs"], *ROWS[2:]],
    "no key": [row[1:3] for row in ROWS],
    "one key twice": [ROWS[0], *(["same", *row[1:]] for row in ROWS[1:])],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_clean_result(layout):
    for separator in ",;\t|":
        assert columns({"app.csv": delimited(LAYOUTS[layout], separator)}) == CLEAN
    assert columns({"app.XLSX": workbook(Strings=LAYOUTS[layout])}) == CLEAN


@pytest.mark.parametrize(
    "content",
    [
        delimited(ROWS).encode("utf-8-sig"),
        delimited(ROWS, "\t", lineterminator="\r\n").encode("utf-16"),
        delimited(ROWS, ";").encode("cp1252"),
        delimited(ROWS, lineterminator="\r"),
        delimited(ROWS, quoting=csv.QUOTE_ALL).replace('","', '", "'),
        "sep=;\n" + delimited(ROWS, ";"),
        f"```csv\n{delimited([row[1:3] for row in ROWS])}```\n",
    ],
)
def test_ways_of_saving_give_the_clean_result(content):
    assert columns({"app.csv": content}) == CLEAN


def test_excels_unicode_text_is_a_table():
    assert columns({"app.txt": delimited(ROWS, "\t").encode("utf-16")}) == CLEAN


@pytest.mark.parametrize(
    "header",
    [
        ["Key", "English", "German", "Notes"],
        ["ID", "EN", "DE", "Description"],
        ["String ID", "English (US)", "Deutsch", "Comment (EN)"],
        ["Schlüssel", "Englisch", "Deutsch", "Anmerkung"],
        ["id", "en-US", "de_DE", "context"],
        ["sku", "description_en", "description_de", "description"],
        ["name", "text_en", "text_it", "Used as"],
        ["identifier", "Source text", "Translation", "developerComments"],
        ["msgctxt", "msgid", "msgstr", "location"],
        ["key", "eng_Latn", "deu_Latn", "Is plural"],
        ["key", "Default", "日本語", "Screen"],
    ],
)
def test_only_language_columns_count(header):
    corpus = read({"app.csv": delimited([header, *ROWS[1:]])})
    assert corpus.columns == {header[1]: EN, header[2]: DE}
    assert corpus.source == header[1]
    not_counted = [one.header for one in corpus.readings if not one.is_counted]
    assert not_counted == [header[0], header[3]]


def test_id_and_no_are_languages_when_they_hold_text():
    assert columns({"a.csv": "key,en,id,no\nsave,Save,Simpan,Lagre"}) == {
        "en": ["Save"],
        "id": ["Simpan"],
        "no": ["Lagre"],
    }
    assert list(columns({"a.csv": "en,id\nSave it,Simpan itu"})) == ["en", "id"]
    assert list(columns({"a.csv": "id,key,en,de\nf3a9,save,Save,Sichern"})) == ["en", "de"]


def test_a_source_column_of_file_names_is_no_language():
    assert list(columns({"a.csv": "source,en,de\nmenu.py:3,Save,Sichern"})) == ["en", "de"]


def test_rows_of_language_names_are_not_the_header():
    text = "key,en,de,fr\nown,English,Deutsch,Français\nde,German,Deutsch,Allemand"
    assert columns({"a.csv": text})["fr"] == ["Français", "Allemand"]


def test_codes_under_the_names_are_not_a_row():
    text = "Key,English,German\n,en,de\nsave,Save,Sichern"
    assert columns({"a.csv": text}) == {"English": ["Save"], "German": ["Sichern"]}


def test_spaces_and_line_breaks_in_a_cell_are_content():
    assert columns({"a.csv": 'en,de\nName: , Name\n"a\r\nb",c'}) == {
        "en": ["Name: ", "a\r\nb"],
        "de": [" Name", "c"],
    }


def test_tabs_with_bare_quotes():
    assert columns({"a.tsv": 'en\tde\n"Hi," she said\t"Hallo'})["en"] == ['"Hi," she said']


def test_a_row_for_each_translation():
    text = "key,locale,text\nsave,en,Save\nsave,de,Sichern\nquit,de,Ende\nquit,en,Quit"
    assert columns({"a.csv": text}) == {"en": ["Save", "Quit"], "de": ["Sichern", "Ende"]}


def test_a_file_or_a_sheet_for_each_language():
    tables = {
        "en": [["key", "value"], *([row[0], row[1]] for row in ROWS[1:])],
        "de": [["key", "value"], *([row[0], row[2]] for row in ROWS[:0:-1])],
    }
    assert columns({f"{name}.csv": delimited(rows) for name, rows in tables.items()}) == CLEAN
    assert columns({"app.xlsx": workbook(**tables)}) == CLEAN


def test_files_of_source_and_target_share_their_source():
    files = {
        "app_de.csv": "key,source,target\nsave,Save,Sichern",
        "app_fr.csv": "key,source,target\nsave,Save,Sauver",
    }
    assert columns(files) == {"source": ["Save"], "de": ["Sichern"], "fr": ["Sauver"]}


def test_rows_without_keys_never_meet_another_files_rows():
    assert columns({"de.csv": "en,de\nYes,Ja", "fr.csv": "en,fr\nThanks,Merci"}) == {
        "en": ["Yes", "Thanks"],
        "de": ["Ja", ""],
        "fr": ["", "Merci"],
    }


def test_every_sheet_of_strings_counts():
    book = workbook(Readme=[["Ask before editing."]], Menu=ROWS[:2], Rest=[ROWS[0], *ROWS[2:]])
    corpus = read({"app.xlsx": book})
    assert corpus.columns == CLEAN
    assert "app.xlsx:Readme: It holds no strings to count." in corpus.notes


def test_cells_that_are_not_text():
    book = workbook(Strings=[["en", "de"], ["Page", "#N/A"], [404, 404], ["a_x000D_b", "c"]])
    assert columns({"a.xlsx": book}) == {"en": ["Page", "404", "a\rb"], "de": ["", "404", "c"]}


def test_a_row_with_an_unquoted_comma_is_left_out_and_named():
    corpus = read({"a.csv": "en,de,note\nYes,Ja,\nHi, you,Hallo,\nNo,Nein,"})
    assert corpus.columns == {"en": ["Yes", "No"], "de": ["Ja", "Nein"]}
    assert "more cells than the header (row 3)" in corpus.problems[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "It is empty"),
        ("a.csv", "key,en,de\n", "header but no rows"),
        ("a.csv", 'en,de\nYes,Ja\n"Hi,Hallo\nNo,Nein', "Line 3 has a quote"),
        ("a.csv", "key,comment\nsave,A button", "No column holds translations"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        ("a.xlsx", "en,de\nYes,Ja", "not an xlsx workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0", ".xls files are not read"),
    ],
)
def test_unreadable_tables_name_the_cause(name, content, cause):
    with pytest.raises(TokenprismError, match=f"{name}: .*{cause}"):
        read({name: content})


def test_a_workbook_that_unpacks_huge_is_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 50_000_001)
    with pytest.raises(TokenprismError, match="Unpacked, it is over the limit of 50 MB"):
        read({"a.xlsx": file.getvalue()})


@pytest.mark.parametrize("header", [["en", "de"], ["source", "target"], ["Englisch", "Deutsch"]])
def test_rows_that_read_like_a_header_stay_rows(header):
    rows = [["Save", "Sichern"], ["Name", "Text"], ["English", "Deutsch"], ["No", "Ne"]]
    assert columns({"a.csv": delimited([header, *rows])}) == {
        name: [row[index] for row in rows] for index, name in enumerate(header)
    }


def test_files_named_after_their_language_need_no_header():
    pair = {"en": ["Save", "Quit"], "de": ["Sichern", "Ende"]}
    assert columns({"en.csv": "a,Save\nb,Quit", "de.csv": "b,Ende\na,Sichern"}) == pair
    assert columns({"en.csv": "Save\nQuit", "de.csv": "de\nSichern\nEnde"}) == pair
    assert (
        columns({"a.csv": ",en\na,Save\nb,Quit", "de.json": {"b": "Ende", "a": "Sichern"}}) == pair
    )
    assert columns({"de.csv": "Save,Sichern\nQuit,Ende", "fr.csv": "Quit,Quitter"}) == {
        "source": ["Save", "Quit"],
        "de": ["Sichern", "Ende"],
        "fr": ["", "Quitter"],
    }


def test_a_table_of_too_many_columns_is_refused():
    with pytest.raises(TokenprismError, match="over 1,000 columns"):
        read({"a.csv": delimited([[f"{word} {n}" for n in range(50_000)] for word in "ab"])})
