import re

import pytest

from bot.store import members, migrate
from bot.telegram.client import TelegramDoor
from tests.fakes.models import Say
from tests.fakes.telegram import ADA, ANONYMOUS, BEN, EVE, GROUP, ME, anonymously, person
from tests.harness import on_both


def code_in(text):
    return re.search(r"t\.me/board_bot\?start=([\w-]+)", text)[1]


async def test_a_stranger_is_told_once_and_costs_nothing(bot):
    await bot.say("/finance Is HERON affordable?", chat=GROUP)
    for text in ("/council Hire?", "/audit", "/start", "/start guess", "hello"):
        await bot.say(text, user=EVE)
    await bot.say("chatter", user=EVE, chat=GROUP)
    await bot.say("And at half price?", user=EVE, chat=GROUP, reply_to=bot.last(GROUP))
    await bot.press_again((bot.last(GROUP), "transcript:1"), user=EVE)

    (refusal,) = bot.messages(EVE)
    assert str(EVE) in refusal.text and str(EVE) in bot.toast
    assert len(bot.models.calls) == len(bot.messages(GROUP)) == 1


@on_both
async def test_pairing_inviting_and_removing(bot):
    bot.env["COUNCIL_ALLOWED_USERS"] = ""
    await bot.start()
    pairing = code_in(bot.announced[0])
    await bot.say(f"/start {pairing}")
    await bot.say(f"/start {pairing}", user=EVE)
    assert "private" in bot.screen(EVE) and len(await bot.press("Try a council")) == 6

    await bot.say("/invite")
    await bot.say(f"/start {code_in(bot.last().text)}", user=BEN)
    assert len(await bot.say("/eng Am I in?", user=BEN)) == 1
    await bot.say("/invite", user=BEN)
    assert "Only an owner" in bot.last(BEN).text

    await bot.say("/members")
    await bot.press("Remove Ben")
    assert await bot.say("/eng Am I in?", user=BEN) == [] and "Ben" not in bot.last().text
    await bot.restart()
    assert not any("t.me" in line for line in bot.announced)


async def test_an_invitation_expires_and_a_group_invites_by_reply(bot):
    await bot.say("/invite")
    await bot.pass_time(days=8)
    await bot.say(f"/start {code_in(bot.last().text)}", user=EVE)
    assert not await bot.rows("members")

    await bot.say("/invite", chat=GROUP)
    assert "t.me" not in bot.screen(GROUP)
    await bot.say("/invite", chat=GROUP, reply_to=await bot.send("Hi all", chat=GROUP, user=EVE))
    assert [(member.name, member.owner) for member in await bot.rows("members")] == [("Eve", False)]


async def test_an_id_that_all_of_telegram_shares_is_never_a_member(bot):
    await bot.say("/invite", chat=GROUP, reply_to=await bot.send("Hello", **anonymously()))
    assert "shares that id" in bot.last(GROUP).text
    await bot.say("/invite 136817688 owner")
    await bot.say("/invite")
    await bot.say(f"/start {code_in(bot.last().text)}", **anonymously())
    assert not await bot.rows("members") and "as yourself" in bot.last(GROUP).text


@on_both
@pytest.mark.parametrize(("owners", "inviters"), [([], [None]), ([EVE], [EVE]), ([EVE, ANONYMOUS["id"]], [])])
async def test_the_first_releases_members_and_invitations_are_converted(bot, owners, inviters):
    async with bot.db.write() as tx:
        await migrate.upgrade(tx, "0007")
        for owner in owners:
            await members.add(tx, owner, "An owner", owner=True)
        await members.invite(tx, owner=True)
    await bot.start()
    assert [member.user_id for member in await bot.rows("members")] == owners[:1]
    assert [invite.invited_by for invite in await bot.rows("invites")] == inviters


@on_both
async def test_removing_an_owner_ends_their_runs_and_invitations(bot):
    await bot.say(f"/invite {EVE} owner")
    for user in (EVE, BEN, ADA):
        await bot.say("/invite owner", user=user)
        await bot.say("/council Hire? --confirm", user=user)
    await bot.say("/members")
    await bot.press("Remove")
    assert await bot.statuses() == ["cancelled", "waiting", "waiting"] and "no longer" in bot.last(EVE).text

    bot.env["COUNCIL_ALLOWED_USERS"] = str(ADA)
    await bot.restart()
    assert await bot.statuses() == ["cancelled", "cancelled", "waiting"]
    for guest, inviter in enumerate((EVE, BEN, ADA), 1):
        await bot.say(f"/start {code_in(bot.screen(inviter))}", user=guest)
    assert [member.user_id for member in await bot.rows("members")] == [3]


async def test_someone_removed_during_their_download_starts_nothing(bot, monkeypatch):
    async def fetch(door, attachment):
        await bot.db.transact(members.remove, EVE)
        return b"A memo"

    monkeypatch.setattr(TelegramDoor, "fetch", fetch)
    await bot.say(f"/invite {EVE}")
    assert await bot.say("/eng Sound?", user=EVE, file=("memo.txt", b"A memo")) == []
    assert "no longer a member" in bot.last(EVE).text


async def test_a_run_is_steered_by_its_asker_or_an_owner(bot):
    await bot.say(f"/invite {EVE}")
    bot.models.script = lambda call: Say(status=400) if call.number == 1 else None
    await bot.say("/eng Mine?", chat=GROUP)
    await bot.say("/council Mine too? --confirm", chat=GROUP)
    for label in ("Resume", "Yes", "^No"):
        assert await bot.press(label, chat=GROUP, user=EVE) == [] and "who started it" in bot.toast
    await bot.say("/cancel", chat=GROUP, user=EVE)
    assert await bot.statuses() == ["failed", "waiting"]

    assert len(await bot.press("Resume", chat=GROUP, user=BEN)) == 1
    await bot.say("/help")
    await bot.press_again((bot.last(), "transcript:1"))
    assert "no run 1" in bot.toast


async def test_plain_text_costs_nothing_until_a_tap_and_two_taps_pay_once(bot):
    assert await bot.say("Do we hire?") + await bot.say("Do we hire?", chat=GROUP) == []
    assert bot.last().keyboard == [["Ask Serhii", "Ask the council"]] and not bot.messages(GROUP)
    tap = bot.button("Serhii")
    assert [call.seat for call in await bot.press_again(tap) + await bot.press_again(tap)] == ["Serhii"]


async def test_help_the_menu_and_the_group_greeting(bot):
    await bot.say("/help")
    assert "/council" in bot.last().text and bot.telegram.menu[0] == "council"
    await bot.say("/help council")
    assert "--parallel" in bot.last().text
    await bot.say("/counsil Hire?")
    assert "Did you mean /council?" in bot.last().text

    states = {"old_chat_member": {"status": "left", "user": ME}, "new_chat_member": {"status": "member", "user": ME}}
    bot.telegram.push(my_chat_member={"chat": {"id": GROUP, "type": "group"}, "from": person(ADA), "date": 1, **states})
    await bot.say(chat=GROUP, new_chat_members=[ME])
    await bot.say("/weather", chat=GROUP)
    await bot.say("/council@other_bot Hire?", chat=GROUP)
    (greeting,) = bot.messages(GROUP)
    assert "privacy mode" in greeting.text
