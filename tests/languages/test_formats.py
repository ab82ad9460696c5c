"""YAML, XLIFF, Android, properties, Fluent and Apple's files."""

import json

import pytest
import yaml

from tests.languages.files import columns, read
from tokenprism.languages.paths import read_paths


def android(body):
    return f'<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">{body}</resources>'


def xliff(language, *units):
    body = "".join(
        f'<trans-unit id="{n}"><source>{source}</source>{target}</trans-unit>'
        for n, (source, target) in enumerate(units)
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>'
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file source-language="en" target-language="{language}">'
        f"<body>{body}</body></file></xliff>"
    )


def test_yaml_keeps_norwegian_and_yes_as_text():
    files = {
        "en.yml": "en:\n  yes: Yes\n  digits: 2\n  round: true\n  a: &a {b: Go}\n  c: {<<: *a}",
        "locale.yaml": "no:\n  yes: Ja\n  a: {b: Gå}\n  c: {b: Dra}",
    }
    assert columns(files) == {"en": ["Yes", "Go", "Go"], "no": ["Ja", "Gå", "Dra"]}


def test_xliff_files_share_their_source_and_skip_what_is_untranslated():
    files = {
        "a.xlf": xliff(
            "de",
            ('Hi <x id="1" equiv-text="{name}"/>', "<target>Hallo <g>{name}</g></target>"),
            ("Quit", '<target state="needs-translation">Quit</target>'),
        ),
        "b.xliff": xliff("pt-BR", ("Hi {name}", ""), ("Quit", "<target>Sair</target>")),
    }
    assert columns(files) == {
        "en": ["Hi {name}", "Quit"],
        "de": ["Hallo {name}", ""],
        "pt-BR": ["", "Sair"],
    }


def test_one_id_for_two_different_sources_is_two_rows():
    files = {
        "de.xlf": xliff("de", ("Yes", "<target>Ja</target>")),
        "fr.xlf": xliff("fr", ("Thanks", "<target>Merci</target>")),
    }
    assert columns(files) == {"en": ["Yes", "Thanks"], "de": ["Ja", ""], "fr": ["", "Merci"]}


def test_xliff_2():
    text = (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"'
        ' trgLang="de"><file id="f"><unit id="a"><notes><note>A button</note></notes>'
        "<segment><source>Save</source><target>Sichern</target></segment></unit></file></xliff>"
    )
    assert columns({"messages.xlf": text}) == {"en": ["Save"], "de": ["Sichern"]}


def test_android_counts_what_is_translated_as_the_app_shows_it():
    base = android(
        '<string name="app" translatable="false">Ferry</string><color name="sea">#00f</color>'
        '<string name="hi">It\\\'s <b><xliff:g id="name">%1$s</xliff:g></b></string>'
        '<string name="alias">@string/hi</string>'
        '<plurals name="seats"><item quantity="one">%d seat</item>'
        '<item quantity="other">%d seats</item></plurals>'
        '<string-array name="days"><item>Monday</item></string-array>'
    )
    corpus = read(
        {
            "res/values-en-rGB/strings.xml": android('<string name="hi">Cheers</string>'),
            "res/values/strings.xml": base,
            "res/values-night/strings.xml": android('<string name="hi">Evening</string>'),
            "res/values/colors.xml": android('<color name="sky">#0ff</color>'),
            "res/values-de/strings.xml": android(
                '<plurals name="seats"><item quantity="other">%d Plätze</item></plurals>'
            ),
        }
    )
    assert (corpus.source, corpus.problems) == ("source", [])
    assert corpus.columns == {
        "source": ["It's <b>%1$s</b>", "%d seat", "%d seats", "Monday"],
        "en-rGB": ["Cheers", "", "", ""],
        "de": ["", "", "%d Plätze", ""],
    }
    assert corpus.notes == ["res/values/colors.xml: It holds no strings to count."]


def test_the_unmarked_properties_file_is_the_source():
    corpus = read(
        {
            "nav_it.properties": "save : Salva \\\r\n   tutto\r\nsmile=\\ud83d\\ude00",
            "nav.properties": "# A comment\nsave=Save all\nsmile=Smile",
            "nav_en.properties": "# Falls back to the base file.",
            "application.properties": "server.address=localhost",
        }
    )
    assert corpus.columns == {"source": ["Save all", "Smile"], "it": ["Salva tutto", "😀"]}
    assert not corpus.problems
    assert [note.split(":")[0] for note in corpus.notes] == [
        "nav_en.properties",
        "application.properties",
    ]


def test_fluent_variants_and_attributes_are_strings():
    english = (
        "seats = { $n ->\n  [one] One seat\n *[other] { $n } seats on { -ship }\n}\n"
        "save =\n  .tip = Save it\n"
    )
    assert columns(
        {"en/app/main.ftl": english, "ja/app/main.ftl": "a =\r  .b = c\rseats = { $n } 席"}
    ) == {
        "en": ["One seat", "{ $n } seats on { -ship }", "Save it", ""],
        "ja": ["", "{ $n } 席", "", "c"],
    }


def test_apple_strings():
    german = '/* "x" = "y"; */\n"save" = "\\"Sichern\\"\\n\\U00e4"; // A note\nquit = "a;//b";'
    files = {
        "zh-Hans.lproj/Localizable.strings": '"save" = "保存";',
        "de.lproj/Localizable.strings": german.encode("utf-16"),
        "Base.lproj/Localizable.strings": '"save" = "Save";\n"quit";',
    }
    assert columns(files) == {
        "source": ["Save", "quit"],
        "zh-Hans": ["保存", ""],
        "de": ['"Sichern"\nä', "a;//b"],
    }


@pytest.mark.parametrize("name", ["Localizable.xcstrings", "catalog.json", "de.json"])
def test_a_string_catalog_under_any_name(name):
    def unit(text):
        return {"stringUnit": {"state": "translated", "value": text}}

    plural = {"variations": {"plural": {"one": unit("%d seat"), "other": unit("%d seats")}}}
    strings = {
        "Save": {"comment": "A button", "localizations": {"ja": unit("保存")}},
        "seats": {"localizations": {"en": plural, "ja": unit("%d 席")}},
        "Ferry": {"shouldTranslate": False},
    }
    catalog = json.dumps({"sourceLanguage": "en", "strings": strings, "version": "1.0"})
    assert columns({name: catalog}) == {
        "en": ["Save", "%d seat", "%d seats"],
        "ja": ["保存", "", "%d 席"],
    }


@pytest.mark.parametrize(
    ("folder", "languages", "text"),
    [
        ("yaml", "en de ja", "Sonntag"),
        ("xliff", "en de ja", "Dieser Wert sollte false sein."),
        ("apple-strings", "en de ja", "Alle löschen"),
        ("properties", "source de es fa ko pt ru tr", "Tierärzte"),
    ],
)
def test_real_projects(shared, folder, languages, text):
    corpus = read_paths([shared / "cases" / "locales" / folder])
    assert (list(corpus.columns), corpus.problems) == (languages.split(), [])
    assert corpus.columns[corpus.source][corpus.columns["de"].index(text)]


def test_real_yaml_has_every_string_that_pyyaml_finds(shared):
    def strings(value):
        items = value.values() if isinstance(value, dict) else value
        if isinstance(value, dict | list):
            return [text for item in items for text in strings(item)]
        return [value] if isinstance(value, str) and value.strip() else []

    path = shared / "cases" / "locales" / "yaml" / "de.yml"
    assert read_paths([path]).columns == {"de": strings(yaml.safe_load(path.read_bytes()))}
