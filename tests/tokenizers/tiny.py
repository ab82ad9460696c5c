"""Small tokenizers, trained here, with the pipelines of those that need a download."""

import io
import json
import tempfile
from functools import cache
from pathlib import Path

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers import AddedToken, Regex, Tokenizer, models, processors, trainers
from tokenizers import normalizers as change
from tokenizers import pre_tokenizers as split

from tokenprism.tokenizers import patterns

# Repeated, so that merges form across spaces, digits and line ends wherever a pipeline lets them.
CORPUS = [
    "The ferry leaves at nine, so pack the blue bag.\nIt's 12345 steps to the word's end.\n\n",
    "two words,  a0 a/s s=1 9Z <b> </b>\r\nZ\na 'LL a. the the\t[0]_",
    "я, яя بب. กก 猫，猫。かか 한 한 é İ the sun 🦉",
] * 5
BYTE_PIECES = [f"<0x{byte:02X}>" for byte in range(256)]
CONTROLS = ["<unk>", "<s>", "</s>", "<|endoftext|>"]
_folder = tempfile.TemporaryDirectory()


def _bytes_after(*regexes):
    splits = [split.Split(Regex(regex), "isolated") for regex in regexes]
    return split.Sequence([*splits, split.ByteLevel(add_prefix_space=False, use_regex=False)])


def _look_alikes():
    table = ModelProto.FromString(sentencepiece_model("unigram")).normalizer_spec
    return change.Precompiled(table.precompiled_charsmap)


def _pipelines():
    """Name: model, normalizer, pre-tokenizer, and added tokens that are not special."""
    gpt2, marker = split.ByteLevel(add_prefix_space=False), change.Replace(" ", "▁")
    words = split.Sequence([split.WhitespaceSplit(), split.Metaspace()])
    squeezed = change.Sequence([_look_alikes(), change.Replace(Regex(" {2,}"), " ")])
    stripping = [change.Strip(left=False), change.Replace(Regex(" {2,}"), "▁")]
    stripped = change.Sequence([_look_alikes(), *stripping])
    gemma = split.Split(" ", "merged_with_previous")
    llama2 = change.Sequence([change.Prepend("▁"), marker])
    return {
        "gpt2": ("bytes", None, gpt2, []),
        "roberta": ("bytes", None, gpt2, [AddedToken("<mask>", lstrip=True)]),
        "smollm": ("bytes", None, split.Sequence([split.Digits(True), gpt2]), []),
        "qwen": ("bytes", change.NFC(), _bytes_after(patterns.QWEN), ["<|im_end|>"]),
        "neox": ("bytes", change.NFC(), gpt2, [AddedToken("  "), AddedToken("a/s")]),
        "phi3": ("fallback", llama2, None, [AddedToken("</b>", rstrip=True, normalized=False)]),
        "llama3": ("bytes", None, _bytes_after(patterns.LLAMA3), []),
        "gpt-oss": ("bytes", None, _bytes_after(patterns.O200K), []),
        "deepseek": ("bytes", change.Sequence([]), _bytes_after(*patterns.DEEPSEEK), ["[SEP]"]),
        "bytelevel": ("bytes", None, split.ByteLevel(), ["word"]),
        "bytelevel-nfkc": ("bytes", change.NFKC(), split.ByteLevel(), []),
        "gemma": ("fallback", marker, gemma, ["\n\n", "▁▁", "<extra_id_0>"]),
        "llama2": ("fallback", llama2, None, []),
        "mistral": ("fallback", None, split.Metaspace(prepend_scheme="first", split=False), []),
        "metaspace": ("bpe", None, split.Metaspace(), []),
        "metaspace-unigram": ("unigram", change.NFKC(), split.Metaspace(), []),
        "whitespace": ("bpe", change.Lowercase(), split.Whitespace(), []),
        "bert": ("wordpiece", change.BertNormalizer(), split.BertPreTokenizer(), []),
        "t5": ("unigram", _look_alikes(), words, []),
        "mt5": ("unigram", stripped, split.Metaspace(), []),
        "flan-t5": ("unigram", squeezed, split.Metaspace(), []),
    }


PIPELINES = [
    *("gpt2", "roberta", "smollm", "qwen", "llama3", "gpt-oss", "deepseek", "bytelevel"),
    *("bytelevel-nfkc", "gemma", "llama2", "mistral", "metaspace", "metaspace-unigram"),
    *("whitespace", "bert", "t5", "mt5", "neox", "phi3"),
]


@cache
def path(name):
    """The file of a pipeline above, or of "bpe.model" or "unigram.model"."""
    kind, _, suffix = name.partition(".")
    file = Path(_folder.name, name if suffix else f"{name}.json")
    file.write_bytes(sentencepiece_model(kind) if suffix else _trained(*_pipelines()[name]))
    return str(file)


def _trained(kind, normalizer, splitter, added):
    options = {"vocab_size": 500, "special_tokens": CONTROLS, "show_progress": False}
    if kind == "unigram":
        model, trainer = models.Unigram(), trainers.UnigramTrainer(unk_token="<unk>", **options)
    elif kind == "wordpiece":
        model, trainer = models.WordPiece(unk_token="<unk>"), trainers.WordPieceTrainer(**options)
    elif kind == "bytes":
        model = models.BPE()
        trainer = trainers.BpeTrainer(initial_alphabet=split.ByteLevel.alphabet(), **options)
    else:
        model = models.BPE(unk_token="<unk>")
        trainer = trainers.BpeTrainer(**options | {"vocab_size": 110})
    tokenizer = Tokenizer(model)
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, splitter
    tokenizer.train_from_iterator(CORPUS, trainer)
    if kind == "fallback":
        file = json.loads(tokenizer.to_str())
        vocabulary = file["model"]["vocab"]
        vocabulary |= {piece: at for at, piece in enumerate(BYTE_PIECES, len(vocabulary))}
        file["model"] |= {"byte_fallback": True, "fuse_unk": True}
        tokenizer = Tokenizer.from_str(json.dumps(file))
    tokenizer.add_tokens(
        [AddedToken(t, normalized=False) if isinstance(t, str) else t for t in added]
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 1), ("</s>", 2)]
    )
    return tokenizer.to_str().encode()


@cache
def sentencepiece_model(kind):
    """BPE that keeps all text, as Llama 2's, or Unigram with the defaults, as T5's."""
    keeping = {"byte_fallback": True, "normalization_rule_name": "identity", "vocab_size": 400}
    keeping |= {"remove_extra_whitespaces": False, "split_by_whitespace": False}
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(CORPUS),
        model_writer=model,
        model_type=kind,
        hard_vocab_limit=False,
        minloglevel=2,
        num_threads=1,
        **(keeping if kind == "bpe" else {"vocab_size": 100, "bos_id": -1}),
    )
    return model.getvalue()
