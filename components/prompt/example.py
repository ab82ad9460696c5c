"""The request that the page opens on: an ordinary one, with the ordinary kinds of waste."""

import base64
import io
import json

from PIL import Image

MODEL = "gpt-5.6-sol"

_CHECK = (
    "Always ask for the booking reference and the lead passenger's surname before you change, "
    "cancel or refund anything."
)
_PORTS = [
    {"code": "HIR", "name": "Hirtshals", "check_in_minutes": 90, "step_free": True},
    {"code": "TOR", "name": "Tórshavn", "check_in_minutes": 60, "step_free": True},
    {"code": "SEY", "name": "Seyðisfjörður", "check_in_minutes": 120, "step_free": False},
]
_INSTRUCTIONS = f"""\
# Role
You answer passengers of a ferry line.  Be brief, and reply in their language.

{_CHECK}

# Fares
| Ticket      | Changes            | Refund                 |
|-------------|--------------------|------------------------|
| Saver       | €30 each           | None                   |
| Standard    | Free until 48 h    | Half, until 48 h       |
| Flexible    | Free               | Full, until departure  |

# Ports
{json.dumps(_PORTS, indent=4)}

# Cancelled sailings
When weather cancels a sailing, offer the next one with a free cabin, or a full refund \
whatever the ticket. Never promise that a ship will sail: the captain decides on the day.

{_CHECK}
"""
_QUESTION = "Here is my ticket. Can I move it to Friday?"
_FIND_SAILINGS = {
    "name": "find_sailings",
    "description": "List the sailings between two ports that still have room.",
    "parameters": {
        "type": "object",
        "properties": {
            "origin": {"type": "string", "enum": [port["code"] for port in _PORTS]},
            "destination": {"type": "string", "enum": [port["code"] for port in _PORTS]},
            "date": {"type": "string", "description": "The day of departure, as YYYY-MM-DD"},
        },
        "required": ["origin", "destination", "date"],
    },
}


def _blank_ticket() -> str:
    Image.new("1", (480, 320), 1).save(file := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


_PARTS = [
    {"type": "text", "text": _QUESTION},
    {"type": "image_url", "image_url": {"url": _blank_ticket()}},
]
REQUEST = json.dumps(
    {
        "model": MODEL,
        "max_completion_tokens": 800,
        "messages": [
            {"role": "system", "content": _INSTRUCTIONS},
            {"role": "user", "content": _PARTS},
        ],
        "tools": [{"type": "function", "function": _FIND_SAILINGS}],
    },
    indent=2,
    ensure_ascii=False,
)
MESSAGES = [
    {"role": "system", "content": _INSTRUCTIONS},
    {"role": "user", "content": "Can I move my Standard ticket to Friday?"},
]
USAGE = json.dumps(
    {
        "model": MODEL,
        "usage": {
            "prompt_tokens": 5200,
            "prompt_tokens_details": {"cached_tokens": 4096},
            "completion_tokens": 730,
            "completion_tokens_details": {"reasoning_tokens": 512},
            "total_tokens": 5930,
        },
    },
    indent=2,
)
