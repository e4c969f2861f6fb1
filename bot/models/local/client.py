"""The backend of `local/` models."""

import asyncio
import importlib.util
import threading
from concurrent.futures import ThreadPoolExecutor

from bot.core.language import _
from bot.core.text import shorten
from bot.models.calls import Call, Meter, Provider, Reply
from bot.models.failures import ModelError
from bot.models.local.engine import Engine, Job
from bot.models.prices import Usage

_MODULES = {"transformers": "full", "mistralrs": "light"}


def engine_module() -> str | None:
    """The one whose library is installed."""
    return next((f"{__package__}.{name}" for needs, name in _MODULES.items() if importlib.util.find_spec(needs)), None)


class Client:
    """Loads a model on first use, and generates with it in a thread."""

    def __init__(self, provider: Provider) -> None:
        self._thread = ThreadPoolExecutor(1)  # one generation at a time uses every core already
        self._engines: dict[str, Engine] = {}

    async def stream(self, call: Call, meter: Meter) -> Reply:
        loop, stop = asyncio.get_running_loop(), threading.Event()

        def write(piece: str) -> None:
            if not stop.is_set():
                loop.call_soon_threadsafe(meter.write, piece)

        job = Job(call, write, stop)
        meter.begin()
        try:
            text, usage = await loop.run_in_executor(self._thread, self._generate, job)
        finally:
            stop.set()
        meter.usage, meter.final = usage, True
        return Reply(text, "length" if usage.output >= job.most else "done", tokens=usage.output)

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _generate(self, job: Job) -> tuple[str, Usage]:
        model_id = job.call.model.id
        if model_id not in self._engines:
            self._engines[model_id] = _load(model_id)
        return self._engines[model_id].generate(job)


def _load(model_id: str) -> Engine:
    """Downloads once, with the hub's progress bars."""
    module = engine_module()
    assert module, "the catalog offers no local model without one"
    try:
        engine: Engine = importlib.import_module(module).Engine(model_id)
    except (OSError, ValueError) as error:
        cause = shorten(str(error), 200)
        raise ModelError(
            lambda: _(
                "Cannot load {model}: {cause} Check the model's name, and that huggingface.co can be reached.",
                model=model_id,
                cause=cause,
            )
        ) from error
    return engine
