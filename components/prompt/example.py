"""The request that the page opens on: an ordinary one, with the ordinary kinds of waste."""

import base64
import io
import json
from functools import lru_cache
from typing import Any

MODEL = "gpt-5.6-sol"
BUILT_IN_MODEL = "llama-4-maverick"

_CHECK = "Always ask for the booking reference before you change, cancel or refund anything."
_PORTS = [
    {"code": "HIR", "name": "Hirtshals", "check_in_minutes": 90, "step_free": True},
    {"code": "TOR", "name": "Tórshavn", "check_in_minutes": 60, "step_free": True},
    {"code": "SEY", "name": "Seyðisfjörður", "check_in_minutes": 120, "step_free": False},
    {"code": "LER", "name": "Lerwick", "check_in_minutes": 45, "step_free": True},
]
_INSTRUCTIONS = f"""\
# Role
You answer passengers of a ferry line. Be brief, and reply in their language.

{_CHECK}

# Fares
| Ticket      | Changes            | Refund                 |
|-------------|--------------------|------------------------|
| Saver       | €30 each           | None                   |
| Standard    | Free until 48 h    | Half, until 48 h       |
| Flexible    | Free               | Full, until departure  |

<ports>
{json.dumps(_PORTS, indent=2, ensure_ascii=False)}
</ports>

# Cancelled sailings
When weather cancels a sailing, offer the next one with a free cabin, or a full refund \
whatever the ticket. Never promise that a ship will sail: the captain decides on the day.

{_CHECK}"""
_SAILINGS = [
    {
        "sailing": f"HT{410 + day}",
        "departs": f"2027-05-{day}T15:00",
        "seats": seats,
        "cabins": cabins,
    }
    for day, seats, cabins in [(14, 212, 9), (15, 88, 0), (16, 301, 24), (18, 140, 3), (19, 6, 0)]
]
_PORT = {"type": "string", "enum": [port["code"] for port in _PORTS]}
_REFERENCE = {"type": "string", "description": "The six letters at the top of the ticket"}


def _tool(name: str, description: str, **properties: Any) -> dict[str, Any]:
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def _blank_ticket() -> str:
    from PIL import Image

    Image.new("1", (480, 320), 1).save(file := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


@lru_cache(maxsize=16)
def request(model: str) -> str:
    search = '{"origin": "HIR", "destination": "TOR", "date": "2027-05-14"}'
    call = {"name": "find_sailings", "arguments": search}
    ticket = [
        {"type": "text", "text": "Friday, then. Here is my ticket."},
        {"type": "image_url", "image_url": {"url": _blank_ticket()}},
    ]
    messages = [
        {"role": "system", "content": _INSTRUCTIONS},
        {"role": "user", "content": "Is there room to Tórshavn from 14 May?"},
        {
            "role": "assistant",
            "tool_calls": [{"id": "sailings1", "type": "function", "function": call}],
        },
        {"role": "tool", "tool_call_id": "sailings1", "content": json.dumps(_SAILINGS)},
        {"role": "assistant", "content": "Yes. Friday and Sunday still have cabins."},
        {"role": "user", "content": ticket},
    ]
    tools = [
        _tool(
            "find_sailings",
            "List the sailings between two ports that still have room.",
            origin=_PORT,
            destination=_PORT,
            date={"type": "string", "description": "The first day to look at, as YYYY-MM-DD"},
        ),
        _tool(
            "change_booking",
            "Move a booking to another sailing, and charge the fee that its fare sets.",
            reference=_REFERENCE,
            sailing={"type": "string"},
        ),
        _tool("refund", "Cancel a booking and refund what its fare allows.", reference=_REFERENCE),
    ]
    body = {"model": model, "max_completion_tokens": 800, "messages": messages, "tools": tools}
    return json.dumps(body, indent=2, ensure_ascii=False) + "\n"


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
