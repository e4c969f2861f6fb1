from tests.commands.decisions.script import script
from tests.fakes.telegram import ADA, BEN, GROUP


def offers(bot, chat=ADA):
    return [shown for shown in bot.messages(chat) if "only this chat has" in shown.text]


async def test_the_asker_alone_is_told_what_the_group_lacks(bot):
    script(bot)
    await bot.say(file=("KESTREL term sheet.md", b"The investor has a veto over any sale."))
    await bot.say(file=("OSPREY payroll.csv", b"name,salary\nAnn,100\nBob,200\n"))
    await bot.say("/decided We charge HERON teams $49.")
    await bot.say("/legal Do we sign the term sheet?", chat=GROUP, user=BEN)
    await bot.say("/eng Is the sale of the rewrite wise?", chat=GROUP)
    assert not offers(bot) and not offers(bot, BEN)

    asked = len(bot.models.calls)
    for question in ("Do we sign the term sheet?", "And the term sheet?", "Is our payroll high, given our pricing?"):
        await bot.say(f"/finance {question}", chat=GROUP)
    sheet, decision, payroll = offers(bot)
    assert "KESTREL" in sheet.text and "HERON" in decision.text and "OSPREY" in payroll.text
    seen_there = bot.screen(GROUP) + "".join(call.prompt for call in bot.models.calls[asked:])
    assert not any(secret in seen_there for secret in ("KESTREL", "HERON", "OSPREY"))

    for offer in (sheet, payroll):
        await bot.press_again((offer, offer.buttons["Share"]))
    (call,) = await bot.say("/legal Who has a veto in the term sheet?", chat=GROUP)
    assert "over any sale" in call.prompt and "osprey_payroll" in call.prompt
