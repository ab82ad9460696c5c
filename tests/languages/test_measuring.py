import pytest
import regex
import tokenizers

from tests.languages.files import count as count_all
from tests.languages.files import read
from tokenprism import load
from tokenprism.errors import TokenprismError
from tokenprism.languages.corpus import Corpus, pick_language, pick_languages
from tokenprism.languages.figures import MEASURES, PER_CHARACTER, RELATIVE, fewest_tokens
from tokenprism.languages.measuring import costliest_strings, measure
from tokenprism.languages.names import flores_names, search
from tokenprism.languages.sample import sample_corpus
from tokenprism.tokenizers.huggingface import HuggingFaceTokenizer

EN = {"a": "Save the file", "b": "Quit", "c": "Only in English"}
KK = {"a": "Файлды сақтау", "b": "Шығу", "d": "Тек қазақша"}


def count(*texts):
    return count_all(texts)


def tiny(vocabulary, **options):
    model = tokenizers.models.BPE({token: n for n, token in enumerate(vocabulary)}, [], **options)
    return HuggingFaceTokenizer("tiny", tokenizers.Tokenizer(model))


def test_only_rows_on_both_sides_are_compared():
    english, kazakh = measure(read({"en.json": EN, "kk.json": KK}), load("llama3"))
    assert (english.rows, english.left_out, english.totals.tokens) == (3, 0, count(*EN.values()))
    assert (kazakh.rows, kazakh.left_out) == (2, 2)
    tokens, source = count(KK["a"], KK["b"]), count(EN["a"], EN["b"])
    assert {name: one.of(kazakh) for name, one in MEASURES.items()} == {
        "tokens_per_character": tokens / 17,
        "relative_tokens": tokens / source,
        "characters_per_token": 17 / tokens,
        "bytes_per_token": 33 / tokens,
        "context_left": source / tokens,
    }


def test_another_baseline():
    english, _ = measure(read({"en.json": EN, "kk.json": KK}), load("llama3"), "Kazakh")
    assert RELATIVE.of(english) == count(EN["a"], EN["b"]) / count(KK["a"], KK["b"])


def test_each_row_is_counted_on_its_own_as_plain_text():
    texts = ["a ", "", " b", "<|endoftext|>", "\n", "\n", "<|endof", "text|>"]
    for rows in (texts, texts[:3], texts[4:]):
        corpus = Corpus("rows", list(map(str, rows)), {"en": rows}, "en")
        assert measure(corpus, load("llama3"))[0].totals.tokens == count(*rows)


def test_the_costliest_strings_come_first():
    corpus = read({"en.json": EN, "kk.json": KK})
    strings = costliest_strings(corpus, load("llama3"), None, ["en", "kk"], 5)
    assert [(one.key, one.extra_tokens) for one in strings] == [
        (key, count(KK[key]) - count(EN[key])) for key in "ab"
    ]


def test_languages_with_no_row_in_common_get_no_ratio():
    corpus = read({"en.json": EN, "kk.json": {"z": "Иә"}})
    assert "kk: None of its keys is in en" in corpus.problems[0]
    assert RELATIVE.describe(measure(corpus, load("llama3"))[1]) == "nothing to compare"


@pytest.mark.parametrize("options", [{}, {"unk_token": "?", "fuse_unk": True}])
def test_unknown_or_dropped_text_is_shown_in_place_of_a_figure(options):
    columns = {"en": ["a" * 10], "edge": ["a" * 9 + "я"], "over": ["a" * 6 + "я" * 4]}
    _, edge, over = measure(Corpus("rows", ["1"], columns, "en"), tiny("a?", **options))
    assert PER_CHARACTER.of(edge) is not None
    assert PER_CHARACTER.describe(over) == "40% unknown"
    assert over.record()["relative_tokens"] is None
    assert fewest_tokens([edge, over]) == []


def test_tokenizers_that_share_a_name_do_not_share_counts():
    corpus = Corpus("rows", ["1"], {"en": ["ab"]}, "en")
    assert [measure(corpus, tiny(letters))[0].totals.tokens for letters in ("a", "ab")] == [1, 2]


def test_progress_reaches_every_language():
    reports = []
    measure(sample_corpus(), load("llama3"), progress=lambda *done: reports.append(done))
    assert reports == [(done, 40) for done in range(1, 41)]


def test_the_sample_is_parallel_and_each_language_is_in_its_script():
    corpus = sample_corpus()
    assert "model-translated" in corpus.name
    assert {"kaz_Cyrl", "spa_Latn"} < corpus.columns.keys() <= flores_names().keys()
    han = {"Hans": "Hani", "Hant": "Hani", "Jpan": r"Hani}\p{scx=Hira}\p{scx=Kana"}
    for code, sentences in corpus.columns.items():
        assert len(set(sentences)) == 10
        foreign = rf"(?V1)[\p{{L}}--[\p{{scx={han.get(code[4:], code[4:])}}}]]"
        assert not regex.search(foreign, "".join(sentences)), code


@pytest.mark.parametrize("query", ["hin_Deva", "HINDI", "hi", "hi-IN", "hin", "हिन्दी"])
def test_a_language_by_name_or_code(query):
    assert pick_language(flores_names(), query) == "hin_Deva"


def test_search_and_filters():
    assert search(flores_names(), "maori") == ["mri_Latn"]
    assert search(flores_names(), "kashmiri", ["Deva"]) == ["kas_Deva"]
    assert search(flores_names(), "", ["Han"]) == ["yue_Hant", "zho_Hans", "zho_Hant"]
    assert search(flores_names(), "", ["Bengali"]) == ["asm_Beng", "ben_Beng", "mni_Beng"]
    assert pick_languages(flores_names(), ["zh"], None) == ["zho_Hans", "zho_Hant"]
    assert pick_languages(flores_names(), None, ["hebrew"]) == ["heb_Hebr", "ydd_Hebr"]
    with pytest.raises(TokenprismError, match=r"several languages.*zho_Hans"):
        pick_language(flores_names(), "Chinese")
    with pytest.raises(TokenprismError, match="Try kaz_Cyrl"):
        pick_language(flores_names(), "Kazak")
