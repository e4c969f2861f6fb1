"""One outcome through every door: none may lose a mark, or name another winner."""

import json

import pytest
from mcp import Client

from bot.core.markup import plain
from bot.formats import wording
from bot.formats.outcome import Outcome
from bot.terminal.mcp_server import board as agents_door
from tests.commands.decisions.script import card, minutes
from tests.documents.opening import one_page
from tests.formats.debate.script import debater
from tests.formats.decide.script import FLAT, OPTIONS, SEAT, all_for, board
from tests.formats.review.script import EPIC
from tests.formats.untidy import RUNS, SIGN
from tests.harness import on_both
from tests.terminal.test_mcp_server import text_of
from tests.web.browsing import browser, link, publish
from tests.web.test_pages import words

ON_THE_PAGE = {
    "council": [
        "The cash lasts. Risks: 1. Acme pays late.",
        "Next steps Send the order form by 5 January. Tell the team by 8 January.",
        "Marta 60% sure for Sign",
    ],
    "decide": [f"✓ {FLAT} 0", f"{SEAT} 2 Iryna, Daryna", "Blind ballots", "The choice, restated"],
    "debate": [
        "The course that won: “Billing stays in the app”. The motion “We move billing",
        "Skeptic rank 2 for (at first against) Dissents",
        "unverified, since it is in no source: “Customers will love the faster invoices.”",
        "Pragmatist Skeptic Architect User advocate",
    ],
    "roundtable": ["no search returned it: https://made.up/study", "Round 2"],
    "review": ["APPROVE (at first REQUEST_CHANGES)", "CRITICAL: Floats cannot hold money", "The full report, RT-"],
}
MACHINERY = ("done_when", "[A]", "🗳", "🧹", "🏆", " r1 ", " frame ")


@pytest.fixture
async def web(bot):
    publish(bot)
    bot.config["presets"] = {"default_preset": "single"}
    async with browser(bot) as client:
        await client.get(await link(bot))
        yield client


async def hold(bot, name):
    bot.models.script = RUNS[name].script
    if name == "review":
        return await bot.say("/review --no-confirm", file=EPIC)
    return await bot.say(f"/{name} {RUNS[name].question}")


async def in_the_terminal(bot, name):
    (bot.home / EPIC[0]).write_bytes(EPIC[1])
    asked = (EPIC[0], "--no-confirm") if name == "review" else (RUNS[name].question,)
    done = await bot.terminal({"council": "ask"}.get(name, name), *asked, "--json")
    outcome = Outcome.model_validate(json.loads(done.out)["outcome"])
    return " ".join([outcome.conclusion, *wording.dissent(outcome), *wording.caveats(outcome)])


async def to_an_agent(bot, name):
    asked = {"question": RUNS[name].question, "material": EPIC[1].decode() if name == "review" else ""}
    async with Client(agents_door(bot.services)) as agent:
        return plain(text_of(await agent.call_tool(name, asked)))


@pytest.mark.parametrize("name", RUNS)
async def test_every_door_has_the_winner_the_dissent_and_each_mark(bot, web, name):
    run = RUNS[name]
    await hold(bot, name)
    closing = bot.last()
    doors = {"chat": bot.screen(), "page": await words(web, "/runs/1"), "overview": await words(web, "")}
    await bot.press("Memo")
    doors["memo"] = f"{one_page(bot.last().file[1])} {bot.last().text}"
    bot.models.script = lambda call: minutes(bot, decision=f"Go on, says the {name}." * (name == "decide"))
    await bot.press("Record decision")
    doors["record"] = card(bot).text
    bot.models.script = run.script
    doors |= {"terminal": await in_the_terminal(bot, name), "agent": await to_an_agent(bot, name)}

    for door, text in doors.items():
        expected = [run.winner, *run.marks, *([] if door == "overview" else [run.dissent])]
        assert [each for each in expected if each not in text] == [], f"{door}: {text}"
    assert closing.rang and all(mark in closing.text for mark in run.marks)
    assert [each for each in ON_THE_PAGE[name] if each not in doors["page"]] == [], doors["page"]
    assert [each for each in MACHINERY if each in doors["page"]] == []
    if name == "council":
        assert closing.text.startswith(SIGN) and "Acme pays late" not in doors["memo"].lower().split("next steps")[1]
    if name == "review":
        assert "Stories from blockers" in await words(web, "/runs/1", report="latest")


@on_both
async def test_the_page_has_the_founders_replies_and_says_that_the_board_was_split(bot, web):
    bot.models.script = board(missing=["What does a clinic cost to win?"], options=OPTIONS[:2])
    await bot.say("/decide Flat or per seat?")
    await bot.say("About $640, through OSPREY")
    await bot.say("And for chains, like HERON?", reply_to=bot.find("was split"))
    page = await words(web, "/runs/1")
    assert "What does a clinic cost to win? About $640, through OSPREY" in page and "like HERON?" in page
    assert "The board was split, so this is Serhii's own call." in page


async def test_a_chair_whose_words_name_another_option_than_its_ballot_is_said_to(bot):
    script = board(all_for(SEAT))

    def answer(call):
        if call.shape == "Minutes":
            return minutes(bot, decision="Charge a flat fee.")
        return script(call).replace("take a price per seat", "go flat") if call.seat == "Serhii" else script(call)

    bot.models.script = lambda call: script(call) if call.shape == "Frame" else answer(call)
    await bot.say("/decide Flat, per seat or metered?")
    assert f"Serhii's words name “{FLAT}”, but the vote that counts is for “{SEAT}”." in bot.last().text
    await bot.press("Record decision")
    assert (await bot.rows("decisions"))[0].decision == SEAT


async def test_a_guest_goes_by_its_description(bot, web):
    bot.models.script = lambda call: debater(call) if call.seat == "Chair" else "🟢 Go.\n⚠️ It may be slow."
    await bot.say('/debate Split billing? --seats "skeptic, a CISO, architect"')
    page = await words(web, "/runs/1")
    assert page.count("a CISO") >= 3 and "Guest" not in page


async def test_seats_for_and_on_a_condition_in_the_same_words_are_told_apart(bot, web):
    bot.models.script = lambda call: f"{'🟡' if call.seat == 'Iryna' else '🟢'} Sign with Acme.\n\nThe cash lasts."
    await bot.say("/council Do we sign with Acme?")
    count = (await words(web, "/runs/1")).partition("The count")[2]
    assert "Marta for Sign with Acme" in count and "Iryna conditional Sign with Acme" in count
