import string

import tokenizers
from hypothesis import strategies as st

from tokenprism.tokenizers.own_files import read_tokenizer

# One of each way in which merges are kept: ranks, SentencePiece scores and a tokenizer.json.
BPE = ["o200k_base", "llama3", "llama4", "mistral-tekken", "mistral-v3", "smollm2"]
EVERY_KIND = [*BPE, "bert", "t5"]

AWKWARD = [
    *[" ", "   ", "\n", "\r\n", "\t", "\xa0", "\x1c", "\0", "\u200d", "▁", "##", "...", "<b>"],
    *["the", "ing", "aaa", "A", "'s", "'S", "12", "3456", "é", "e\u0301", "ﬁ", "Сә", "你好", "🦉"],
    *["</s>", "<unk>", "[UNK]", "<|endoftext|>", "[REFERENCE_DOC_1]", "<0x41>"],
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(), min_size=1, max_size=7).map("".join)


def wordpiece(*words):
    """A tokenizer like BERT's, which lowers its text and knows only these and single letters."""
    letters = [mark + letter for mark in ("", "##") for letter in string.ascii_lowercase]
    spellings = ["[UNK]", *words, *letters]
    vocabulary = {spelling: token for token, spelling in enumerate(spellings)}
    backend = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary, unk_token="[UNK]"))
    backend.normalizer = tokenizers.normalizers.BertNormalizer()
    backend.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    backend.decoder = tokenizers.decoders.WordPiece()
    return read_tokenizer("lowering", backend.to_str().encode())
