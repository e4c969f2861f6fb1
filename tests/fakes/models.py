"""One scripted model behind Messages, Chat Completions and Responses. It records every call."""

import asyncio
import inspect
import json
import re
import time
from dataclasses import dataclass, field
from decimal import Decimal

from tests.fakes.http import HangUp, Server
from tests.fakes.model_apis import STREAMS, objection_to

PRICE = {"input": 3, "output": 15, "cache_read": 0.3, "cache_write": 3.75}
PIECES = 8
APIS = {"/messages": "anthropic", "/responses": "responses"}


@dataclass
class Say:
    """What to answer. A script may also return a string, a dict (sent as JSON), or None for the default."""

    text: str | None = None
    seconds: float | None = None
    status: int = 200
    stop: str | None = None  # in Anthropic's words
    tools: list = field(default_factory=list)  # (name, arguments)
    blocks: list = field(default_factory=list)  # Anthropic content blocks to put before the text
    usage: dict = field(default_factory=dict)  # overrides, in the provider's own fields
    breaks: str | None = None  # halfway: "error", "drop" or "eof"
    retry_after: float = 0
    thinking: int = 0  # output tokens that are billed and not shown
    error: dict | None = None  # the body that goes with a status
    deltas: list = field(default_factory=list)  # Chat Completions deltas to put before the text
    pages: list = field(default_factory=list)  # on Responses, addresses that one search finds; the first is cited


@dataclass
class Call:
    number: int
    api: str
    headers: dict
    body: dict
    started: float = field(default_factory=time.monotonic)
    ended: float | None = None
    whole: bool = False  # the reply was sent to its end
    usage: dict = field(default_factory=dict)  # in PRICE's keys

    @property
    def model(self):
        return self.body["model"]

    @property
    def prompt(self):
        return "\n".join(_texts([self.body.get("system"), self.body.get("instructions"), self.messages]))

    @property
    def messages(self):
        return self.body.get("messages") or self.body["input"]

    @property
    def seat(self):
        """The name that the seat is addressed by."""
        return next(iter(re.findall(r"^You are (.+?) \(", self.prompt, re.MULTILINE)), None)

    @property
    def tools(self):
        return [tool.get("function", tool).get("name", "web_search") for tool in self.body.get("tools", [])]

    @property
    def shape(self):
        """The name of the structured output asked for, if any."""
        if anthropic := self.body.get("output_config", {}).get("format"):
            return anthropic["schema"]["title"]
        chat = self.body.get("response_format", {}).get("json_schema")
        return (chat or self.body.get("text", {}).get("format", {})).get("name")

    @property
    def after_tools(self):
        return any(message.get("role") not in ("system", "developer", "user") for message in self.messages)

    @property
    def answer(self):
        """The default answer, to follow through prompts, messages and rows. A closing repeats only its first half."""
        return f"View {self.number:04d} of the matter. It runs to its end {self.number:04d}."

    @property
    def cost(self):
        return sum(Decimal(str(PRICE[kind])) * tokens for kind, tokens in self.usage.items()) / Decimal(10**6)


def _texts(value):
    if isinstance(value, str):
        return [value]
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [text for each in inner for text in _texts(each)]


class Models(Server):
    def __init__(self):
        self.calls = []
        self.seconds = 0
        self.characters = 4  # of a prompt, to a token
        self.script = lambda call: None  # may be async
        self.other = {}  # further endpoints: the end of a path → function of the request
        self._cached = set()

    async def handle(self, request):
        if ending := next((ending for ending in self.other if request.path.endswith(ending)), None):
            return self.other[ending](request)
        api = next((api for end, api in APIS.items() if end in request.path), "openai")
        self.calls.append(call := Call(len(self.calls) + 1, api, request.headers, json.loads(request.body)))
        try:
            objection = objection_to(call)
            say = Say(status=400, error={"message": objection}) if objection else self.script(call)
            say = await say if inspect.isawaitable(say) else say
            say = say if isinstance(say, Say) else Say(json.dumps(say) if isinstance(say, dict) else say)
            if say.status != 200:
                error = {"error": say.error or {"type": "scripted", "message": "a scripted failure"}}
                return request.respond(error, say.status, retry_after=say.retry_after)
            return await self._stream(request, call, say)
        finally:
            call.ended = time.monotonic()

    async def _stream(self, request, call, say):
        default = '{"product": 42}' if call.shape == "Checkup" else call.answer  # so that the doctor finds all well
        text = default if say.text is None else say.text
        call.usage = self._prompt_tokens(call) | {"output": len(text) // 4 + 1 + say.thinking}
        size = len(text) // PIECES + 1
        pieces = [text[start * size : (start + 1) * size] for start in range(PIECES)]
        seconds, written = self.seconds if say.seconds is None else say.seconds, 0
        request.begin_stream()
        for event, is_text in STREAMS[call.api](call, say, pieces):
            if written := written + is_text:
                await asyncio.sleep(call.started + seconds * written / PIECES - time.monotonic())
            if say.breaks == "drop" and written > PIECES // 2:
                raise HangUp
            if say.breaks and written > PIECES // 2:
                failure = {"type": "error", "error": {"type": "overloaded_error", "message": "overloaded"}}
                await request.stream(_sse(failure) if say.breaks == "error" else ": nothing more\n\n")
                break
            await request.stream(_sse(event))
        else:
            call.whole = True
        await request.stream("")

    def _prompt_tokens(self, call):
        """A prefix that is marked for caching is written once, and read from then on."""
        total, first = int(len(call.prompt) / self.characters), call.messages[0].get("content")
        marked = [block["text"] for block in first if "cache_control" in block] if isinstance(first, list) else []
        if not marked:
            return {"input": total}
        prefix = json.dumps([call.model, call.body.get("tools"), call.body.get("system"), marked])
        kind = "cache_read" if prefix in self._cached else "cache_write"
        self._cached.add(prefix)
        cached = int(len(marked[0]) / self.characters)
        return {"input": total - cached, kind: cached}


def _sse(event):
    return (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
