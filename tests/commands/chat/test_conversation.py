from bot.core.posts import Place
from bot.store import chats
from tests.fakes.models import Say
from tests.fakes.telegram import ADA, BEN, EVE, GROUP, ME
from tests.harness import on_both

TERMS = ("terms.txt", b"Liquidation preference: PLOVER participating.")
FORWARDED = {"forward_origin": {"type": "hidden_user", "sender_user_name": "A customer", "date": 1}}


def mention(text):
    name = f"@{ME['username']}"
    return {"text": f"{name} {text}".strip(), "entities": [{"type": "mention", "offset": 0, "length": len(name)}]}


@on_both
async def test_typed_text_goes_on_with_whoever_answered_within_the_hour(bot):
    assert not await bot.say("Hello") and list(bot.last().buttons) == ["Ask Serhii", "Ask the council"]
    (first,) = await bot.say("/finance How long is our runway?")
    await bot.pass_time(minutes=55)
    bot.models.script = lambda call: Say(status=400)
    await bot.say("This one fails")
    bot.models.script = lambda call: None
    (second,) = await bot.say("And with one more engineer?")
    await bot.pass_time(minutes=55)
    (third,) = await bot.say("And two?")
    assert [second.seat, third.seat] == ["Iryna", "Iryna"]
    order = [third.prompt.index(said) for said in (first.answer, "one more engineer", second.answer, "And two?")]
    assert order == sorted(order) and third.prompt.count(second.answer) == 1
    assert not await bot.say("Not Ben's conversation", user=BEN)

    await bot.pass_time(minutes=61)
    assert not await bot.say("Another matter")
    (fourth,) = await bot.press("Ask Serhii")
    await bot.say("/new")
    assert not await bot.say("Afresh")
    (fresh,) = await bot.press("Ask Serhii")
    assert not any(call.answer in fresh.prompt for call in (third, fourth))


async def test_a_second_thought_reaches_the_adviser_who_is_still_writing(bot):
    bot.models.script = lambda call: Say(seconds=60 if call.number == 1 else 0)
    await bot.send("/finance How long is our runway?")
    await bot.until(lambda: bot.models.calls)
    await bot.send("In euros, please")
    await bot.until(lambda: bot.models.calls[1:])
    assert bot.models.calls[1].seat == "Iryna" and "our runway" in bot.models.calls[1].prompt
    await bot.say("/cancel")


async def test_files_and_forwards_wait_for_their_question(bot):
    assert not await bot.say(file=TERMS)
    offer = bot.last()
    assert not await bot.say(file=("mrr.csv", b"month,mrr\n2026-01,4711\n2026-02,4712\n"))
    (about,) = await bot.say("Is this normal?")
    assert about.seat == "Serhii" and "PLOVER" in about.prompt and "4711" in about.prompt and not offer.buttons
    assert "Read mrr.csv" in about.prompt and bot.screen().count("Read mrr.csv") == 1

    (iryna,) = await bot.say("/finance And the price?", reply_to=bot.last())
    assert "File: terms.txt" in iryna.prompt and about.answer in iryna.prompt
    assert not await bot.say("HERON is slow", **FORWARDED)
    assert list(bot.last().buttons) == ["Ask Iryna", "Ask Serhii", "Ask the council"]
    (tapped,) = await bot.press("Ask Iryna")
    assert "HERON is slow" in tapped.prompt and iryna.answer in tapped.prompt
    assert not await bot.say("OSPREY loses drafts", **FORWARDED)
    (typed,) = await bot.say("Do we refund them?")
    assert typed.seat == "Iryna" and "OSPREY loses drafts" in typed.prompt

    await bot.say(file=("later.txt", b"KESTREL"))
    await bot.say("/new")
    assert not await bot.say("Something else")
    (captioned,) = await bot.say("Do we sign?", file=("lease.txt", b"DUNLIN"))
    assert "DUNLIN" in captioned.prompt and "KESTREL" not in captioned.prompt


async def test_a_tap_finds_its_file_a_day_later_without_reading_it_again(bot):
    await bot.say(file=TERMS)
    await bot.pass_time(days=1)
    (call,) = await bot.press("Ask Serhii")
    fetches = [method for method, _ in bot.telegram.requests if method == "getFile"]
    assert call.prompt.count("PLOVER") == 1 and len(fetches) == 1


async def test_a_reply_with_the_facts_that_a_council_lacked_is_offered_to_the_brief(bot):
    bot.models.script = lambda call: "Wait.\n\n❓ Your monthly churn\n\n🔴 Wait · 70%"
    await bot.say("/council @finance Do we hire?")
    closing = bot.last()
    await bot.say("Why do you need that?", reply_to=closing)
    assert "Keep this" not in bot.screen()
    (chair,) = await bot.say("Churn is 3% a month", reply_to=closing)
    await bot.press("Add to the brief")
    assert chair.seat == "Serhii" and [fact.text for fact in await bot.rows("facts")] == ["Churn is 3% a month"]


