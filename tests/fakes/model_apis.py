"""What each model API refuses, and the events in which it answers. Each event comes with whether it carries text."""

import json
import re
import zlib

BOUNDS = re.compile(r'"(minimum|maximum|maxItems|minLength|maxLength)": \d')


def objection_to(call):
    """What the real service would answer with a 400."""
    body = call.body
    schema = json.dumps([body.get("output_config"), body.get("response_format")])
    if (call.api == "anthropic" or call.model.startswith("anthropic/")) and BOUNDS.search(schema):
        return "the output's bounds are not supported"
    if call.api == "openai" and call.model.startswith("gpt-6") and call.tools:
        return "functions cannot be combined with reasoning here: use /v1/responses"
    return _anthropics_objection(call) if call.api == "anthropic" else None


def _anthropics_objection(call):
    body, last = call.body, call.messages[-1]
    blocks = [block for message in call.messages for block in message["content"] if isinstance(block, dict)]
    asked = {block["id"] for block in blocks if block["type"] == "tool_use"}
    faults = {
        "temperature is not supported": "temperature" in body,
        "a forced tool_choice is not supported": body.get("tool_choice", {}).get("type") in ("any", "tool"),
        "prefill is not supported": last["role"] == "assistant" and blocks[-1]["type"] != "server_tool_use",
        "at most 4 blocks may carry cache_control": json.dumps(body).count('"cache_control": {') > 4,
        "a text block is empty": any(block["type"] == "text" and not block["text"].strip() for block in blocks),
        "a tool_use has no result": asked != {each["tool_use_id"] for each in blocks if each["type"] == "tool_result"},
        "thinking is bound to another request": any(
            block["signature"] != _signature(call) for block in blocks if block["type"] == "thinking"
        ),
    }
    return next((fault for fault, found in faults.items() if found), None)


def _signature(call):
    return str(zlib.crc32(json.dumps([call.body.get("system"), call.body.get("tools"), call.messages[0]]).encode()))


def _anthropic(call, say, pieces):
    usage = {"input_tokens": call.usage["input"], "output_tokens": 1}
    usage["cache_read_input_tokens"] = call.usage.get("cache_read", 0)
    usage["cache_creation_input_tokens"] = call.usage.get("cache_write", 0)
    message = {"id": "m", "type": "message", "role": "assistant", "model": call.model, "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}, False
    text = {"type": "text", "text": ""}
    uses = [
        {"type": "tool_use", "id": f"t{call.number}_{n}", "name": name, "input": given}
        for n, (name, given) in enumerate(say.tools)
    ]
    for index, block in enumerate(
        [{"type": "thinking", "thinking": "", "signature": _signature(call)}, *say.blocks, text, *uses]
    ):
        start = {name: value for name, value in block.items() if name != "citations"}
        yield {"type": "content_block_start", "index": index, "content_block": start}, False
        for citation in block.get("citations", ()):
            delta = {"type": "citations_delta", "citation": citation}
            yield {"type": "content_block_delta", "index": index, "delta": delta}, False
        for piece in pieces if block is text else ():
            yield {"type": "content_block_delta", "index": index, "delta": {"type": "text_delta", "text": piece}}, True
        yield {"type": "content_block_stop", "index": index}, False
    stop = {"stop_reason": say.stop or ("tool_use" if uses else "end_turn")}
    yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": call.usage["output"]} | say.usage}, False
    yield {"type": "message_stop"}, False


def _openai(call, say, pieces):
    def chunk(finish=None, **delta):
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    head = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": call.model}
    for delta in say.deltas:
        yield chunk(**delta), False
    for piece in pieces:
        yield chunk(content=piece), True
    for index, (name, arguments) in enumerate(say.tools):
        written = json.dumps(arguments)
        yield (
            chunk(
                tool_calls=[
                    {
                        "index": index,
                        "id": f"t{call.number}_{index}",
                        "type": "function",
                        "function": {"name": name, "arguments": written[:3]},
                    }
                ]
            ),
            False,
        )
        yield chunk(tool_calls=[{"index": index, "function": {"arguments": written[3:]}}]), False
    reasons = {"max_tokens": "length", "refusal": "content_filter", None: "tool_calls" if say.tools else "stop"}
    yield chunk(reasons.get(say.stop)), False
    usage = {"prompt_tokens": call.usage["input"], "completion_tokens": call.usage["output"]} | say.usage
    usage.setdefault("total_tokens", usage["prompt_tokens"] + usage["completion_tokens"])
    yield head | {"choices": [], "usage": usage}, False


def _responses(call, say, pieces):
    def event(kind, is_text=False, **data):
        return {"type": f"response.{kind}", "sequence_number": 0, **data}, is_text

    response = {"id": "r", "object": "response", "created_at": 1, "model": call.model, "output": []}
    yield event("created", response=response | {"status": "in_progress"})
    action = {"type": "search", "query": "prices", "sources": [{"type": "url", "url": url} for url in say.pages]}
    items = [{"id": "ws", "type": "web_search_call", "status": "completed", "action": action}] if say.pages else []
    items.append({"id": "m", "type": "message", "role": "assistant", "status": "completed", "content": []})
    for number, (name, arguments) in enumerate(say.tools):
        use = {"call_id": f"t{call.number}_{number}", "name": name, "arguments": json.dumps(arguments)}
        items.append({"id": f"f{number}", "type": "function_call", **use})
    for index, item in enumerate(items):
        at = {"item_id": item["id"], "output_index": index, "content_index": 0}
        yield event("output_item.added", output_index=index, item=item)
        if item["type"] == "message":
            yield from (event("output_text.delta", True, delta=piece, logprobs=[], **at) for piece in pieces)
            for url in say.pages[:1]:
                cited = {"type": "url_citation", "url": url, "title": "A page", "start_index": 0, "end_index": 1}
                yield event("output_text.annotation.added", annotation=cited, annotation_index=0, **at)
            yield event("output_text.done", text="".join(pieces), logprobs=[], **at)
        yield event("output_item.done", output_index=index, item=item)
    usage = {"input_tokens": call.usage["input"], "output_tokens": call.usage["output"]} | say.usage
    reason = {"max_tokens": "max_output_tokens", "refusal": "content_filter"}.get(say.stop)
    status = "incomplete" if reason else "completed"
    ending = {"status": status, "output": items, "usage": usage, "incomplete_details": reason and {"reason": reason}}
    yield event(status, response=response | ending)


STREAMS = {"anthropic": _anthropic, "openai": _openai, "responses": _responses}
