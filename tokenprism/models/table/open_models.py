"""Models with open weights, and the other makers' models that Google and Mistral serve.

Llama's windows: llama-models 0.3.0. The others' are from limits.json or their model cards. Most
have no price of their maker's, so OpenRouter's is given. As of January 2027.
"""

from tokenprism.models import framings
from tokenprism.models.model import Limits, Model
from tokenprism.models.prices import ListPrice
from tokenprism.models.table.rows import family, hub, like, row

_LLAMA_4 = family(
    "Meta", "llama4", framing=framings.LLAMA_4, image_rule="llama-4", open_weights=True
)
_LLAMA_3_1 = family(
    "Meta", "llama3", framing=framings.LLAMA_3, limits=Limits.shared(131_072), open_weights=True
)
_LLAMA_3 = like(_LLAMA_3_1, limits=Limits.shared(8192))
_QWEN_3 = family("Qwen", "qwen3", framing=framings.TEMPLATE, open_weights=True)
_DEEPSEEK = family("DeepSeek", "deepseek-v3", framing=framings.TEMPLATE, open_weights=True)
_LATER_DEEPSEEK = like(
    _DEEPSEEK, estimate="Its own vocabulary is not in the catalog; counted with deepseek-v3."
)
_DISTILLED = like(
    _QWEN_3, maker="DeepSeek", estimate="It is distilled into a Qwen; counted with qwen3."
)


def _no_tokenizer(maker: str, takes_images: bool | None) -> Model:
    reason = "No tokenizer of this model is known; counted with o200k_base, which may be far out."
    return family(maker, "o200k_base", estimate=reason, takes_images=takes_images)


_GROK, _MUSE, _GLM = (
    _no_tokenizer("xAI", True),
    _no_tokenizer("Meta", None),
    _no_tokenizer("Z.ai", None),
)


def _routed(listed: str) -> ListPrice:
    return ListPrice("openrouter", listed)


def _own_repo(maker: str, repo: str) -> Model:
    return family(maker, hub(repo), framing=framings.TEMPLATE, open_weights=True)


def _qwen_vl(repo: str, rule: str, listed: str | None, family_name: str) -> list[Model]:
    """The listed size, and a row without a price for the family's other sizes."""
    relative = like(_own_repo("Qwen", repo), image_rule=rule)
    sized = repo.partition("/")[2].removesuffix("-Instruct")
    return [
        row(repo, relative, sized, priced_as=listed and _routed(listed)),
        row(family_name.lower(), relative, family_name.replace("-", ""), title=family_name),
    ]


def _small(name: str, maker: str, title: str, window: int, *aliases: str) -> Model:
    relative = family(maker, name, kind="encoder", limits=Limits(window, window))
    return row(name, relative, *aliases, title=title, priced_as=None)


