"""A group's rights, its pace, and its upgrade to a supergroup."""

import asyncio
import itertools
from datetime import UTC, date, datetime
from unittest.mock import patch

import pytest
import sqlalchemy as sa

from bot.store import chats, schema, supergroups
from bot.store.types import Dollars, Micros, Moment
from bot.telegram.pacing import Limits
from tests.fakes.telegram import ADA, BEN, GROUP, Refusal
from tests.harness import on_both
from tests.telegram.answers import message_of

OLD = -7


async def test_a_group_gets_twenty_requests_in_any_minute():
    times = [0.0]

    async def sleep(seconds):
        times.append(times[-1] + seconds)

    allowance = Limits().of_chat(GROUP).allowance
    with patch("bot.telegram.pacing.asyncio", sleep=sleep), patch("bot.telegram.pacing.time") as clock:
        clock.monotonic = lambda: times[-1]
        for _ in range(70):
            await allowance.take()
    sent = times[1:]
    assert all(later - earlier > 60 for earlier, later in zip(sent, sent[20:], strict=False)) and sent[-1] < 190


async def test_a_prompt_opens_only_the_askers_reply_box(bot):
    await bot.say("/company We sell to dentists.", chat=GROUP)
    await bot.press("Show brief", chat=GROUP)
    await bot.press("Add", chat=GROUP, user=BEN)
    prompt = bot.last(GROUP)
    assert prompt.asks and prompt.selective and f"tg://user?id={BEN}" in prompt.html
    assert prompt.entities[0][0] == "mentionname"


async def test_where_pictures_and_files_are_banned_words_go_instead(bot):
    bot.telegram.banned[GROUP] = {"photos", "documents"}
    await bot.say("/budget", chat=GROUP)
    assert "$100.00 left today" in bot.last(GROUP).text
    await bot.say("/council @eng @pm Hire?", chat=GROUP)
    await bot.press("Transcript", chat=GROUP)
    assert "may not send files" in bot.last(GROUP).text and not bot.messages(ADA)


@on_both
async def test_a_muted_bot_stops_spending_and_tells_the_asker(bot):
    bot.telegram.banned[GROUP], bot.models.seconds = {"text messages"}, 30
    assert len(await bot.say("/council Do we hire?", chat=GROUP)) <= 1
    (notice,) = bot.messages(ADA)
    assert "Do we hire?" in notice.text and notice.rang and await bot.statuses() == ["cancelled"]

    bot.models.seconds = 0
    (call,) = await bot.say("/eng Rewrite?", chat=GROUP)
    assert bot.find(call.answer, ADA)
    await bot.say("/help", chat=GROUP, user=BEN)
    await bot.say("/audit", chat=GROUP, user=BEN)
    assert "muted" in bot.last(BEN).text


@pytest.mark.parametrize("chat", [GROUP, BEN], ids=["removed", "blocked"])
async def test_a_bot_that_is_shut_out_stops_its_runs_and_the_digest(bot, chat):
    bot.models.seconds = 60
    await bot.say("/digest 08:00", chat=chat, user=BEN)
    assert await bot.rows("schedule")
    await bot.send("/eng Rewrite?", chat=chat, user=BEN)
    await bot.until(lambda: bot.models.calls)
    bot.telegram.set_status(chat, "kicked", user=BEN)
    await bot.settle()
    assert await bot.statuses() == ["cancelled"] and not await bot.rows("schedule")
    assert ("I stopped run 1" in bot.screen(BEN)) == (chat == GROUP)


async def test_an_upgrade_in_mid_run_loses_no_answer(bot):
    def upgraded(method, parameters):
        if parameters.get("chat_id") == str(OLD) and "View 0002" in parameters.get("text", ""):
            raise Refusal("Bad Request: group chat was upgraded", migrate_to_chat_id=GROUP)

    bot.telegram.fault = upgraded
    calls = await bot.say("/council @eng @pm Hire?", chat=OLD)
    assert all(message_of(bot, call, GROUP) for call in calls[1:])
    assert [run.chat_id for run in await bot.rows("runs")] == [GROUP]


async def test_an_upgrade_in_any_order_greets_nobody_and_brings_a_waiting_question_along(bot):
    for number, order in enumerate(itertools.permutations(range(3))):
        old, new = OLD - number, GROUP - number
        await bot.say("/council @eng @pm Hire? --confirm", chat=old)
        bot.telegram.upgraded[old] = new
        for step in order:
            if step == 0:
                bot.telegram.set_status(new, "member", was="left")
            else:
                await bot.send(
                    **[{"chat": old, "migrate_to_chat_id": new}, {"chat": new, "migrate_from_chat_id": old}][step - 1]
                )
            await asyncio.sleep(0.01)
        await bot.settle()
        (question,) = bot.messages(new)
        assert "Yes" in question.buttons
    assert len(await bot.press("Yes", chat=new)) == 3


def sample(column, number):
    """A value of the column's type, which differs from row to row only where it must."""
    if column.foreign_keys or column.unique:
        return str(number) if isinstance(column.type, schema.Words) else number
    samples = [
        (Moment, datetime.now(UTC)),
        (sa.Date, date(2026, 1, 1)),
        (sa.Boolean, False),
        (sa.JSON, {}),
        (sa.LargeBinary, b""),
        (schema.Words, "completed"),
        ((Dollars, Micros, sa.Integer, sa.Double), 1),
    ]
    return next(value for kind, value in samples if isinstance(column.type, kind))


@on_both
async def test_an_upgrade_moves_every_table_though_the_new_chat_has_rows(bot):
    await bot.start()
    await bot.stop()
    tables = [table for table in schema.metadata.sorted_tables if "chat_id" in table.c]
    moving = [table for table in tables if table.name not in ("lanes", "sent")]
    async with bot.db.write() as tx:
        for table, (number, chat) in itertools.product(moving, [(1, OLD), (2, GROUP)]):
            required = [column for column in table.c if not column.nullable]
            row = {column.name: sample(column, number) for column in required} | {"chat_id": chat}
            keyed_elsewhere = [] if "chat_id" in table.primary_key.columns else table.primary_key
            for key in keyed_elsewhere:
                row[key.name] = str(number) if isinstance(key.type, schema.Words) else number
            await tx.run(table.insert().values(row))
        await chats.configure(tx, OLD, preset="old", language="uk")
        await chats.configure(tx, GROUP, preset="new")

    for _ in range(2):
        await bot.db.transact(supergroups.move, OLD, GROUP)

    for table in moving:
        assert {row.chat_id for row in await bot.rows(table.name)} == {GROUP}, table.name
    assert len(await bot.rows("runs")) == len(await bot.rows("notes")) == len(await bot.rows("note_terms")) == 2
    assert [row.name for row in await bot.rows("datasets")] == ["completed_before", "completed"]
    assert await bot.db.look(chats.settings, GROUP) == {"preset": "new", "language": "uk"}
