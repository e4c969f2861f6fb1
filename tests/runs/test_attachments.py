"""What a tool attaches goes with its turn's answer, once."""

import asyncio
from dataclasses import replace

import pytest

from bot.core.charts import Chart
from bot.core.posts import AttachedFile, File
from bot.runs.chamber import DurableChamber
from bot.tools import catalog
from bot.tools.tool import MOST_FILES, Scope, ToolError
from tests.fakes.models import Say
from tests.fakes.telegram import ADA, BEN
from tests.harness import on_both
from tests.web.browsing import browser, link, publish


@pytest.fixture(autouse=True)
def a_tool_that_attaches(monkeypatch):
    """`calculate` is given a file's name and its content, and fails after attaching if told to."""

    async def attach(scope, arguments):
        name, content = arguments["expression"].split()
        if name == "chart":
            scope.attach(await Chart.of(content, ["Jan", "Feb"], {"Cash": [3, 2]}).attached())
        else:
            scope.attach(AttachedFile(file=File(name=name, data=content.encode())))
        if content == "fails":
            raise ToolError("It failed.")
        return "Attached."

    monkeypatch.setattr(catalog, "CALCULATE", replace(catalog.CALCULATE, run=attach))


def attaching(*files):
    return Say("", tools=[("calculate", {"expression": file}) for file in files])


def files(bot):
    return [shown.file for shown in bot.messages() if shown.file]


@on_both
async def test_files_follow_their_answer_are_on_its_page_and_go_with_its_run(bot):
    publish(bot)
    asked = attaching("../rows.csv first", "chart Cash", "lost.csv fails", "rows.csv second")
    bot.models.script = lambda call: "Here it is." if call.after_tools else asked
    await bot.say("/finance Show me.")
    answer, rows, chart = bot.messages()
    assert "Here it is." in answer.text and rows.file == ("rows.csv", b"second") and chart.file[1][1:4] == b"PNG"

    async with browser(bot) as web:
        assert (await web.get("/app/runs/1/files/1")).status_code != 200
        await web.get(await link(bot, BEN, BEN))
        assert (await web.get("/app/runs/1/files/1")).status_code == 404
        await web.get(await link(bot, ADA, ADA))
        page = (await web.get("/app/runs/1")).text
        assert "rows.csv" in page and 'alt="Cash"' in page
        saved = await web.get("/app/runs/1/files/1")
        assert saved.content == b"second" and saved.headers["content-disposition"].startswith("attachment")
        assert (await web.get("/app/runs/1/files/2")).content == chart.file[1]

    await bot.say("/forget run 1")
    await bot.press("🗑 1")
    assert not await bot.rows("attachments") and not [row for row in await bot.rows("outbox", run_id=1) if row.post]


async def test_a_turn_that_starts_again_sends_only_what_its_last_try_made(bot):
    bot.env |= {"COUNCIL_FALLBACK_MODEL": "anthropic/b"}
    replies = [attaching("a.csv 1"), None, attaching("b.csv 2"), Say(status=402), attaching("c.csv 3"), "Done."]
    bot.models.script = lambda call: replies[call.number - 1] or asyncio.Event().wait()
    await bot.send("/finance Show me.")
    await bot.until(lambda: len(bot.models.calls) == 2)
    await bot.restart()
    await bot.settle()
    assert files(bot) == [("c.csv", b"3")] and len(await bot.rows("attachments")) == 1


async def test_those_of_an_answer_behind_a_button_wait_for_it(bot):
    bot.models.script = lambda call: None if call.after_tools else attaching(f"rows.csv {call.number}")
    await bot.say("/council @finance Do we hire? --brief")
    assert files(bot) == [("rows-2.csv", b"3")]  # the chair's, whose answer is the card
    await bot.press("Iryna")
    assert files(bot)[1:] == [("rows.csv", b"1")]
    calls = await bot.say("Why so?", reply_to=bot.last())
    assert calls[0].seat == "Iryna"


async def test_those_of_a_round_that_only_the_transcript_shows_come_with_it(bot):
    bot.models.script = lambda call: attaching("rows.csv 1") if call.number == 1 else None
    await bot.say("/roundtable Which? --quick --all anthropic/a")
    assert not files(bot)
    for _ in range(2):
        await bot.press("Transcript")
    assert [name for name, _ in files(bot)] == ["roundtable-1.md", "rows.csv", "roundtable-1.md"]


async def test_a_formats_own_file_is_sent_once_and_erased_with_what_the_run_was_told(bot, monkeypatch):
    ask = DurableChamber.ask

    async def attach_first(chamber, *arguments):
        for _ in range(2):  # as a second pass would
            await chamber.attach("pack", AttachedFile(file=File(name="pack.pdf", data=b"HERON")))
        return await ask(chamber, *arguments)

    monkeypatch.setattr(DurableChamber, "ask", attach_first)
    await bot.say("/remember HERON pays late")
    await bot.say("/finance Who pays late?")
    assert files(bot) == [("pack.pdf", b"HERON")]
    await bot.say("/forget HERON")
    await bot.press("🗑 1")
    assert not await bot.rows("attachments")


def test_a_turn_is_told_when_it_has_attached_too_much():
    scope = Scope(None, 1, 1, 1)
    with pytest.raises(ToolError, match="45 MB"):
        scope.attach(AttachedFile(file=File(name="big.csv", data=bytes(46 * 10**6))))
    for number in [*range(MOST_FILES), 0]:
        scope.attach(AttachedFile(file=File(name=f"{number}.csv", data=b"1")))
    with pytest.raises(ToolError, match="at most 10"):
        scope.attach(AttachedFile(file=File(name="more.csv", data=b"1")))
