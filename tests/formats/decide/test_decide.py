import re

from tests.fakes.models import Say
from tests.formats.decide.script import FLAT, OPTIONS, SEAT, USAGE, all_for, board, shown_to
from tests.harness import on_both

QUESTION = "/decide My HERON gut says flat. Flat, per seat or by usage?"


async def choices(bot):
    return {turn.step: turn.metadata.get("choice") for turn in await bot.rows("invocations") if turn.step != "frame"}


@on_both
async def test_blind_rotated_ballots_and_one_card(bot):
    await bot.say("/finance I love the OSPREY plan. Can we afford it?")
    before = len(bot.messages())
    script, pry = board(all_for(USAGE, Daryna=FLAT)), Say("", tools=[("recall_memory", {"query": "love afford"})])
    bot.models.script = lambda call: pry if call.seat == "Iryna" and not call.after_tools else script(call)
    frame, *ballots, verdict = [call for call in await bot.say(QUESTION) if call.seat != "Iryna" or call.after_tools]

    assert "HERON" in frame.prompt
    assert not any(lean in call.prompt for call in (*ballots, verdict) for lean in ("HERON", "OSPREY"))
    assert {call.seat for call in ballots} == {"Iryna", "Daryna", "Olena"}  # a price calls for product, not for servers
    assert sorted(next(iter(shown_to(call))) for call in ballots) == sorted(OPTIONS)
    assert all("pay by card" in call.prompt and call.answer in verdict.prompt for call in ballots)
    assert f"Ranking: {FLAT} > " in verdict.prompt
    assert "🗳" not in verdict.prompt.rpartition("</count-")[0]
    *_, last = await bot.rows("invocations")
    assert (last.metadata["choice"], last.metadata["winner"]) == (USAGE, USAGE)

    progress, card = bot.messages()[before:]
    assert card.rang and not progress.rang and card.text.startswith("Serhii would take a price by usage.")
    assert f"✅ {USAGE}: Iryna, Olena" in card.text and "Daryna: View" in card.text
    assert await bot.press("Daryna") == [] and f"🗳 {FLAT} > " in bot.last().text
    (follow_up,) = await bot.say("Why flat?", reply_to=bot.last())
    assert follow_up.seat == "Daryna"


async def test_the_card_says_when_the_board_was_split_or_overruled_and_stays_short(bot):
    bot.models.script = board(options=[FLAT, SEAT])
    assert len(await bot.say(QUESTION)) == 1 + 4 + 1
    assert (await bot.rows("invocations"))[-1].metadata["winner"] is None and "was split" in bot.last().text

    long = [f"{option} {'and more ' * 30}".strip() for option in (*OPTIONS, "Free", "Ads")]
    script = board(all_for(long[0], Serhii=long[1]), options=long, question="Which of them, " * 40)
    bot.models.script = lambda call: (
        script(call) if call.shape else script(call).replace("\n\n", " word" * 300 + "\n", 1)
    )
    await bot.say(QUESTION)
    assert "Serhii went against the board" in bot.last().text and len(bot.last().text.split()) <= 250


async def test_a_ballot_that_fails_or_is_garbled_is_named_and_resume_asks_only_those(bot):
    script, trouble = board(all_for(SEAT)), {"Daryna": "🗳 A > A", "Olena": Say(status=400)}
    bot.models.script = lambda call: trouble.get(call.seat) or script(call)
    await bot.say(QUESTION)
    assert all(words in bot.last().text for words in ("No verdict", "Olena could not", "be read: Daryna"))
    del trouble["Olena"]
    assert sorted(call.seat for call in await bot.press("Resume")) == ["Daryna", "Olena", "Serhii"]
    assert f"✅ {SEAT}: Iryna, Olena" in bot.last().text and "be read: Daryna" in bot.last().text
    assert (await choices(bot))["ballot/legal"] is None


async def test_a_frame_may_name_advisers_by_role_and_no_example_favours_a_letter(bot):
    bot.models.script = board(advisers=["Legal", "Product", "Engineering"])
    _frame, *ballots, verdict = await bot.say(QUESTION)
    assert {call.seat for call in ballots} == {"Daryna", "Olena", "Artem"}
    assert all(re.findall("🗳 ([A-E])", call.prompt) == ["A", "B", "C"] for call in (*ballots, verdict))


async def test_missing_facts_are_asked_for_before_the_seats_are_paid(bot):
    bot.models.script = board(missing=["What is the churn?", "How many seats has a clinic?"])
    assert len(await bot.say(QUESTION)) == 1 and "How many seats" in bot.last().text
    assert all("KESTREL" in call.prompt for call in await bot.say("Churn is KESTREL."))
    await bot.press("brief")
    assert "KESTREL" in (await bot.rows("facts"))[0].text

    await bot.say(QUESTION)
    assert all("could not say" in call.prompt for call in await bot.press("Go on without"))
    assert await bot.statuses() == ["completed"] * 2


async def test_a_dropped_figure_costs_the_frame_its_retry_and_still_reaches_the_seats(bot):
    bot.models.script = board(facts=["There are 140 clinics."])
    first, second, *others = await bot.say(f"{QUESTION} We have 140 clinics and $11,200 MRR.")
    assert first.shape == second.shape == "Frame" and "must keep these figures" in second.prompt
    assert all("$11,200 MRR" in call.prompt and "HERON" not in call.prompt for call in others)


async def test_no_choice_goes_to_the_council_and_a_garbled_frame_to_nobody(bot):
    bot.models.script = board(options=[])
    calls = await bot.say("/decide Why is growth flat?")
    assert [call.seat for call in calls[1:]] == ["Oleksii", "Artem", "Olena", "Marta", "Iryna", "Serhii"]
    assert bot.find("goes to /council") and not any((await choices(bot)).values())

    bot.models.script = board(options=["Flat", "flat."])
    assert [call.shape for call in await bot.say(QUESTION)] == ["Frame"] * 2
    assert await bot.statuses() == ["completed", "failed"]


async def test_the_council_that_takes_over_is_brief_and_parallel_where_councils_are(bot):
    bot.config["defaults"] = {"brief": True, "parallel": True}
    bot.models.script, bot.models.seconds = board(options=[]), 0.5
    _frame, *specialists, _chair = await bot.say("/decide Why is growth flat?")
    assert len(specialists) == 5 and specialists[1].started < specialists[0].ended
    assert "📈 Marta" in bot.last().buttons and len(bot.messages()) < 6


async def test_in_the_terminal(bot):
    bot.models.script = board(all_for(SEAT))
    done = await bot.terminal("decide", "Flat, per seat or by usage?")
    assert done.status == 0 and f"✅ {SEAT}" in done.out


async def test_a_follow_up_is_told_each_seats_words_and_no_ballots_letters(bot):
    bot.models.script = board(all_for(SEAT))
    await bot.say("/decide Flat, per seat or metered?")
    bot.models.script = lambda call: None
    (call,) = await bot.say("Why that one?", reply_to=bot.last())
    assert call.prompt.count("Serhii would take a price per seat") == 1 and "🗳" not in call.prompt
