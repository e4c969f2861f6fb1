"""Proxies, webhooks, a token that is used twice, and the menus."""

import asyncio
from contextlib import suppress

import pytest
from structlog.testing import capture_logs

from bot.core.errors import SettingsError
from bot.telegram.client import connect
from bot.telegram.menu import set_menu_button
from bot.telegram.polling import Poller
from tests.fakes.telegram import Refusal
from tests.telegram.faults import once

WEBHOOK = "https://production.example/a-secret-path"


async def test_a_webhook_is_removed_only_at_the_start_and_aloud_and_a_409_names_its_cause(bot):
    bot.telegram.set_webhook(WEBHOOK)
    with capture_logs() as logs:
        await bot.say("/help")
        assert "production.example" in str(logs) and "a-secret-path" not in str(logs)

        second_poller = Refusal("Conflict: terminated by other getUpdates request", 409)
        bot.telegram.fault = once(second_poller, lambda method, text: method == "getUpdates")
        await bot.say("/help")
        await bot.until(lambda: "another process is polling" in str(logs))

        logs.clear()
        bot.telegram.set_webhook(WEBHOOK)
        await bot.until(lambda: str(logs).count("a webhook has been set") > 1)
    assert bot.telegram.webhook == WEBHOOK and "another process" not in str(logs)


async def test_a_revoked_token_is_trouble_for_as_long_as_it_lasts(bot):
    def revoked(method, parameters):
        raise Refusal("Unauthorized", 401)

    async with connect(bot.settings()) as client:
        bot.telegram.fault, poller = revoked, Poller(client, None)
        polling = asyncio.create_task(poller.run())
        assert "@BotFather" in await bot.until(poller.trouble)
        bot.telegram.fault = lambda method, parameters: None
        await bot.until(lambda: not poller.trouble())
        polling.cancel()


async def test_the_menus_are_set_though_the_first_try_fails(bot):
    bot.telegram.fault = once(Refusal("Bad Gateway", 502), lambda method, text: method == "setMyCommands")
    await bot.start()
    assert await bot.until(lambda: bot.telegram.menu_button) == {"type": "default"} and "council" in bot.telegram.menu
    async with connect(bot.settings()) as client:
        await set_menu_button(client, "https://board.example/app")
    assert bot.telegram.menu_button["web_app"] == {"url": "https://board.example/app"}


async def test_telegram_is_reached_through_a_socks_proxy(bot, monkeypatch):
    port, asked_for = int(bot.telegram.url.rpartition(":")[2]), []

    async def pipe(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(2**16):
                writer.write(data)
        writer.close()

    async def proxy(reader, writer):
        await reader.readexactly(3)
        writer.write(b"\5\0")  # version 5, with no password
        asked_for.append(int.from_bytes((await reader.readexactly(10))[-2:]))
        writer.write(b"\5\0\0\1" + bytes(6))
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    for name in ("no_proxy", "http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    async with await asyncio.start_server(proxy, "127.0.0.1") as server:
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        async with connect(bot.settings()) as client:
            assert client.username == "board_bot" and asked_for == [port]

    monkeypatch.setenv("ALL_PROXY", "socks4://me:hunter2@127.0.0.1:1")
    with pytest.raises(SettingsError, match="socks5://") as refusal:
        async with connect(bot.settings()):
            pass
    assert "hunter2" not in str(refusal.value)
