"""`council mcp`, convened by the official SDK's client."""

import asyncio
import json
import sys

import pytest
from mcp import Client, StdioServerParameters

from bot.terminal.mcp_server import board
from tests.fakes.models import Say
from tests.formats.decide import script as decide
from tests.formats.review import script as review

DECISION = {"topic": "Hiring", "decision": "Hire one engineer", "rationale": "The backlog"}


def text_of(result):
    return "\n".join(block.text for block in result.content)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_over_stdio_a_council_reports_progress_leaves_its_rows_and_can_be_cancelled(bot, mode):
    (bot.home / "config.json").write_text(json.dumps(bot.config))
    env, progress = bot.env | {"TELEGRAM_BOT_TOKEN": ""}, []

    async def note(done, total, message):
        progress.append((done, message))

    server = StdioServerParameters(command=sys.executable, args=["-P", "-m", "bot", "mcp"], env=env, cwd=bot.home)
    async with Client(server, mode=mode) as agent:
        tools = {tool.name: tool.input_schema for tool in (await agent.list_tools()).tools}
        assert set(tools) == {"council", "decide", "roundtable", "debate", "review", "board", "recall"}
        no_numbers = await agent.call_tool("board", {})
        assert no_numbers.is_error and "meets over numbers" in no_numbers.content[0].text
        assert tools["council"]["required"] == ["question"] and set(tools["review"]["properties"]) == {
            "question",
            "material",
        }

        asked = {"question": "Do we hire --dry-run?", "material": "HERON pays late."}
        result = await agent.call_tool("council", asked, progress_callback=note)
        assert not result.is_error and len(bot.models.calls) == 6
        assert all("HERON" in call.prompt and call.answer in text_of(result) for call in bot.models.calls)
        assert [done for done, _ in progress] == list(range(1, len(progress) + 1)) and "Iryna" in str(progress)
        assert bot.models.calls[-1].answer in text_of(await agent.call_tool("recall", {"query": "hire"}))

        bot.models.seconds = 60
        call = asyncio.create_task(agent.call_tool("council", {"question": "Do we raise?"}))
        await bot.until(lambda: len(bot.models.calls) == 7)
        call.cancel()

        async def cancelled():
            return await bot.statuses() == ["completed", "cancelled"]

        await bot.until(cancelled)
        assert (await bot.turns())[-1] == ("devops", "cancelled") and not await bot.rows("holds")


async def test_an_agent_meets_the_gates_approves_nothing_and_sees_no_chat(bot):
    bot.env["COUNCIL_RATE_LIMIT_SECONDS"] = "600"
    await bot.say("/remember OSPREY wants to leave")
    bot.models.script = lambda call: Say(tools=[("record_decision", DECISION)]) if call.number == 6 else None
    async with Client(board(bot.services)) as agent:
        blank = await agent.call_tool("council", {"question": " "})
        first = await agent.call_tool("council", {"question": "Do we hire?"})
        second = await agent.call_tool("council", {"question": "And now?"})
        recalled = await agent.call_tool("recall", {"query": "OSPREY"})
    assert blank.is_error and second.is_error and await bot.statuses() == ["completed", "refused"]
    assert "council approvals" in text_of(first) and not await bot.rows("decisions")
    assert "wants to leave" not in text_of(recalled)


async def test_a_runs_questions_never_wait_for_a_keyboard(bot):
    bot.config["defaults"] = {"round2": "ask"}
    await bot.start()
    async with Client(board(bot.services)) as agent:
        roundtable = await agent.call_tool("roundtable", {"question": "Per seat or flat?"})
        assert not roundtable.is_error and any(step.startswith("r2") for step, _ in await bot.turns())
        path = await agent.call_tool("review", {"question": "/srv/plan.md"})
        assert path.is_error and "opens no paths" in text_of(path)

        bot.models.script = lambda call: {"debatable": False, "motion": "", "question": "What would you change?"}
        vague = await agent.call_tool("debate", {"question": "things feel slow"})
        assert vague.is_error and "What would you change?" in text_of(vague) and "Call again" in text_of(vague)

        bot.models.script = decide.board(missing=["What is the churn?"])
        decided = await agent.call_tool("decide", {"question": "How do we price it?"})
        assert (
            not decided.is_error and "What is the churn?" in text_of(decided) and "→ Go on without" in text_of(decided)
        )

        bot.models.script = review.answering({})
        reviewed = await agent.call_tool("review", {"question": "Safe?", "material": "# Plan\n\nWe move to Postgres."})
        assert not reviewed.is_error and "\n## " in text_of(reviewed)  # with its whole report
    assert await bot.statuses() == ["completed", "cancelled", "completed", "completed"]
