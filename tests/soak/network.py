"""What lies between the bot and the world: a line that can go silent, and Telegram's posts to a webhook."""

import asyncio
import random
import threading
from contextlib import suppress

import httpx

from tests.fakes.postgres import free_port
from tests.fakes.relay import Relay

SECRET = "a-secret-for-tests"
FAR_END_WAITS = 60  # seconds


class Line(Relay):
    """The bot never hears again on a silenced connection. The far end drops it in time, as its keepalive would."""

    request_queue_size = 1024

    def go_silent(self):
        self.closed = threading.Event()
        asyncio.get_running_loop().call_later(FAR_END_WAITS, self.closed.set)
        super().go_silent()

    def finish_request(self, request, client_address):
        era = self.era
        with suppress(ConnectionError):
            super().finish_request(request, client_address)
            while era != self.era and request.recv(65536):
                pass


class Courier:
    """Posts updates in order, each until it gets a 200, and some of them again after that."""

    def __init__(self, bot, seed, counts):
        self._counts = counts
        self._telegram, self._draw = bot.telegram, random.Random(f"{seed} webhook")
        port = free_port()
        self._address = f"http://127.0.0.1:{port}/telegram"  # behind the proxy that would end TLS
        bot.env |= {
            "COUNCIL_WEBHOOK_URL": f"https://127.0.0.1:{port}/telegram",
            "COUNCIL_WEBHOOK_SECRET": SECRET,
            "COUNCIL_HOST": "127.0.0.1",
            "COUNCIL_PORT": str(port),
        }

    async def run(self):
        headers = {"X-Telegram-Bot-Api-Secret-Token": SECRET}
        async with httpx.AsyncClient(headers=headers, trust_env=False, timeout=60) as client:
            while True:
                if not (self._telegram.webhook and self._telegram.unconfirmed):
                    await asyncio.sleep(0.05)
                elif not await self._post(client, self._telegram.unconfirmed[0]):
                    self._counts["webhook post failed"] += 1
                    await asyncio.sleep(1)
                elif self._draw.random() < 0.1:
                    self._counts["webhook post repeated"] += 1
                else:
                    self._telegram.unconfirmed.pop(0)

    async def _post(self, client, update):
        try:
            return (await client.post(self._address, json=update)).is_success
        except httpx.TransportError:
            return False
