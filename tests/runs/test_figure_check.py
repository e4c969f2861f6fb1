"""Figures in a real run: what the chat is shown, and what a seat cannot make a source."""

import json

from tests.fakes.models import Say
from tests.formats.debate.script import debater

FACTS = "45 of our 92 customers are on Starter. We have $840,000 and burn $45,000."
COSTS = ("costs.csv", b"item,amount\nAds,710\nRent,935\nTools,128\n")


async def marks(bot):
    found = (await bot.rows("invocations"))[-1].metadata
    return found["untraced"], found["miscalculated"]


def using(tool, arguments, answer):
    return lambda call: answer if call.after_tools else Say("", tools=[(tool, arguments)])


async def test_the_chat_speaks_up_only_for_a_wrong_figure_and_a_tap_opens_them_all(bot):
    said = "Starter is 49%{45/92}. A year costs $450,000{45000*12}. Try $299{~}. Rivals spend $347,000. Rent is $935."
    bot.models.script = lambda call: Say(said, seconds=0.3)
    await bot.say(f"/finance {FACTS}", file=COSTS)
    assert bot.last().text.endswith("Rent is $935.\n\n⚠️ $450,000 is wrong: 45000 × 12 comes to $540,000.")
    assert await marks(bot) == (["$347,000"], ["$450,000"])
    sent = [request.get("text", "") for _method, request in bot.telegram.requests]
    assert any("▍" in text for text in sent) and not any("{" in text for text in sent)
    assert not any("{4" in row.text for row in await bot.rows("notes"))

    await bot.press("Workings · 2 of 5")
    workings = bot.last().text
    assert all(each in workings for each in ("49% = 45 / 92", "Rent · amount: 935", "$299: A guess", "found\n$347,000"))


async def test_a_query_is_a_source_for_the_whole_conversation_and_an_answer_never_is(bot):
    sql = "SELECT sum(amount) FROM costs"
    bot.models.script = using("query_tables", {"sql": sql}, "Costs are $1,773, and the OSPREY market $347,000.")
    await bot.say("/finance Add these up", file=COSTS)
    answer = bot.last()
    assert "SELECT" not in bot.screen()
    await bot.press("Workings")
    assert sql in bot.last().text

    bot.models.script = using("recall_memory", {"query": "OSPREY market"}, "As I said: $1,773 and $347,000.")
    *_, recalled = await bot.say("Once more?", reply_to=answer)
    assert "earlier question, and part" in json.dumps(recalled.body) and await marks(bot) == (["$347,000"], [])

    await bot.say("/forget costs")
    await bot.press("🗑 1")
    assert "1773" not in json.dumps([row.value for row in await bot.rows("checkpoints")])


async def test_a_proposed_write_and_a_challenged_verdict_carry_no_working_and_make_no_source(bot):
    fields = {"topic": "Price", "decision": "Charge $299{~}.", "rationale": "It adds $4,500{45*100}."}
    bot.models.script = using("record_decision", fields, "Proposed.")
    await bot.say(f"/cofounder Record it. {FACTS}")
    await bot.press("Approve")
    assert "It adds $4,500." in bot.screen() and "{45" not in bot.screen()

    bot.models.script = lambda call: debater(call) if call.shape else "The market is $347,000.\n\n🟢 Go · 70%"
    await bot.say("/council Do we go? --brief")
    await bot.press("Challenge")
    turns = await bot.rows("invocations", run_id=3)
    prose = [turn for turn in turns if "347,000" in turn.assistant_response]
    assert prose and all(turn.metadata["untraced"] == ["$347,000"] for turn in prose)
