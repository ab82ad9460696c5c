"""The names and scripts of the FLORES-200 languages, and search among them."""

import csv
import unicodedata
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from babel import localedata

from tokenprism.languages.tags import find_language, identify

DATA = Path(__file__).parent / "data"
ENGLISH = "eng_Latn"
WIDELY_USED = (
    "eng_Latn", "zho_Hans", "hin_Deva", "spa_Latn", "arb_Arab", "fra_Latn", "ben_Beng", "por_Latn",
    "rus_Cyrl", "ind_Latn", "deu_Latn", "jpn_Jpan", "tur_Latn", "tam_Taml", "kor_Hang",
)  # fmt: skip
# Chinese is one script however it is written, and Bengali goes by the name of its language here.
_SAME_SCRIPT = {"Hans": "Hani", "Hant": "Hani"}
_SCRIPT_NAMES = {"Beng": "Bengali"}


@cache
def flores_names() -> dict[str, str]:
    with (DATA / "names.csv").open(encoding="utf-8", newline="") as file:
        return {row["code"]: row["name"] for row in csv.DictReader(file)}


def name_of(language: str) -> str:
    """The English name of a FLORES code. A user's own column name stays as it is."""
    return flores_names().get(language, language)


def script_of(language: str) -> str:
    """The script of a FLORES code, or "" for any other name."""
    return _script_name(language[-4:]) if language in flores_names() else ""


@cache
def _script_name(code: str) -> str:
    names = localedata.load("en", merge_inherited=False)["scripts"] | _SCRIPT_NAMES
    return str(names.get(_SAME_SCRIPT.get(code, code), code))


def exact_matches(languages: Collection[str], query: str) -> list[str]:
    """The languages that a name or code stands for: "Hindi", "hi" and "hin_Deva" are one."""
    wanted = _plain(query)
    named = [one for one in languages if wanted in (_plain(one), _plain(name_of(one)))]
    if named or not (tag := identify(query)):
        return named
    return [one for one in languages if (found := find_language(one)) and found.code == tag]


def search(languages: Collection[str], query: str = "", scripts: Iterable[str] = ()) -> list[str]:
    """The languages in one of the scripts with a word that starts with a term of the query.

    >>> search(flores_names(), "kazakh, hin_")
    ['hin_Deva', 'kaz_Cyrl']
    """
    terms = [_plain(term) for term in query.split(",") if term.strip()]
    exact = {one for term in terms for one in exact_matches(languages, term)}
    wanted_scripts = {_plain(_script_name(script.title())) for script in scripts}

    def is_named(language: str) -> bool:
        words = " " + _plain(f"{name_of(language)} {language}").replace("(", "")
        return not terms or language in exact or any(f" {term}" in words for term in terms)

    return [
        language
        for language in languages
        if is_named(language)
        and (not wanted_scripts or _plain(script_of(language)) in wanted_scripts)
    ]


def _plain(text: str) -> str:
    """Without case and accents, so that "maori" finds Māori."""
    letters = unicodedata.normalize("NFD", text.strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
