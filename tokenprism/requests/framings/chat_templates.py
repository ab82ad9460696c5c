"""A repo's or a folder's chat templates, chosen and rendered by transformers."""

from __future__ import annotations

import logging
import re
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tokenprism.errors import MissingFileError, TokenprismError, UnavailableError
from tokenprism.requests.json_fields import RequestError
from tokenprism.requests.text_counts import TextCounter
from tokenprism.text import repair_surrogates

if TYPE_CHECKING:
    from tokenprism.tokenizers.catalog import Entry

_CONFIG = "tokenizer_config.json"
# Of several templates, transformers picks only one of these two by itself.
_FILES = (
    *("chat_template.jinja", "special_tokens_map.json"),
    *("additional_chat_templates/default.jinja", "additional_chat_templates/tool_use.jinja"),
)
_WORTH_CUTTING = 4000
_LINE_START = re.compile("\n(?=.)")
_PROBE = [{"role": "user", "content": "."}]


class ChatTemplate:
    """A repo's templates with a tokenizer, and the counts of the lines that they have written."""

    def __init__(self, renderer: Any, texts: TextCounter) -> None:
        self._renderer, self._name, self._tokenizer = renderer, texts.model.name, texts.tokenizer
        self._last_trial: tuple[Any, Any, int] = (None, None, 0)
        self._lines = TextCounter(
            texts.model, texts.tokenizer, lambda text: self._tokenizer.count_block(text, True, True)
        )

    @classmethod
    def find(cls, texts: TextCounter) -> ChatTemplate | None:
        folder = _folder(texts.model.tokenizer)
        if not folder or not _may_have_template(folder):
            return None
        renderer = _renderer(folder, tuple(p.stat().st_mtime for p in folder.rglob("*.j*")))
        return cls(renderer, texts) if renderer.chat_template else None

    def render(self, messages: list[dict[str, Any]], **options: Any) -> str:
        try:
            rendered = self._renderer.apply_chat_template(messages, tokenize=False, **options)
        except Exception as error:  # a template can raise anything
            raise RequestError(f"The chat template of {self._name} refuses this: {error}") from None
        return repair_surrogates(rendered)

    def tool_tokens(self, tools: list[Any], options: dict[str, Any]) -> int | None:
        """What these tools add to a prompt. None if the template refuses the trial."""
        if self._last_trial[:2] != (tools, options):
            try:
                bare, full = (self.render(_PROBE, **{**options, "tools": t}) for t in (None, tools))
            except RequestError:
                return None
            self._last_trial = (tools, options, max(self.count(full) - self.count(bare), 0))
        return self._last_trial[2]

    def count(self, prompt: str) -> int:
        rule = self._tokenizer.cut_rule(True) if len(prompt) > _WORTH_CUTTING else None
        starts = (line.end() for line in _LINE_START.finditer(prompt)) if rule else ()
        cuts = [*(at for at in starts if rule and rule.match(prompt, at)), len(prompt)]
        later = (prompt[start:end] for start, end in pairwise(cuts))
        first = self._tokenizer.count(prompt[: cuts[0]], special=True)
        return first + sum(map(self._lines.count, later))


def _folder(entry: Entry) -> Path | None:
    if entry.source == "file":
        return Path(entry.location) if Path(entry.location, _CONFIG).is_file() else None
    if entry.source != "Hugging Face":
        return None
    from tokenprism.tokenizers.hub import hub_file

    try:
        folder = hub_file(entry.location, _CONFIG).parent
    except MissingFileError:
        return None
    for name in _FILES:
        try:
            hub_file(entry.location, name)
        except MissingFileError:
            continue
        except UnavailableError:
            break  # with no network, transformers too goes by what the cache holds
    return folder


def _may_have_template(folder: Path) -> bool:
    """This spares a model with none the seconds that transformers takes to start."""
    return any(folder.rglob("*.jinja")) or b"chat_template" in (folder / _CONFIG).read_bytes()


@lru_cache(maxsize=4)
def _renderer(folder: Path, file_times: tuple[float, ...]) -> Any:
    """It only renders: AutoTokenizer rebuilds some pipelines, and would cut differently."""
    logging.getLogger("transformers").addFilter(_is_not_about_pytorch)
    from transformers import AutoTokenizer, PreTrainedTokenizerFast

    loaders: tuple[Any, ...] = (AutoTokenizer, PreTrainedTokenizerFast)
    for loader in loaders:  # the first refuses a repo that asks for its own code
        try:
            return loader.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
        except Exception as error:  # settings can be damaged in any way
            problem = str(error).partition("\n")[0] or type(error).__name__
    raise TokenprismError(f"The model's chat template cannot be read: {problem}")


def _is_not_about_pytorch(record: logging.LogRecord) -> bool:
    return "PyTorch was not found" not in str(record.msg)
