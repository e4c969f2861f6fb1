"""A small open model, run in this process by transformers. It has no tools."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from transformers import AutoModelForCausalLM, AutoTokenizer, TextStreamer

from bot.core.language import _
from bot.core.text import shorten
from bot.models.calls import Call, Meter, Provider, Reply
from bot.models.failures import ModelError, too_long
from bot.models.prices import Usage

PROSE_TOKENS = 200  # at about 8 tokens a second on two cores, six turns then fit in five minutes
STRUCTURED_TOKENS = 500


class Client:
    """Loads a model on first use, and generates with it in a thread."""

    def __init__(self, provider: Provider) -> None:
        self._thread = ThreadPoolExecutor(1)  # one generation at a time uses every core already
        self._loaded: dict[str, tuple[Any, Any]] = {}

    def load(self, model_id: str) -> tuple[Any, Any]:
        """Download once, with the hub's progress bars, and keep in memory."""
        if model_id not in self._loaded:
            try:
                tokenizer = AutoTokenizer.from_pretrained(model_id)
                self._loaded[model_id] = tokenizer, AutoModelForCausalLM.from_pretrained(model_id, dtype="float32")
            except (OSError, ValueError) as error:
                cause = shorten(str(error), 200)
                raise ModelError(
                    lambda: _(
                        "Cannot load {model}: {cause} Check the model's name, and that huggingface.co can be reached.",
                        model=model_id,
                        cause=cause,
                    )
                ) from error
        return self._loaded[model_id]

    async def stream(self, call: Call, meter: Meter) -> Reply:
        loop, stop = asyncio.get_running_loop(), threading.Event()

        def write(piece: str) -> None:
            if not stop.is_set():
                loop.call_soon_threadsafe(meter.write, piece)

        meter.begin()
        try:
            reply, meter.usage = await loop.run_in_executor(self._thread, self._generate, call, write, stop)
        finally:
            stop.set()
        meter.final = True
        return reply

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _generate(self, call: Call, write: Callable[[str], None], stop: threading.Event) -> tuple[Reply, Usage]:
        tokenizer, model = self.load(call.model.id)
        prompt = tokenizer.apply_chat_template(
            _messages(call), add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
        size = prompt["input_ids"].shape[1]
        most = min(call.max_tokens, STRUCTURED_TOKENS if call.shape else PROSE_TOKENS)
        if size + most > getattr(model.config, "max_position_embeddings", size + most):
            raise too_long(call.model)
        streamer = TextStreamer(tokenizer, skip_prompt=True, skip_special_tokens=True)
        streamer.on_finalized_text = lambda text, stream_end=False: write(text)
        tokens = model.generate(
            **prompt,
            max_new_tokens=most,
            do_sample=False,
            repetition_penalty=1.15,
            streamer=streamer,
            stopping_criteria=[lambda *args, **kwargs: stop.is_set()],
        )[0, size:]
        text = tokenizer.decode(tokens, skip_special_tokens=True)
        return Reply(text, "length" if len(tokens) >= most else "done", tokens=len(tokens)), Usage(size, len(tokens))


def _messages(call: Call) -> list[dict[str, str]]:
    turns = [("system", call.rules), ("user", f"{call.evidence}\n\n{call.task}\n\n{call.form}".strip())]
    for exchange in call.history:
        turns += [("assistant", exchange.reply.text), ("user", exchange.remark)]
    return [{"role": role, "content": content} for role, content in turns]
