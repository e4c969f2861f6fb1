"""Anthropic's Messages API."""

import base64
from collections.abc import Iterator
from typing import Any

import anthropic
import httpx2
from anthropic.types import Message

from bot.models import failures
from bot.models.calls import Call, Exchange, Meter, Provider, Reply, Source, ToolCall, ToolResult
from bot.models.prices import Usage

Json = dict[str, Any]

_STOPS: Json = {
    "tool_use": "tools",
    "pause_turn": "paused",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
}


class Client:
    def __init__(self, provider: Provider) -> None:
        # Retries belong to the turn, which counts their cost and keeps them inside the seat's time.
        sdk = anthropic.AsyncAnthropic(api_key=provider.key, base_url=provider.base_url, max_retries=0)
        self._messages, self.close = sdk.messages, sdk.close

    async def stream(self, call: Call, meter: Meter) -> Reply:
        message = None
        try:
            async with self._messages.stream(**_request(call)) as stream:
                async for event in stream:
                    message = stream.current_message_snapshot
                    meter.begin()
                    meter.usage, meter.final = _usage(message), message.stop_reason is not None
                    if event.type == "text":
                        meter.write(event.text)
        except anthropic.APIStatusError as error:
            if error.status_code == 200:  # an error event inside the stream
                raise failures.broken(call.model) from error
            raise failures.rejected(call.model, error.status_code, error.body, error.response.headers) from error
        except (anthropic.APIError, httpx2.HTTPError, ValueError, RuntimeError) as error:
            if not meter.final:
                raise (failures.broken if meter.begun else failures.unreachable)(call.model) from error
        if message is None or not meter.final:  # a stream that ends early raises nothing
            raise failures.broken(call.model)
        return _reply(message)


def _request(call: Call) -> Json:
    shared: list[Json] = []
    for image in call.images:
        source = {"type": "base64", "media_type": image.media_type, "data": base64.b64encode(image.data).decode()}
        shared.append({"type": "image", "source": source})
    if call.evidence:
        shared.append(_text(call.evidence) | ({"cache_control": {"type": "ephemeral"}} if call.cache else {}))
    messages = [{"role": "user", "content": [*shared, _text(call.task)]}]
    messages += [message for exchange in call.history for message in _replay(exchange)]
    request: Json = {"model": call.model.id, "max_tokens": call.max_tokens, "system": call.rules, "messages": messages}

    tools: list[Json] = [{"name": t.name, "description": t.description, "input_schema": t.schema} for t in call.tools]
    if call.searches:
        tools.append({"type": "web_search_20250305", "name": "web_search", "max_uses": call.searches})
    if tools:  # even on the last call, since replayed thinking is bound to them
        request |= {"tools": tools} | ({"tool_choice": {"type": "none"}} if call.last else {})
    if call.shape:
        request["output_config"] = {"format": {"type": "json_schema", "schema": anthropic.transform_schema(call.shape)}}
    return request


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _replay(exchange: Exchange) -> Iterator[Json]:
    blocks = exchange.reply.native
    yield {"role": "assistant", "content": blocks}
    if exchange.reply.stop == "paused" and blocks and blocks[-1]["type"] == "server_tool_use":
        return  # the search is still to run, and nothing may come between
    results = [
        {"type": "tool_result", "tool_use_id": result.call.id, "content": result.text, "is_error": result.failed}
        for result in exchange.results
    ]
    yield {"role": "user", "content": results + ([_text(exchange.remark)] if exchange.remark else [])}


def _usage(message: Message) -> Usage:
    usage = message.usage
    return Usage(
        input=usage.input_tokens or 0,
        output=usage.output_tokens or 0,
        cache_read=usage.cache_read_input_tokens or 0,
        cache_write=usage.cache_creation_input_tokens or 0,
        searches=usage.server_tool_use.web_search_requests if usage.server_tool_use else 0,
    )


def _reply(message: Message) -> Reply:
    blocks: list[Json] = [block.to_dict(mode="json", exclude_none=True, warnings=False) for block in message.content]
    text, calls, searches = "", {}, []
    found: list[Source] = []
    cited: list[Source] = []
    for block in blocks:
        block.pop("parsed_output", None)
        match block["type"]:
            case "text":
                text += block["text"]
                cited += [_source(citation) for citation in block.get("citations", ()) if "url" in citation]
            case "tool_use" | "server_tool_use":
                calls[block["id"]] = ToolCall(block["id"], block["name"], block["input"])
            case "web_search_tool_result":
                search = calls.get(block["tool_use_id"]) or ToolCall(block["tool_use_id"], "web_search", {})
                if isinstance(content := block["content"], list):
                    found += map(_source, content)
                    searches.append(ToolResult(search, "\n".join(page["url"] for page in content)))
                else:
                    searches.append(ToolResult(search, content.get("error_code", "failed"), failed=True))
                text = text.rstrip() + "\n\n" if text else ""  # what came before the search is a paragraph apart
    return Reply(
        text=text,
        stop=_STOPS.get(message.stop_reason or "", "done"),
        tool_calls=[calls[block["id"]] for block in blocks if block["type"] == "tool_use"],
        searches=searches,
        found=found,
        cited=cited,
        native=[block for block in blocks if block["type"] != "text" or block["text"].strip()],
    )


def _source(page: Json) -> Source:
    return Source(url=page["url"], title=page.get("title", ""))
