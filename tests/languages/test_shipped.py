"""The shipped figures, against the reference libraries and the published ones."""

import random
import subprocess
import sys
from importlib.resources import files

import pytest
import tiktoken
import tokenizers

import tokenprism
from tests.conftest import needs_ctok
from tokenprism.languages.figures import PER_CHARACTER, RELATIVE, kindest
from tokenprism.languages.names import flores_names
from tokenprism.languages.shipped import SENTENCES, shipped_figures, shipped_totals
from tokenprism.tokenizers.catalog import CATALOG
from tokenprism.tokenizers.hub import hub_file

# Petrov et al. 2023, "Language Model Tokenizers Introduce Unfairness Between Languages".
PAPER = {
    "cl100k_base": {"eng_Latn": 52_835, "spa_Latn": 81_735, "kaz_Cyrl": 200_493},
    "gpt2": {"eng_Latn": 52_567, "spa_Latn": 104_549, "kaz_Cyrl": 311_213},
}


def from_json(path):
    backend = tokenizers.Tokenizer.from_file(str(path))
    backend.no_padding()
    backend.no_truncation()
    return backend


def reference_encoder(name, shared):
    """The maker's own code, from a sentence to its IDs."""
    if name == "qwen2" or CATALOG[name].source == "Hugging Face":
        backend = from_json(
            shared / "vocab" / "voyage-stand-in.json"
            if name == "qwen2"
            else hub_file(CATALOG[name].location, "tokenizer.json")
        )
        return lambda text: backend.encode(text, add_special_tokens=False).ids
    if CATALOG[name].source == "OpenAI":
        return tiktoken.get_encoding(name).encode_ordinary
    if name.startswith("llama"):
        module = pytest.importorskip(f"llama_models.{name}.tokenizer")
        tokenizer = module.Tokenizer.get_instance()
    elif name == "mistral-tekken":
        from mistral_common.tokens.tokenizers.tekken import Tekkenizer

        tokenizer = Tekkenizer.from_file(files("mistral_common") / "data" / "tekken_240718.json")
    else:
        from mistral_common.tokens.tokenizers.mistral import MistralTokenizer

        tokenizer = MistralTokenizer.v3().instruct_tokenizer.tokenizer
    return lambda text: tokenizer.encode(text, bos=False, eos=False)


def test_a_seeded_sample_equals_the_reference_library(flores, shared):
    for name in [name for name in shipped_totals() if not name.startswith("claude")]:
        encode = reference_encoder(name, shared)
        [language] = random.Random(name).sample(sorted(flores), 1)
        expected = sum(len(encode(sentence)) for sentence in flores[language])
        assert shipped_totals()[name][language].tokens == expected, (name, language)


@needs_ctok
@pytest.mark.parametrize(
    ("name", "version", "frame"), [("claude-v3", "3.0", 7), ("claude-v4.7", "4.8", 6)]
)
def test_claudes_figures_equal_ctoks(name, version, frame, flores):
    import ctok

    [language] = random.Random(name).sample(sorted(flores), 1)
    expected = sum(ctok.token_count(sentence, version) - frame for sentence in flores[language])
    assert shipped_totals()[name][language].tokens == expected


def test_every_language_has_its_lengths_under_every_tokenizer(flores):
    lengths = {
        code: (len(text := "".join(own)), len(text.encode())) for code, own in flores.items()
    }
    assert list(flores_names()) == list(flores)
    assert {len(sentences) for sentences in flores.values()} == {SENTENCES}
    assert len(shipped_totals()) == 20
    for totals in shipped_totals().values():
        assert {code: (own.characters, own.bytes) for code, own in totals.items()} == lengths


def test_unknown_text_equals_the_reference_librarys_offsets(flores):
    backend = from_json(hub_file(CATALOG["bert"].location, "tokenizer.json"))
    spans = [
        end - start
        for encoding in backend.encode_batch(flores["tha_Thai"], add_special_tokens=False)
        for token, (start, end) in zip(encoding.tokens, encoding.offsets, strict=True)
        if token == "[UNK]"
    ]
    totals = shipped_totals()["bert"]["tha_Thai"]
    assert (totals.unknown_tokens, totals.unknown_characters) == (len(spans), sum(spans))


@pytest.mark.parametrize("name", PAPER)
def test_our_tokenizers_give_the_papers_totals(name, flores):
    for language, published in PAPER[name].items():
        # The paper joins the lines of both files, with the empty one that ends each.
        dev, devtest = flores[language][:997], flores[language][997:]
        assert tokenprism.load(name).count(" ".join([*dev, "", *devtest, ""])) == published


@pytest.mark.parametrize("name", PAPER)
def test_ratios_to_english_are_within_two_percent_of_the_papers(name):
    figures = {figure.language: figure for figure in shipped_figures(name)}
    for language, tokens in PAPER[name].items():
        published = tokens / PAPER[name]["eng_Latn"]
        assert RELATIVE.of(figures[language]) == pytest.approx(published, rel=0.02)


def test_a_script_that_a_tokenizer_lacks_does_not_look_cheap():
    figures = {figure.language: figure for figure in shipped_figures("t5")}
    assert figures["zho_Hans"].totals.tokens < figures["eng_Latn"].totals.tokens
    assert PER_CHARACTER.of(figures["zho_Hans"]) is None
    assert RELATIVE.describe(figures["zho_Hans"]).endswith("% unknown")
    english = next(one for one in shipped_figures("t5", "zho_Hans") if one.language == "eng_Latn")
    assert RELATIVE.describe(english) == "baseline unknown"


def test_model_names_find_their_figures_and_estimates_say_so():
    exact, borrowed, claude = (shipped_figures(name)[0] for name in ("GPT-4o", "gpt-6", "claude"))
    assert exact.totals == borrowed.totals == shipped_totals()["o200k_base"][exact.language]
    assert exact.estimate is None
    assert "o200k_base" in borrowed.estimate
    assert claude.totals == shipped_totals()["claude-v4.7"][exact.language]
    assert RELATIVE.describe(claude).startswith("≈ ")


@pytest.mark.parametrize(
    ("names", "answer"),
    [
        ("gpt-5 llama3 xlm-roberta", "2 chosen that are not encoders, for Kazakh: GPT-5, at 1.59×"),
        ("bert-multilingual xlm-roberta", "2 chosen, for Kazakh: xlm-roberta,"),
        ("gpt-6 llama3", "2 chosen, for Kazakh: llama3,"),
    ],
)
def test_the_kindest_is_named_with_its_rivals(names, answer):
    figures = [one for name in names.split() for one in shipped_figures(name)]
    assert answer in kindest(one for one in figures if one.language == "kaz_Cyrl")


def test_no_tokenizer_library_is_loaded_for_them():
    code = (
        "import sys; from tokenprism.languages.shipped import shipped_figures;"
        "shipped_figures('gpt-5'); print({'tiktoken', 'tokenizers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