# fmt: off
ROWS = [
    row("llama-4-maverick", _LLAMA_4, "llama4:128x17b", limits=Limits.shared(1_048_576),
        priced_as=_routed("meta-llama/llama-4-maverick"), current=True),
    row("llama-4-scout", _LLAMA_4, "llama4:16x17b", limits=Limits.shared(10_485_760),
        priced_as=_routed("meta-llama/llama-4-scout"), current=True),
    row("llama4", _LLAMA_4, title="Llama 4", limits=Limits.shared(1_048_576)),
    row("llama-3.3-70b", _LLAMA_3_1, "llama-3.3",
        priced_as=_routed("meta-llama/llama-3.3-70b-instruct")),
    row("llama-3.2-vision", _LLAMA_3_1, "llama-3.2-11b", "llama-3.2-90b", takes_images=True),
    row("llama-3.2-3b", _LLAMA_3_1, priced_as=_routed("meta-llama/llama-3.2-3b-instruct")),
    row("llama-3.2", _LLAMA_3_1),
    row("llama-3.1-405b", _LLAMA_3_1, priced_as=_routed("meta-llama/llama-3.1-405b-instruct")),
    row("llama-3.1-70b", _LLAMA_3_1, priced_as=_routed("meta-llama/llama-3.1-70b-instruct")),
    row("llama-3.1-8b", _LLAMA_3_1, priced_as=_routed("meta-llama/llama-3.1-8b-instruct")),
    row("llama-3.1", _LLAMA_3_1),
    row("llama3", _LLAMA_3, "llama3-8b-8192", "llama3-70b-8192", title="Llama 3"),

    *_qwen_vl("Qwen/Qwen3.5-27B", "qwen3-vl", "qwen/qwen3.5-27b", "Qwen3.5"),
    *_qwen_vl("Qwen/Qwen3-VL-8B-Instruct", "qwen3-vl", "qwen/qwen3-vl-8b-instruct", "Qwen3-VL"),
    *_qwen_vl("Qwen/Qwen2.5-VL-7B-Instruct", "qwen2-vl", "qwen/qwen-2.5-vl-7b-instruct",
              "Qwen2.5-VL"),
    *_qwen_vl("Qwen/Qwen2-VL-7B-Instruct", "qwen2-vl", None, "Qwen2-VL"),
    row("qwen3", _QWEN_3, "qwen", limits=Limits.shared(32_768), current=True),
    row("qwen3-2507", _QWEN_3, limits=Limits.shared(262_144)),
    row("qwen3-coder", _own_repo("Qwen", "Qwen/Qwen3-Coder-30B-A3B-Instruct"),
        limits=Limits.shared(262_144)),
    row("qwen2.5", _own_repo("Qwen", "Qwen/Qwen2.5-7B-Instruct"), limits=Limits.shared(32_768)),
    row("qwen2.5-coder", _own_repo("Qwen", "Qwen/Qwen2.5-Coder-7B-Instruct"),
        limits=Limits.shared(32_768)),

    row("deepseek-v4.1-flash", _LATER_DEEPSEEK, "deepseek-v4.1-flash-1017", takes_images=True,
        title="DeepSeek-V4.1 Flash", priced_as=ListPrice("mistral", "deepseek-v4-1-flash-1017")),
    row("deepseek-v4-pro", _LATER_DEEPSEEK, "deepseek-v4-pro-0813", title="DeepSeek-V4 Pro",
        priced_as=ListPrice("deepseek", "deepseek-v4-pro")),
    row("deepseek-v4-flash", _LATER_DEEPSEEK, "deepseek-v4-flash-0731", title="DeepSeek-V4 Flash",
        takes_images=True, priced_as=ListPrice("deepseek", "deepseek-v4-flash")),
    row("deepseek-chat", _LATER_DEEPSEEK, title="DeepSeek Chat", open_weights=False,
        priced_as=ListPrice("deepseek", "deepseek-chat")),
    row("deepseek-reasoner", _LATER_DEEPSEEK, title="DeepSeek Reasoner", open_weights=False,
        priced_as=ListPrice("deepseek", "deepseek-reasoner")),
    row("deepseek-v3.2", _LATER_DEEPSEEK, title="DeepSeek-V3.2"),
    row("deepseek-v3.1", _LATER_DEEPSEEK, "deepseek-chat-v3.1", "deepseek-v3.1-terminus",
        title="DeepSeek-V3.1"),
    row("deepseek-v3", _DEEPSEEK, "deepseek", "deepseek-v3-0324", "deepseek-chat-v3-0324",
        title="DeepSeek-V3", limits=Limits.shared(131_072), current=True,
        priced_as=_routed("deepseek/deepseek-chat-v3-0324")),
    row("deepseek-r1", _DEEPSEEK, "deepseek-r1-0528", "deepseek-r1:671b", title="DeepSeek-R1",
        limits=Limits.shared(131_072), open_weights=False,
        priced_as=_routed("deepseek/deepseek-r1")),
    row("deepseek-r1-distill-qwen", _DISTILLED,
        *(f"deepseek-r1:{size}b" for size in (1.5, 7, 8, 14, 32)),
        title="DeepSeek-R1 (distilled into Qwen)"),
    row("deepseek-r1-distill-llama", _LLAMA_3_1, "deepseek-r1:70b", maker="DeepSeek", framing=None,
        title="DeepSeek-R1 (distilled into Llama)"),

    row("grok-4.7", _GROK, priced_as=ListPrice("x-ai", "grok-4.7")),
    row("grok-4.6", _GROK, priced_as=ListPrice("x-ai", "grok-4.6")),
    row("grok-4.3", _GROK, priced_as=ListPrice("x-ai", "grok-4.3")),
    row("grok-4.20", _GROK, "grok-4.20-reasoning", "grok-4.20-non-reasoning",
        priced_as=ListPrice("x-ai", "grok-4.20")),
    row("grok-4", _GROK, "grok-4-0709", priced_as=ListPrice("x-ai", "grok-4-0709")),
    row("muse-spark-1.3", _MUSE, priced_as=ListPrice("google", "muse-spark-1.3")),
    row("muse-ember-1.1", _MUSE, priced_as=ListPrice("google", "muse-ember-1.1")),
    row("muse-ember-1.0", _MUSE, priced_as=ListPrice("google", "muse-ember-1.0")),
    row("muse-wonder-1.0", _MUSE, priced_as=ListPrice("google", "muse-wonder-1.0")),
    row("glm-5.4", _GLM, "zai-glm-5-4", open_weights=True,
        priced_as=ListPrice("mistral", "zai-glm-5-4")),
    row("glm-5.3", _GLM, "zai-glm-5-3", open_weights=True,
        priced_as=ListPrice("mistral", "zai-glm-5-3")),
    row("glm-5.3-flash", _GLM, "zai-glm-5-3-flash", open_weights=True,
        priced_as=ListPrice("mistral", "zai-glm-5-3-flash")),
    row("glm-5.2", _GLM, "zai-glm-5-2", open_weights=True,
        priced_as=ListPrice("google", "glm-5.2-maas")),

    row("gpt-oss", family("OpenAI", "gpt-oss", framing=framings.HARMONY), title="gpt-oss",
        limits=Limits.shared(131_072), priced_as=None),
    row("smollm2", family("Hugging Face", "smollm2", framing=framings.TEMPLATE, open_weights=True),
        title="SmolLM2", limits=Limits.shared(8192)),
    row("gpt2", family("OpenAI", "gpt2", kind="completion"), "gpt-2", title="GPT-2",
        limits=Limits.shared(1024), priced_as=None),
    _small("bert", "Google", "BERT", 512, "bert-base-uncased"),
    _small("bert-multilingual", "Google", "mBERT", 512, "mbert", "bert-base-multilingual-cased"),
    _small("roberta", "Meta", "RoBERTa", 512, "roberta-base"),
    _small("xlm-roberta", "Meta", "XLM-R", 512, "xlm-r", "xlm-roberta-base"),
    _small("minilm", "Sentence Transformers", "all-MiniLM-L6-v2", 256, "all-minilm-l6-v2",
           "all-minilm"),
    row("t5", family("Google", "t5", kind="completion"), "t5-small", priced_as=None),
]
