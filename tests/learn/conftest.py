from hypothesis import strategies as st

BPE = [
    "o200k_base",
    "cl100k_base",
    "r50k_base",
    "llama3",
    "mistral-tekken",
    "mistral-v3",
    "gpt2",
    "smollm2",
    "voyage-4-large",
]
EVERY_KIND = [*BPE, "bert", "t5", "xlm-roberta"]

AWKWARD = [
    *[" ", "   ", "\n", "\r\n", "\t", "\xa0", "\x1c", "\0", "\u200d", "▁", "##", "...", "<b>"],
    *["the", "ing", "aaa", "A", "'s", "'S", "12", "3456", "é", "e\u0301", "ﬁ", "Сә", "你好", "🦉"],
    *["</s>", "<unk>", "[UNK]", "<|endoftext|>", "[REFERENCE_DOC_1]", "<0x41>"],
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(), min_size=1, max_size=7).map("".join)
