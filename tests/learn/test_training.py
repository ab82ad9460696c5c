import pytest
import tokenizers
from hypothesis import given

from tests.learn.conftest import texts
from tokenprism import TokenprismError
from tokenprism.learn import samples
from tokenprism.learn.training import BYTES, byte_level, train
from tokenprism.text import repair_surrogates
from tokenprism.tokenizers.huggingface import HuggingFaceTokenizer

STORY = train(samples.TRAINING)


def read(training, size):
    return tokenizers.Tokenizer.from_str(training.tokenizer_json(size).decode())


@pytest.mark.parametrize("size", [BYTES, 257, 300, STORY.largest_size])
def test_a_smaller_vocabulary_is_what_the_trainer_gives_at_that_size(size):
    reference = byte_level(tokenizers.models.BPE())
    alphabet = tokenizers.pre_tokenizers.ByteLevel.alphabet()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=size, initial_alphabet=alphabet, show_progress=False
    )
    reference.train_from_iterator([samples.TRAINING], trainer)
    assert read(STORY, size).get_vocab() == reference.get_vocab()


@pytest.mark.parametrize("text", [samples.TRAINING, samples.UNSEEN])
def test_the_curve_is_the_real_count_at_every_size(text):
    sizes = range(BYTES, STORY.largest_size + 1)
    assert STORY.curve(text) == {size: len(read(STORY, size).encode(text)) for size in sizes}


@given(text=texts)
def test_any_text_trains_and_the_file_round_trips(text):
    text = repair_surrogates(f"{text} so so {text * 3}")
    training = train(text)
    for size in (BYTES + len(training.merges) // 2, training.largest_size):
        tokenizer = HuggingFaceTokenizer.from_json("own", training.tokenizer_json(size))
        assert tokenizer.backend.decode(tokenizer.encode(text + "猫")) == text + "猫"
        assert tokenizer.count(text) == training.curve(text)[size]


@pytest.mark.parametrize(
    ("text", "message"), [("", "no text"), ("abc", "nothing to learn"), ("a" * 200_001, "200,000")]
)
def test_texts_that_cannot_be_trained_on(text, message):
    with pytest.raises(TokenprismError, match=message):
        train(text)


def test_a_size_that_the_text_cannot_give_is_refused():
    with pytest.raises(TokenprismError, match="vocabularies of 256 to"):
        STORY.tokenizer_json(STORY.largest_size + 1)
