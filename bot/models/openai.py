"""Chat Completions, as OpenAI and every compatible server speak it."""

import base64
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import httpx2
import openai

from bot.models import failures
from bot.models.calls import Call, Exchange, Meter, Provider, Reply, ToolCall
from bot.models.prices import Usage

Json = dict[str, Any]

_STOPS: Json = {"length": "length", "content_filter": "refusal"}
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>\s*|\Z)", re.DOTALL)  # some servers leave it in the text


class Client:
    def __init__(self, provider: Provider) -> None:
        # Without a key of its own the SDK would send OPENAI_API_KEY, to whichever server this is.
        self.sdk = openai.AsyncOpenAI(api_key=provider.key or "none", base_url=provider.base_url, max_retries=0)
        self._completions, self.close = self.sdk.chat.completions, self.sdk.close

    async def stream(self, call: Call, meter: Meter) -> Reply:
        message = _Message()
        try:
            async with await self._completions.create(stream=True, **_request(call)) as stream:
                async for chunk in stream:
                    meter.begin()
                    message.add(chunk.to_dict(warnings=False), meter)
        except openai.APIStatusError as error:
            raise failures.rejected(call.model, error.status_code, error.body, error.response.headers) from error
        except openai.APIConnectionError as error:
            raise (failures.broken if meter.begun else failures.unreachable)(call.model) from error
        except (openai.APIError, httpx2.HTTPError, ValueError) as error:
            if not meter.final:
                raise failures.broken(call.model) from error
        if message.finish in (None, "error"):
            raise failures.broken(call.model)
        return message.reply()


@dataclass
class _Message:
    """A reply as its chunks arrive."""

    content: str = ""
    refusal: str = ""
    reasoning: Json = field(default_factory=dict)
    calls: dict[int, Json] = field(default_factory=dict)
    finish: str | None = None

    def add(self, chunk: Json, meter: Meter) -> None:
        for choice in chunk.get("choices") or ():
            self.finish = choice.get("finish_reason") or self.finish
            self._add_delta(choice.get("delta") or {})
            if not "<think>".startswith(self.content.strip()) and (new := self.text[len(meter.text) :]):
                meter.write(new)
            chunk["usage"] = chunk.get("usage") or choice.get("usage")  # where Moonshot puts it
        if usage := chunk.get("usage"):
            meter.usage, meter.final = _usage(usage), self.finish is not None
            meter.billed = None if usage.get("cost") is None else Decimal(str(usage["cost"]))

    def _add_delta(self, delta: Json) -> None:
        self.content += delta.get("content") or ""
        self.refusal += delta.get("refusal") or ""
        for name in ("reasoning_content", "reasoning_details"):  # a tool loop must send these back
            if piece := delta.get(name):
                self.reasoning[name] = self.reasoning[name] + piece if name in self.reasoning else piece
        for piece in delta.get("tool_calls") or ():
            call = self.calls.setdefault(piece.get("index") or 0, {"id": "", "name": "", "arguments": ""})
            function = piece.get("function") or {}
            call["id"] = piece.get("id") or call["id"] or f"call_{len(self.calls)}"
            call["name"] = function.get("name") or call["name"]
            call["arguments"] += function.get("arguments") or ""

    @property
    def text(self) -> str:
        return _THINKING.sub("", self.content)

    def reply(self) -> Reply:
        native: Json = {"role": "assistant", "content": self.content, **self.reasoning}
        if self.calls:
            native["tool_calls"] = [
                {"id": c["id"], "type": "function", "function": {"name": c["name"], "arguments": c["arguments"]}}
                for c in self.calls.values()
            ]
        stop = _STOPS.get("content_filter" if self.refusal else self.finish or "", "tools" if self.calls else "done")
        calls = [ToolCall(c["id"], c["name"], _arguments(c["arguments"])) for c in self.calls.values()]
        return Reply(text=self.text, stop=stop, tool_calls=calls, native=native)


def _arguments(text: str) -> Any:
    try:
        return json.loads(text or "{}")
    except ValueError:
        return text  # fails the tool's schema, which tells the seat


def _usage(usage: Json) -> Usage:
    details = usage.get("prompt_tokens_details") or {}
    prompt = usage.get("prompt_tokens") or 0
    read = details.get("cached_tokens") or usage.get("cached_tokens") or 0
    written = details.get("cache_write_tokens") or 0
    # xAI counts reasoning in the total but not in the completion.
    output = max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - prompt)
    return Usage(input=max(0, prompt - read - written), output=output, cache_read=read, cache_write=written)


def _request(call: Call) -> Json:
    messages = [{"role": "system", "content": call.rules}, {"role": "user", "content": _content(call)}]
    messages += [message for exchange in call.history for message in _replay(exchange)]
    limit = "max_completion_tokens" if call.model.provider.name == "openai" else "max_tokens"
    request: Json = {"model": call.model.id, "messages": messages, limit: call.max_tokens}
    request["stream_options"] = {"include_usage": True}
    if call.tools:
        functions = [{"name": t.name, "description": t.description, "parameters": t.schema} for t in call.tools]
        request["tools"] = [{"type": "function", "function": function} for function in functions]
        request["tool_choice"] = "none" if call.last else "auto"
    if call.shape:
        strict = openai.pydantic_function_tool(call.shape)["function"]
        schema = {"name": strict["name"], "schema": strict["parameters"], "strict": True}
        request["response_format"] = {"type": "json_schema", "json_schema": schema}
    return request


def _content(call: Call) -> Any:
    # Most servers cache a shared prefix by themselves; Claude behind OpenRouter must be told where it ends.
    marked = call.cache and call.model.name.startswith("openrouter/anthropic/")
    if not call.images and not marked:
        return f"{call.evidence}\n\n{call.task}".strip()
    urls = (f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}" for image in call.images)
    evidence = {"type": "text", "text": call.evidence} | ({"cache_control": {"type": "ephemeral"}} if marked else {})
    return [
        *({"type": "image_url", "image_url": {"url": url}} for url in urls),
        evidence,
        {"type": "text", "text": call.task},
    ]


def _replay(exchange: Exchange) -> Iterator[Json]:
    yield exchange.reply.native
    for result in exchange.results:
        yield {"role": "tool", "tool_call_id": result.call.id, "content": result.text}
    if exchange.remark:
        yield {"role": "user", "content": exchange.remark}
