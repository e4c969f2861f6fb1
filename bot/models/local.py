"""Runs a small open model in this process, with mistral.rs. It has no tools."""

import asyncio
import importlib.util
import os
import platform
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from bot.core.errors import UserError
from bot.core.language import _
from bot.core.text import shorten
from bot.models import failures, stray_markup
from bot.models.calls import Call, Meter, Provider, Reply
from bot.models.failures import ModelError
from bot.models.prices import Usage

PROSE_TOKENS = 200  # at about 8 tokens a second on two cores, six turns then fit in five minutes
STRUCTURED_TOKENS = 500
REPETITION_PENALTY = 1.15  # without one, a tiny model repeats a sentence until it is cut off


def require_engine() -> None:
    """Check that mistral.rs is installed. Raises UserError, with the remedy, if it is not."""
    if importlib.util.find_spec("mistralrs"):
        return
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        raise UserError(_("Local models do not run on an Intel Mac. Install Ollama, and set COUNCIL_MODEL=ollama/…"))
    raise UserError(_("Local models need the try extra. Run it as: uv run --extra try council …"))


class Client:
    """Loads a model on first use, and generates with it in a thread."""

    def __init__(self, provider: Provider) -> None:
        self._thread = ThreadPoolExecutor(1)  # one generation at a time uses every core already
        self._runners: dict[str, Any] = {}

    async def stream(self, call: Call, meter: Meter) -> Reply:
        loop, stop = asyncio.get_running_loop(), threading.Event()

        def write(piece: str) -> None:
            if not stop.is_set():
                loop.call_soon_threadsafe(meter.write, piece)

        meter.begin()
        try:
            text, usage = await loop.run_in_executor(self._thread, self._generate, call, write, stop)
        finally:
            stop.set()
        meter.usage, meter.final = usage, True
        _thinking, answer = stray_markup.split_thinking(text)
        return Reply(answer, "length" if usage.output >= _token_limit(call) else "done", tokens=usage.output)

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _generate(self, call: Call, write: Callable[[str], None], stop: threading.Event) -> tuple[str, Usage]:
        if call.model.id not in self._runners:
            self._runners[call.model.id] = _load(call.model.id)
        pieces, usage = [], Usage()
        try:
            for chunk in self._runners[call.model.id].send_chat_completion_request(_request(call)):
                pieces.append(chunk.choices[0].delta.content or "")
                write(pieces[-1])
                if chunk.usage:
                    usage = Usage(chunk.usage.prompt_tokens, chunk.usage.completion_tokens)
                if stop.is_set():
                    break
        except ValueError as error:
            if "sequence length" in str(error):
                raise failures.too_long(call.model) from error
            raise
        return "".join(pieces), usage


def _load(model_id: str) -> Any:
    """Downloads the model once, with the hub's progress bars, and loads it."""
    os.environ.setdefault("RUST_LOG", "off")  # mistral.rs logs to standard output, which is the answer's
    from huggingface_hub import snapshot_download
    from mistralrs import ModelDType, Runner, Which

    try:
        # Its own downloader knows nothing of the system's certificates.
        folder = snapshot_download(model_id, allow_patterns=["*.json", "*.jinja", "*.safetensors"])
        return Runner(Which.Plain(folder, dtype=ModelDType.F32))
    except (OSError, ValueError) as error:
        cause = shorten(str(error), 200)
        raise ModelError(
            lambda: _(
                "Cannot load {model}: {cause} Check the model's name, and that huggingface.co can be reached.",
                model=model_id,
                cause=cause,
            )
        ) from error


def _request(call: Call) -> Any:
    from mistralrs import ChatCompletionRequest

    turns = [("system", call.rules), ("user", f"{call.evidence}\n\n{call.task}\n\n{call.form}".strip())]
    for exchange in call.history:
        turns += [("assistant", exchange.reply.text), ("user", exchange.remark)]
    return ChatCompletionRequest(
        [{"role": role, "content": content} for role, content in turns],
        "default",
        max_tokens=_token_limit(call),
        temperature=0,
        repetition_penalty=REPETITION_PENALTY,
        enable_thinking=False,
        stream=True,
    )


def _token_limit(call: Call) -> int:
    return min(call.max_tokens, STRUCTURED_TOKENS if call.shape else PROSE_TOKENS)
