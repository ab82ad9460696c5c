"""One small conversation with tools, as each API writes it."""

import json

SCHEMA = {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}
SYSTEM = "# Role\nYou answer passengers.\n\n<fares>\nSaver: €30\n</fares>"
TOOLS = [("tide", "Height of the tide."), ("fare", "Price of a ticket."), ("wind", "")]
RESULT = '[{"hour": 9, "metres": 1.5}, {"hour": 10, "metres": 2.25}]'


def _functions(schema_key):
    return [
        {"name": name, **({"description": about} if about else {}), schema_key: SCHEMA}
        for name, about in TOOLS
    ]


def chat(model):
    call = {"name": "tide", "arguments": '{"port": "Oban"}'}
    return {
        "model": model,
        "messages": [
            {"role": "system", "content": SYSTEM},
            {"role": "user", "content": "How high is the tide?"},
            {
                "role": "assistant",
                "tool_calls": [{"id": "call00001", "type": "function", "function": call}],
            },
            {"role": "tool", "tool_call_id": "call00001", "content": RESULT},
            {"role": "assistant", "content": "It is rising."},
            {"role": "user", "content": [{"type": "text", "text": "Thanks."}]},
        ],
        "tools": [{"type": "function", "function": each} for each in _functions("parameters")],
    }


def responses(model):
    return {
        "model": model,
        "instructions": SYSTEM,
        "input": [
            {"role": "user", "content": "How high is the tide?"},
            {"type": "function_call", "call_id": "c1", "name": "tide", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "c1", "output": RESULT},
        ],
        "tools": [{"type": "function", **each} for each in _functions("parameters")],
    }


def anthropic(model):
    call = {"type": "tool_use", "id": "t1", "name": "tide", "input": {"port": "Oban"}}
    result = {"type": "tool_result", "tool_use_id": "t1", "content": RESULT}
    return {
        "model": model,
        "max_tokens": 100,
        "system": [{"type": "text", "text": SYSTEM}],
        "messages": [
            {"role": "user", "content": "How high is the tide?"},
            {"role": "assistant", "content": [{"type": "text", "text": "One moment."}, call]},
            {"role": "user", "content": [result]},
        ],
        "tools": _functions("input_schema"),
    }


def gemini(_):
    result = {"name": "tide", "response": {"metres": 1.5}}
    return {
        "systemInstruction": {"parts": [{"text": SYSTEM}]},
        "contents": [
            {"role": "user", "parts": [{"text": "How high is the tide?"}]},
            {"role": "model", "parts": [{"functionCall": {"name": "tide", "args": {}}}]},
            {"role": "user", "parts": [{"functionResponse": result}]},
        ],
        "tools": [{"functionDeclarations": _functions("parameters")}],
    }


def messages(model):
    return chat(model)["messages"]


def mcp_reply(_):
    return {"jsonrpc": "2.0", "id": 1, "result": {"tools": _functions("inputSchema")}}


def batch_line(model):
    return {"custom_id": "a", "method": "POST", "url": "/v1/chat/completions", "body": chat(model)}


SHAPES = [chat, responses, anthropic, gemini, messages, mcp_reply, batch_line]


def source_of(shape, model, indent=2):
    return json.dumps(shape(model), indent=indent, ensure_ascii=False)
