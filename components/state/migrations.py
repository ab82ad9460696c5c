"""What links of earlier versions hold, in today's names.

Renaming a key or an option takes a new version in links.py, and a step here.
"""

import json
import re
from typing import Any

Values = dict[str, Any]

# Version 1 held these options by their labels. Each one's name is that label in snake case.
_HELD_BY_LABEL = {
    "compare_show",
    "compare_line_ends",
    "compare_forms",
    "languages_tab",
    "languages_scripts",
    "images_source",
    "images_tab",
    "images_sampling",
    "prompt_cut_how",
    "learn_tab",
    "learn_order",
    "learn_script",
}
_PROMPT_TABS = {"Cost": "cost", "Usage": "cost", "Trim and split": "trim"}
_PROMPT_KEYS_GONE = re.compile(
    r"text|prompt_(form|request|request_model|messages|(role|content)_\d+|other_\w+"
    r"|part|rewriting|picked_text)"
)
_TOKENIZER_KEYS = re.compile(r"learn_tokenizer|languages_\w+_(across|up|costly)")
_MOST_MESSAGES = 100


def from_version_1(old: Values) -> Values:
    """
    >>> from_version_1({"learn_tab": "Train your own", "compare_show": ["IDs"]})
    {'learn_tab': 'train_your_own', 'compare_show': ['ids']}
    """
    new = {key: _from_label(key, value) for key, value in old.items()}
    return _prompt_from_version_1(new) if "prompt_form" in old else new


def _from_label(key: str, value: Any) -> Any:
    if isinstance(value, list) and key in _HELD_BY_LABEL:
        return [_from_label(key, item) for item in value if isinstance(item, str)]
    if not isinstance(value, str):
        return value
    if key in _HELD_BY_LABEL:
        return "_".join(re.findall(r"[a-z\d]+", value.lower().replace("'", "")))
    if key.endswith("_guess") and (least := re.match(r"\d[\d,]{0,20}", value)):
        return int(least[0].replace(",", ""))  # "1,000 to 9,999"
    return value.partition(" (estimate with ")[0] if _TOKENIZER_KEYS.fullmatch(key) else value


def _prompt_from_version_1(old: Values) -> Values:
    """The page had a text, a list of messages and a request. It now has one source."""
    new = {key: value for key, value in old.items() if not _PROMPT_KEYS_GONE.fullmatch(key)}
    new["prompt_tab"] = _PROMPT_TABS.get(str(old.get("prompt_tab")), "savings")
    if old.get("prompt_tab") == "Usage":
        new["prompt_usage_open"] = True
    if old["prompt_form"] == "Text":
        source = old.get("text")
    elif old["prompt_form"] == "Messages":
        source = _messages(old)
    else:
        source = old.get("prompt_request")
        new.pop("prompt_model", None)
        if (model := old.get("prompt_request_model")) not in (None, "As in the request"):
            new["prompt_model"] = model
    if source is not None:
        new |= {"prompt_source": source, "prompt_is_json": old["prompt_form"] != "Text"}
    if other := old.get("prompt_other_request") or old.get("prompt_other_text"):
        new["prompt_other"] = other
    return new


def _messages(old: Values) -> str | None:
    if not isinstance(count := old.get("prompt_messages"), int):
        return None
    messages = [
        {
            "role": old.get(f"prompt_role_{at}", "user"),
            "content": old.get(f"prompt_content_{at}", ""),
        }
        for at in range(min(count, _MOST_MESSAGES))
    ]
    return json.dumps(messages, indent=2, ensure_ascii=False)
