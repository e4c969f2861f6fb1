import asyncio
import json

from tests.fakes.models import Say
from tests.tools.test_mcp import STDIO, refunds


async def test_a_write_is_approved_rejected_or_left_for_later_at_the_keyboard(bot):
    bot.config["mcpServers"] = {"stripe": STDIO}
    proposals = [("stripe__refund", {"customer": "Acme", "dollars": dollars}) for dollars in (10, 20, 30, 40)]
    bot.models.script = lambda call: Say(tools=proposals) if call.number == 1 else None

    pipes = dict.fromkeys(("stdin", "stdout"), asyncio.subprocess.PIPE)
    process = await bot.spawn("ask", "finance", "Make it right", "--json", **pipes)
    process.stdin.write(b"approve\n2\ny\n")  # and the pipe stays open, as a script's may
    run = json.loads(await process.stdout.read())
    assert await process.wait() == 0 and refunds(bot) == ["Acme 10"]
    assert run["turns"][0]["tool_calls"][-1]["result"] == "refunded *10*"
    assert [row.status for row in await bot.rows("approvals")] == ["done", "rejected", "proposed", "proposed"]
    assert "stripe__refund is done" in bot.log and "council approvals" in bot.log

    later = await bot.terminal("approvals", typed="2\n1\n")
    assert later.status == 0 and '"dollars": 30' in later.out and refunds(bot) == ["Acme 10", "Acme 40"]
    assert later.out.count('"dollars": 40') == 1 and "refunded *40*" in later.out
