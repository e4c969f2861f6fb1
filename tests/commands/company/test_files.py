from tests.commands.decisions.script import decide, script
from tests.fakes.telegram import BEN, GROUP
from tests.harness import on_both

MEMO = ("*memo*.txt", b"The KESTREL round closes in May.")
TABLE = ("Revenue.csv", b"client,mrr\nHERON,5\nOther,6\n")


async def test_files_are_listed_opened_asked_about_and_forgotten(bot):
    await bot.say("/files")
    assert "no files yet" in bot.last().text
    await bot.say("/pm Sound?", file=MEMO)
    for number in range(8):
        await bot.say(file=(f"later-{number}.txt", b"Nothing much."))
    await bot.say("/new")
    await bot.say("/files")
    assert "9 files" in bot.last().text and "memo" not in bot.last().text
    await bot.press("Older")
    await bot.press("memo")
    assert "*memo*.txt" in bot.last().text and "KESTREL" in bot.last().text
    await bot.press("Download")
    assert bot.last().file[1] == MEMO[1]
    await bot.press("Ask about it")
    assert "KESTREL" in (await bot.say("/eng Thoughts?"))[0].prompt
    forget = bot.button("^Forget$")
    await bot.say("/help", user=BEN)
    await bot.press_again((bot.last(BEN), forget[1]), user=BEN)
    assert len(await bot.rows("documents")) == 9
    await bot.press_again(forget)
    assert len(await bot.rows("documents")) == 8


@on_both
async def test_nothing_crosses_to_a_group_until_it_is_shared(bot):
    script(bot)
    await decide(bot)
    await bot.say(file=MEMO)
    await bot.say(file=TABLE)
    await bot.press_again((bot.last(), "share:decision:1"))
    assert "no group" in bot.toast
    await bot.say("/help", chat=GROUP, user=BEN)
    await bot.press_again((bot.last(), f"share-with:file:1:{GROUP}"))
    (before,) = await bot.say("/pm Is the round on time?", chat=GROUP)

    for name in ("memo", "revenue", None):
        if name:
            await bot.say("/files")
            await bot.press(name)
        await bot.press_again(bot.button("^Share$") if name else (bot.last(), "share:decision:1"))
        group = bot.last(), *bot.last().buttons.values()
        await bot.press_again(group)
        await bot.press_again(group)
    (after,) = await bot.say("/pm Is the round on time?", chat=GROUP, user=BEN)
    for word in ("KESTREL", "HERON", "Charge new teams"):
        assert word in after.prompt and word not in before.prompt
    (copy,) = await bot.rows("decisions", chat_id=GROUP)
    assert (copy.run_id, copy.dissent) == (None, None) and bot.screen(GROUP).count("Ada shared") == 3
