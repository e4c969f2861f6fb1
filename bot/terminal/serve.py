"""`council serve` and `council worker`."""

import asyncio
import signal
import sys

from bot.config import Config
from bot.settings import Settings
from bot.terminal.options import Files
from bot.terminal.startup import load, tell


def serve(files: Files, *, receive: bool) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # until there is something to finish
    settings, config = load(files, serving=True)
    if receive and sys.stdin.isatty():
        from bot.terminal.first_start import complete

        settings = complete(settings, config, files)
    asyncio.run(_serve(settings, config, receive))


async def _serve(settings: Settings, config: Config, receive: bool) -> None:
    from bot import app, server
    from bot.telegram.pacing import Limits

    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with app.open_services(settings, config) as services:
        await server.serve(services, stop, tell, receive=receive, limits=Limits())