async def test_in_a_group_only_a_reply_or_a_mention_is_heard(bot):
    (first,) = await bot.say("/finance Runway?", chat=GROUP)
    answer = bot.last(GROUP)
    assert not await bot.say("Lunch?", chat=GROUP) and bot.last(GROUP) is answer
    (named,) = await bot.say(**mention("And in June?"), chat=GROUP, user=BEN)
    assert named.seat == "Iryna" and first.answer in named.prompt
    (other,) = await bot.say(**mention("Do we hire?"), chat=GROUP, thread=700)
    assert other.seat == "Serhii"
    (quoting,) = await bot.say("Why?", chat=GROUP, reply_to=answer, quote={"text": "of the matter", "position": 10})
    assert "\nof the matter\n" in quoting.prompt
    assert not await bot.say(**mention(""), chat=GROUP) and bot.last(GROUP).asks


async def test_settings(bot):
    (first,) = await bot.say("/finance Runway?")
    await bot.say("/settings")
    for label in ("Always ask first", "One card", "English"):
        await bot.press(label)
    assert [label for label in bot.last().buttons if "✓" in label] == ["✓ Always ask first", "✓ One card", "✓ English"]
    assert (await bot.rows("chats"))[0].settings["defaults"] == {"ask_first": True, "brief": True, "language": "en"}

    assert not await bot.say("And in June?")
    (second,) = await bot.press("Ask Iryna")
    assert first.answer in second.prompt
    assert await bot.say("A reply is a choice already", reply_to=bot.last())
    await bot.press("Just answer")
    assert await bot.say("And in July?")


async def test_under_a_single_answer(bot):
    bot.models.script = lambda call: "Dear customers,\n\nour prices rise in June."
    await bot.say("/growth Draft the HERON email")
    assert list(bot.last().buttons) == ["Ask the council"]

    bot.models.script = lambda call: "Wait.\n\n🗂 The company has *$310,000* in the bank.\n\n🔴 Wait a month · 70%"
    await bot.say("We have $310,000. Shall we send it?")
    answer, convene = bot.find("Wait a month"), bot.button("Ask the council")
    assert list(answer.buttons) == ["Ask the council", "Record decision"] and "🗂" not in answer.text
    assert not await bot.rows("facts")
    keep = bot.button("Add to the brief")
    await bot.say(f"/invite {EVE}")
    await bot.press_again(keep, user=EVE)
    assert "Only an owner" in bot.toast
    for _ in range(2):
        await bot.press_again(keep, user=ADA)
    assert [fact.text for fact in await bot.rows("facts")] == ["The company has $310,000 in the bank."]
    await bot.say("Really?")
    assert "Wait a month" in bot.last().text  # a fact that the brief has is not offered again

    bot.models.script = lambda call: None
    calls = await bot.press_again(convene)
    assert len(calls) == 6 and all("HERON" in call.prompt and "Shall we send it?" in call.prompt for call in calls)
    assert not await bot.press_again(convene)
    (chair,) = await bot.say("And if we wait?")
    assert chair.seat == "Serhii" and "Record decision" in bot.last().buttons


async def test_a_late_reply_reaches_a_waiting_run(bot):
    await bot.say("/finance --confirm Runway?")
    question = bot.last()
    await bot.pass_time(hours=5)
    assert not await bot.say("Perhaps", reply_to=question) and "one of its buttons" in bot.last().text
    assert len(await bot.say("yes", reply_to=question)) == 1

    bot.models.script = lambda call: {"debatable": False, "motion": "", "question": "What hurts?"}
    await bot.say("/grill I am uneasy")
    question = bot.last()
    await bot.pass_time(hours=5)
    (interviewer,) = await bot.say("Refunds doubled", reply_to=question)
    assert interviewer.shape and "Refunds doubled" in interviewer.prompt


async def test_start_and_help_teach_three_things_and_keep_every_command_in_reach(bot):
    await bot.say("/help")
    assert all(word in bot.last().text for word in ("/council", "/company", "/decided"))
    assert "/budget" not in bot.last().text
    listed = ""
    for section in list(bot.last().buttons):
        await bot.press(section)
        listed += bot.last().text
    assert [name for name in bot.services.routes.commands if f"/{name}:" not in listed] == []
    assert "/finance: Ask Iryna (Finance)" in listed
    assert len(bot.telegram.menu) < 10 and bot.telegram.menu[-1] == "help"

    await bot.say("/start")
    await bot.press("What else")
    assert len(await bot.press("Try a council")) == 6
    await bot.say("/start", chat=GROUP)
    assert "privacy mode" in bot.last(GROUP).text and "add my name" in bot.last(GROUP).text


async def test_an_adviser_named_with_only_flags_asks_for_the_question(bot):
    assert not await bot.say("@finance --dry-run") and "What do you want to ask" in bot.last().text
    assert not await bot.say("Can we hire?") and "Dry run" in bot.last().text and "Iryna" in bot.last().text


async def test_a_prompt_whose_handler_fails_does_not_catch_the_next_message_too(bot):
    await bot.start()
    await bot.db.transact(chats.open_prompt, Place(chat=ADA), ADA, "question", {"command": "gone", "before": ""})
    await bot.say("Can we hire?")
    assert "Something went wrong" in bot.last().text
    await bot.say("Can we hire?")
    assert "Ask the council" in str(bot.last().buttons)
