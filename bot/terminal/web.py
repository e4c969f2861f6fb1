"""`council web`."""

import asyncio
import signal

from starlette.applications import Starlette

from bot import app
from bot.config.file import Config
from bot.config.settings import Settings
from bot.store import sign_ins
from bot.terminal.options import Files
from bot.terminal.startup import load, tell
from bot.web.dashboard.entrance import OPERATOR, Entrance
from bot.web.dashboard.routes import dashboard
from bot.web.port import serving

LOOPBACK = "127.0.0.1"


def web(files: Files, port: int) -> None:
    asyncio.run(_serve(*load(files), port))


async def _serve(settings: Settings, config: Config, port: int) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with app.open_services(settings, config) as services:
        entrance = Entrance(services, f"http://{LOOPBACK}:{port}", operator=True)
        site = Starlette(routes=dashboard(entrance), max_body_size=2**16)
        async with serving(site, LOOPBACK, port, remedy="Choose another with --port."):
            code = await services.db.transact(sign_ins.link, OPERATOR)
            print(f"{entrance.address}/app/enter/{code}", flush=True)
            tell("Open that link within ten minutes. It works once, and shows every chat. Ctrl-C stops the dashboard.")
            await stop.wait()
