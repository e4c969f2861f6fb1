import asyncio
import re

import httpx
import pytest

from bot.config.file import Config
from bot.core.errors import UserError
from bot.terminal import connect
from tests.fakes.models import Say
from tests.tools.hosted_server import hosted


async def sign_in(bot, *, pasting):
    """Plays the browser: on this machine, or on another, from which the last address is pasted."""
    bot.env["BROWSER"] = "true"  # the program that does nothing
    process = await bot.spawn("connect", "stripe", stdin=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE)
    address = re.search(
        r"http\S+", (await process.stderr.readuntil(b"Open this") and await process.stderr.readline()).decode()
    )
    async with httpx.AsyncClient(trust_env=False, follow_redirects=not pasting) as browser:
        page = await browser.get(address[0])
    if pasting:
        process.stdin.write(f"what?\n{page.headers['Location']}\n".encode())
    said = (await process.stderr.read()).decode()
    bot.processes.remove(process)
    return await process.wait(), said


async def test_a_sign_in_reaches_the_running_bot_is_refreshed_and_can_be_ended(bot):
    async def asked():
        await bot.services.tools.probe()
        return (await bot.say("/finance Who owes us?"))[-1].prompt

    bot.models.script = lambda call: (
        None if call.after_tools else Say(tools=[("stripe__balance", {"customer": "Acme"})])
    )
    async with hosted() as issuer:
        bot.config["mcpServers"] = {"stripe": {"url": issuer.url, "read_only": ["balance"], "timeout": 60}}
        await bot.start()
        assert "council connect stripe" in (await bot.services.tools.probe())["stripe"]

        issuer.declines = True
        status, said = await sign_in(bot, pasting=False)
        assert status == 1 and "sign-in to stripe failed" in said and "Traceback" not in said
        issuer.declines = False
        status, said = await sign_in(bot, pasting=True)
        assert status == 0 and "not this sign-in's" in said and "offers stripe__balance" in said
        assert (bot.home / "oauth/oauth.sqlite3").stat().st_mode & 0o077 == 0
        assert "Acme owes 4217" in await asked()

        issuer.access.clear()  # it has expired
        await bot.restart()
        assert "Acme owes 4217" in await asked() and len(issuer.issued) == 4
        assert not any(token in said + bot.log for token in issuer.issued)

        assert (await bot.terminal("connect", "stripe", "--forget")).err == "Signed out of stripe.\n"
        assert not issuer.refresh and "Acme owes" not in await asked()
        await bot.stop()


@pytest.mark.parametrize(
    ("servers", "told"),
    [
        ({}, "config.json first"),
        ({"strip": {"url": "http://127.0.0.1:1"}}, "Did you mean"),
        ({"stripe": {"command": "stripe"}}, "needs no sign-in"),
        ({"stripe": {"url": "http://127.0.0.1:1", "headers": {"authorization": "Bearer x"}}}, "of its own"),
        ({"stripe": {"url": "http://127.0.0.1:1/${PLACE}"}}, "PLACE is not set"),
    ],
)
def test_a_server_that_cannot_be_signed_in_to_says_why(bot, servers, told):
    with pytest.raises(UserError, match=told):
        connect._auth_of("stripe", bot.settings(), Config.model_validate({"mcpServers": servers}))
