from tests.fakes.telegram import BEN, GROUP
from tests.harness import on_both


@on_both
async def test_a_reply_continues_with_that_persona_in_that_chat_only(bot):
    deck = ("deck.md", b"KESTREL is our edge")
    pm, finance, chair = await bot.say("/council @pm @finance Do we hire for HERON?", chat=GROUP, thread=700, file=deck)
    answer, closing = bot.find(finance.answer, GROUP), bot.last(GROUP)
    await bot.restart()

    (first,) = await bot.say("At half the salary?", chat=GROUP, thread=700, user=BEN, reply_to=answer)
    assert first.seat == "Iryna" and bot.last(GROUP).thread == 700
    assert all(said in first.prompt for said in ("HERON", "KESTREL", pm.answer, finance.answer, chair.answer))

    await bot.pass_time(days=40)  # the outbox has been pruned by now
    (second,) = await bot.say("And part-time?", chat=GROUP, thread=700, reply_to=bot.last(GROUP))
    order = [second.prompt.index(said) for said in (finance.answer, "half the salary", first.answer, "And part-time?")]
    assert second.seat == "Iryna" and order == sorted(order) and "KESTREL" in second.prompt

    (third,) = await bot.say(chat=GROUP, thread=700, reply_to=closing, file=("offer.txt", b"OSPREY asks 90k"))
    assert third.seat == "Serhii" and "OSPREY" in third.prompt
    assert "part-time" not in third.prompt.partition("The conversation so far")[2]

    same_id = bot.telegram.message("Something else") | {"message_id": answer.id}  # each chat counts its own messages
    assert not await bot.say("And here?", reply_to=same_id)
    (private,) = await bot.press("Ask Serhii")
    assert "HERON" not in private.prompt and finance.answer not in private.prompt
