"""An exact count for an open model is what transformers' apply_chat_template gives."""

import json

import pytest

from tests.conftest import need
from tests.requests.samples import TIDE_TOOL, chat, parts
from tokenprism import TokenprismError, request_tokens
from tokenprism.models import find_model
from tokenprism.requests import RequestCounter, read_request

TURNS = (
    "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('No system') }}"
    "{% endif %}<s>{{ m.role }}\n{{ m.content }}</s>{% endfor %}"
    "{% if add_generation_prompt %}<s>assistant\n{% endif %}"
)
TOOLS = "{% for tool in tools or [] %}{{ tool | tojson }}{% endfor %}"
ODD_TOOLS = [
    {"type": "function", "function": {"strict": True, **TIDE_TOOL["function"]}},
    {"type": "function", "function": {"name": "ping"}},
]
ANSWERED = [{"role": "user", "content": "When?"}, {"role": "assistant", "content": "At"}]


def folder_with(tmp_path, config, files=None):
    from tokenizers import Tokenizer, models, pre_tokenizers

    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    backend = Tokenizer(models.BPE({letter: n for n, letter in enumerate(alphabet)}, []))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.add_special_tokens(["<s>", "</s>"])
    backend.save(str(tmp_path / "tokenizer.json"))
    config = {"tokenizer_class": "PreTrainedTokenizerFast", **config}
    for name, text in {"tokenizer_config.json": json.dumps(config), **(files or {})}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return find_model(str(tmp_path), files=True)


def check(body, model, source, training=False):
    from transformers import AutoTokenizer

    options = {key: value for key, value in body.items() if key not in ("model", "messages")}
    options = {"add_generation_prompt": not training, **options}
    options |= options.pop("chat_template_kwargs", {})
    reference = AutoTokenizer.from_pretrained(source, local_files_only=True)
    expected = reference.apply_chat_template(body["messages"], **options)["input_ids"]
    counter, request = RequestCounter(model), read_request(body, model)
    count = counter.count(request, training=training)
    assert counter.transcript(request, training).tokens.ids == expected
    assert (count.tokens, count.exact) == (len(expected), True)
    assert min(part.tokens for part in count.parts) >= 0
    return count


@pytest.mark.parametrize(
    ("config", "files"),
    [
        ({"chat_template": TOOLS + TURNS}, {}),
        ({"chat_template": "old"}, {"chat_template.jinja": TOOLS + TURNS}),
        (
            {},
            {
                "chat_template.jinja": TURNS,
                "additional_chat_templates/tool_use.jinja": TOOLS + TURNS,
            },
        ),
        (
            {"chat_template": "{{ bos_token }}" + TOOLS + TURNS},
            {"special_tokens_map.json": '{"bos_token": "<s>"}'},
        ),
    ],
    ids=["config", "newer-file", "additional", "special-tokens"],
)
def test_transformers_chooses_the_template(tmp_path, config, files):
    model = folder_with(tmp_path, config, files)
    count = check(chat("# Tide\nIs it high?", tools=ODD_TOOLS), model, tmp_path)
    assert all(part.tokens for part in parts(count, "tool"))


def test_how_the_prompt_ends(tmp_path):
    model = folder_with(tmp_path, {"chat_template": TURNS})
    body = {"messages": ANSWERED}
    unprompted = body | {"add_generation_prompt": False}
    counts = [
        check(unprompted | {"continue_final_message": True}, model, tmp_path),
        check(unprompted, model, tmp_path),
        check(body, model, tmp_path, training=True),
        check(body, model, tmp_path),
    ]
    assert [count.tokens - counts[0].tokens for count in counts] == [0, 1, 1, 12]


def test_a_template_that_refuses_or_ignores_says_so(tmp_path):
    model = folder_with(tmp_path, {"chat_template": TURNS})
    with pytest.raises(TokenprismError, match="No system"):
        request_tokens([{"role": "system", "content": "Hi"}], model)
    assert "ignores tools" in check(chat("Hi", tools=[TIDE_TOOL]), model, tmp_path).notes[0]


def test_a_list_of_parts_reaches_the_template_as_text_unless_it_reads_lists(tmp_path):
    model = folder_with(tmp_path, {"chat_template": TURNS})
    listed = request_tokens(chat([{"type": "text", "text": "Hi"}]), model)
    assert listed.rendered == "<s>user\nHi</s><s>assistant\n"


def test_qwen3_with_tools_thinking_and_a_long_history():
    need("qwen3")
    call = {"type": "function", "function": {"name": "tide_height", "arguments": {"port": "Hull"}}}
    turns = [
        {"role": "system", "content": "Be brief.\n\n# Tone\n  Dry.\n"},
        *ANSWERED * 200,
        {"role": "user", "content": "And the tide?"},
        {"role": "assistant", "content": "", "reasoning_content": "Ask.", "tool_calls": [call]},
        {"role": "tool", "content": "4.2 m"},
    ]
    body = {"messages": turns, "tools": ODD_TOOLS}
    body["chat_template_kwargs"] = {"enable_thinking": False}
    model = find_model("qwen3")
    count = check(body, model, model.tokenizer.location)
    edited = RequestCounter(model).recount(count, ("messages", 1, "content"), "Where to, then?")
    turns[1] = {"role": "user", "content": "Where to, then?"}
    assert edited.parts == check(body, model, model.tokenizer.location).parts


def test_an_embeddings_body_for_a_hub_model():
    need("bert")
    count = request_tokens({"model": "google-bert/bert-base-uncased", "input": ["high tide"] * 2})
    assert (count.tokens, count.longest_prompt) == (8, 4)  # [CLS] high tide [SEP], twice
