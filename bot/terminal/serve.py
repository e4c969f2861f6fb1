"""`council serve` and `council worker`."""

import asyncio
import gc
import os
import signal
import sys
import threading

from bot.config.file import Config
from bot.config.settings import Settings
from bot.terminal.options import Files
from bot.terminal.startup import load, tell

DEADLINE = 8.5  # seconds, of the ten that a stop may take


def serve(files: Files, *, receive: bool) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # until there is something to finish
    settings, config = load(files, serving=True)
    if receive and sys.stdin.isatty():
        from bot.terminal.first_start import complete

        settings = complete(settings, config, files)
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        runner.run(_serve(settings, config, receive))
    gc.freeze()  # collecting every module on the way out would take a second of the ten


def _new_loop() -> asyncio.AbstractEventLoop:
    """A uvloop event loop, or asyncio's own on Windows, where uvloop does not run.

    Under load, asyncio's own loop takes about a fifth of the processor time.
    """
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


async def _serve(settings: Settings, config: Config, receive: bool) -> None:
    from bot import app, server
    from bot.telegram.pacing import Limits

    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    # A thread may be waiting for a database that is down. Leaving without it loses no more than kill -9 does.
    deadline = threading.Timer(DEADLINE, os._exit, [0])
    deadline.daemon = True

    def on_signal(*_: object) -> None:
        if not deadline.ident:
            deadline.start()
            loop.call_soon_threadsafe(stop.set)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, on_signal)
    async with app.open_services(settings, config) as services:
        await server.serve(services, stop, tell, receive=receive, limits=Limits())
