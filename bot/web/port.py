"""Opens the port and serves it on the bot's own loop."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext

import uvicorn
from starlette.types import ASGIApp

from bot.core.errors import SettingsError

REMEDY = "Choose another COUNCIL_PORT, or check COUNCIL_HOST."


class _Server(uvicorn.Server):
    """A server that leaves signals alone."""

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()  # the bot decides when to stop


@asynccontextmanager
async def serving(app: ASGIApp, host: str, port: int, remedy: str = REMEDY) -> AsyncIterator[None]:
    config = uvicorn.Config(
        app, lifespan="off", ws="none", log_config=None, server_header=False, timeout_graceful_shutdown=1
    )
    server = _Server(config)
    with _listener(host, port, remedy) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a body waits 40 ms behind its headers
        task = asyncio.create_task(server.serve([listener]))
        try:
            yield
        finally:
            server.should_exit = True
            await task


def _listener(host: str, port: int, remedy: str) -> socket.socket:
    """Open the listening socket, or raise SettingsError. Left to uvicorn, a port in use would end the process."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        raise SettingsError(f"Cannot listen on {host}, port {port}: {cause}. {remedy}") from None
