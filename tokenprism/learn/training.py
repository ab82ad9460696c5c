"""Train a small byte-level BPE, and see what each further merge saves."""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from operator import sub

import tokenizers
from tokenizers import decoders, models, pre_tokenizers, trainers

from tokenprism.errors import TokenprismError
from tokenprism.learn.limits import MAX_LONG_CHARACTERS, checked_text

BYTES = 256  # every vocabulary starts with one token for each byte
MAX_VOCABULARY = 4_000

# Like GPT-2's words, but with marks kept on their letters, and of bounded length, because
# training takes quadratic time in a word's length.
WORD_PATTERN = (
    r" ?[\p{L}\p{M}]{1,32}| ?\p{N}{1,32}| ?[^\s\p{L}\p{M}\p{N}]{1,32}|\s{1,32}(?!\S)|\s{1,32}"
)


@dataclass(frozen=True)
class Training:
    """What training learned. Merge `i` makes token `BYTES + i`.

    Training never takes a merge back, so a smaller vocabulary is just a shorter list.
    """

    merges: tuple[tuple[str, str], ...]

    @property
    def largest_size(self) -> int:
        return BYTES + len(self.merges)

    def tokenizer_json(self, size: int) -> bytes:
        """The `tokenizer.json` of the vocabulary with `size` tokens."""
        return str(self._tokenizer(size).to_str(pretty=True)).encode()

    def curve(self, text: str) -> dict[int, int]:
        """The number of tokens in `text` at every vocabulary size.

        Each use of a merge saves one token, so it is enough to encode once, with all the merges,
        and to count their uses by undoing them from last to first.
        """
        text = checked_text(text, MAX_LONG_CHARACTERS, "The curve")
        (encoding,) = self._tokenizer(self.largest_size).encode_batch([text])  # frees the GIL
        uses = Counter(encoding.tokens)
        for left, right in reversed(self.merges):
            uses[left] += uses[left + right]
            uses[right] += uses[left + right]
        savings = [uses[left + right] for left, right in self.merges]
        return dict(enumerate(accumulate(savings, sub, initial=len(text.encode())), start=BYTES))

    def _tokenizer(self, size: int) -> tokenizers.Tokenizer:
        if not BYTES <= size <= self.largest_size:
            raise TokenprismError(
                f"This text gives vocabularies of {BYTES} to {self.largest_size:,} tokens, "
                f"not {size:,}."
            )
        merges = list(self.merges[: size - BYTES])
        spellings = sorted(pre_tokenizers.ByteLevel.alphabet()) + ["".join(m) for m in merges]
        return byte_level(models.BPE({s: token for token, s in enumerate(spellings)}, merges))


def train(text: str) -> Training:
    """Merge the most frequent pair again and again, until no pair occurs twice.

    >>> train("low lower lowest").merges
    (('l', 'o'), ('lo', 'w'), ('Ġ', 'low'), ('Ġlow', 'e'))
    """
    text = checked_text(text, MAX_LONG_CHARACTERS, "Training")
    tokenizer = byte_level(models.BPE())
    trainer = trainers.BpeTrainer(
        vocab_size=MAX_VOCABULARY,
        min_frequency=2,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([text], trainer)
    merges = json.loads(tokenizer.to_str())["model"]["merges"]
    if not merges:
        raise TokenprismError(
            "No pair of bytes occurs twice in this text's words, so there is nothing to learn. "
            "Give it a few more sentences."
        )
    return Training(tuple((left, right) for left, right in merges))


def byte_level(model: models.BPE) -> tokenizers.Tokenizer:
    """A tokenizer that hands `model` one word at a time, as bytes."""
    tokenizer = tokenizers.Tokenizer(model)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(tokenizers.Regex(WORD_PATTERN), behavior="isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer
