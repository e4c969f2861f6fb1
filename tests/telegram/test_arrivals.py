"""What people send is read as they meant it."""

import asyncio
import time
from dataclasses import replace

import pytest
from telegram import Update, User

from bot.telegram.client import TelegramDoor
from bot.telegram.incoming import incoming_of
from tests.fakes.telegram import ADA, BEN, EVE, GROUP, ME, Refusal, Telegram, forwarded, person
from tests.formats.review.script import EPIC
from tests.harness import on_both
from tests.telegram.faults import once


def read(text="", **how):
    update = Update.de_json({"update_id": 1, "message": Telegram().message(text, **how)})
    return incoming_of([update], User.de_json(ME))


async def test_a_download_waits_out_the_flood_limit(bot):
    asked = []

    def flood(method, _):
        if method == "getFile":
            asked.append(time.monotonic())
            if asked[-1] - asked[0] < 4:
                raise Refusal("Too Many Requests", 429, retry_after=4)

    bot.telegram.fault = flood
    (call,) = await bot.say("/eng Sound?", file=EPIC)
    assert "412 customers" in call.prompt


async def test_an_update_runs_once_and_an_edit_or_an_odd_one_starts_nothing(bot):
    asked = await bot.send("/eng Hire?")
    update = bot.telegram.unconfirmed[-1]
    await bot.settle()
    await bot.restart()
    bot.telegram.unconfirmed.append(update)
    bot.telegram.push(edited_message=asked | {"text": "/eng Hire two?"})
    bot.telegram.push(message={"nonsense": True})
    await bot.say("/help")
    assert len(bot.models.calls) == 1 and "/council" in bot.last().text


async def test_a_split_paste_and_an_album_are_one_request_each(bot):
    first = "/eng " + "x" * 4088 + "HER"
    await bot.send(first)
    await bot.send("ON " + "y" * 2500)
    (call,) = await bot.say("Do we sign?")
    assert "xHERON y" in call.prompt and "y\nDo we sign?" in call.prompt

    await bot.send(file=("a.txt", b"ALPHA"), media_group_id="g")
    await bot.send("/eng Compare", file=("b.txt", b"BETA"), media_group_id="g")
    (call,) = await bot.say(file=("c.txt", b"GAMMA"), media_group_id="g")
    assert all(word in call.prompt for word in ("ALPHA", "BETA", "GAMMA", "Compare"))


def test_typed_code_and_links_are_put_back():
    entities = [{"type": "code", "offset": 8, "length": 3}]
    entities += [{"type": "text_link", "offset": 15, "length": 4, "url": "https://a.example/x"}]
    assert read("/eng 🚀 a*b vs this?", entities=entities).text == "🚀 `a*b` vs [this](https://a.example/x)?"


async def test_an_unreadable_file_is_named_before_any_spend(bot):
    for file, words in ((("deck.pdf", b"%PDF-1.7 cut"), "deck.pdf"), (("big.txt", bytes(21 * 2**20)), "20 MB")):
        assert await bot.say("/council Ready?", file=file) == [] and words in bot.last().text
    assert await bot.statuses() == []


@pytest.mark.parametrize("comment_at", [0, 2], ids=["comment first", "comment last"])
async def test_forwards_and_their_comment_are_one_request(bot, comment_at):
    messages = [("HERON is slow --dry-run", forwarded()), ("OSPREY loses drafts", forwarded("Olha"))]
    messages.insert(comment_at, ("/pm Which first?", {}))
    for text, how in messages:
        await bot.send(text, **how)
    await bot.settle()
    (call,) = bot.models.calls
    assert all(words in call.prompt for words in ("HERON", "OSPREY", "Olha"))
    assert [run.question for run in await bot.rows("runs")] == ["Which first?"]
    assert not any("Ask the council" in message.buttons for message in bot.messages())
    seats = await bot.press("Take these to the council")
    assert len(seats) == 6 and all("HERON" in seat.prompt and "OSPREY" in seat.prompt for seat in seats)


async def test_forwards_alone_get_one_offer_and_are_never_obeyed(bot):
    await bot.send(f"/invite {EVE} owner", **forwarded())
    await bot.send(f"/invite {EVE} owner", via_bot={"id": 7, "is_bot": True, "first_name": "Gif"})
    await bot.say("/council Hire?", file=("a.txt", b"ALPHA"), **forwarded())
    (offer,) = bot.messages()
    assert "Ask the council" in offer.buttons and not bot.models.calls and not await bot.rows("members")


@on_both
async def test_a_backlog_goes_by_when_each_message_was_sent(bot):
    bot.env["COUNCIL_RATE_LIMIT_SECONDS"] = "60"
    now = int(time.time())
    await bot.send("/council @eng @pm " + "Long. " * 400, date=now - 7200)
    await bot.send("HERON is slow", date=now - 7000, **forwarded())
    await bot.send("/council @eng @pm Second?", date=now - 3600)
    await bot.send("/council @eng @pm Too soon?", date=now - 3590)
    await bot.say("/council @eng @pm Now?")
    assert await bot.statuses() == ["completed", "completed", "refused", "completed"]
    assert "HERON" not in bot.models.calls[0].prompt


async def test_a_file_that_is_briefly_unavailable_is_tried_again(bot):
    unavailable = Refusal("Bad Request: wrong file_id or the file is temporarily unavailable")
    bot.telegram.fault = once(unavailable, lambda method, text: method == "getFile")
    (call,) = await bot.say("/eng Sound?", file=EPIC)
    assert "412 customers" in call.prompt and bot.telegram.fault.struck


@pytest.fixture
def slow_download(monkeypatch):
    """Two events: one that a download sets as it begins, and one that it waits for."""
    downloading, downloaded, fetch = asyncio.Event(), asyncio.Event(), TelegramDoor.fetch

    async def slowly(door, attachment):
        downloading.set()
        await downloaded.wait()
        return await fetch(door, attachment)

    monkeypatch.setattr(TelegramDoor, "fetch", slowly)
    return downloading, downloaded


async def test_a_request_has_a_head_start_on_the_next(bot, slow_download):
    downloading, downloaded = slow_download
    bot.limits = replace(bot.limits, head_start=600)
    await bot.send("/eng First?", file=EPIC)
    await downloading.wait()
    await bot.send("/eng Second?", user=BEN)
    await asyncio.sleep(1)  # time enough to overtake
    downloaded.set()
    await bot.settle()
    assert [run.user_id for run in await bot.rows("runs")] == [ADA, BEN]


async def test_a_slow_download_does_not_hold_up_anybody_else(bot, slow_download):
    downloading, downloaded = slow_download
    await bot.send("/eng First?", file=EPIC)
    await downloading.wait()
    await bot.send("/eng Second?", user=BEN)
    await bot.until(lambda: bot.models.calls)
    downloaded.set()
    await bot.settle()
    assert [run.user_id for run in await bot.rows("runs")] == [BEN, ADA]


async def test_cancel_does_not_wait_for_a_download_and_withdraws_its_request(bot, slow_download):
    downloading, downloaded = slow_download
    await bot.say("/council First? --confirm")
    await bot.send("/eng Second?", file=EPIC)
    await downloading.wait()
    bot.telegram.press(*bot.button("^No"))
    await bot.until(lambda: "cancelled" in bot.screen())

    await bot.say("/cancel")
    assert bot.find("stopped reading")
    downloaded.set()
    await bot.until(lambda: "getFile" in dict(bot.telegram.requests))
    await bot.say("/eng Third?", file=EPIC)
    assert [run.question for run in await bot.rows("runs")] == ["First?", "Third?"]


def test_a_rich_message_keeps_its_words_and_pictures():
    def paragraph(*text):
        return {"type": "paragraph", "text": list(text)}

    link = {"type": "url", "text": {"type": "bold", "text": "the deck"}, "url": "https://a.example/d"}
    task = {"label": "1.", "has_checkbox": True, "is_checked": True, "blocks": [paragraph("Hire")]}
    blocks = [
        paragraph({"type": "bot_command", "text": "/pm", "bot_command": "/pm"}, " See ", link),
        {"type": "heading", "size": 2, "text": "Plan"},
        {"type": "list", "items": [task, {"label": "2.", "blocks": [paragraph("Sell")]}]},
        {"type": "table", "cells": [[{"text": "Pro"}, {}, {"text": "4,200"}]]},
        {"type": "divider"},
        {"type": "details", "summary": "More", "blocks": [{"type": "pre", "text": "x < 2", "language": "sql"}]},
        {"type": "photo", "photo": [{"file_id": "small"}, {"file_id": "large"}], "caption": {"text": "Churn"}},
        {"type": "not_invented_yet", "text": "Still read"},
    ]
    incoming = read(rich_message={"blocks": blocks})
    assert incoming.command == "pm" and [each.ref for each in incoming.attachments] == ["large"]
    assert incoming.text.split("\n\n") == [
        "See [the deck](https://a.example/d)",
        "## Plan",
        "1. [x] Hire\n2. Sell",
        "| Pro |  | 4,200 |",
        "More\n```sql\nx < 2\n```",
        "Churn",
        "Still read",
    ]


def test_checklists_contacts_and_struck_words_are_read():
    tasks = [{"id": 1, "text": "Deck", "completion_date": 5}, {"id": 2, "text": "Model"}]
    assert read(checklist={"title": "Seed", "tasks": tasks}).text == "Seed\n- [x] Deck\n- [ ] Model"
    assert read(contact={"first_name": "Olha", "phone_number": "+100"}).text == "Olha +100"
    both = [{"type": kind, "offset": 0, "length": 3} for kind in ("strikethrough", "code")]
    assert read("$40 $50", entities=both).text == "~~`$40`~~ $50"


def test_a_reply_has_the_words_that_it_quoted():
    memo, quote = Telegram().message("Raise now. Hire later.", user=BEN), {"text": "Hire later.", "position": 11}
    whole, part = read("Why?", reply_to=memo).quoted, read("Why?", reply_to=memo, quote=quote).quoted
    assert (whole.text, whole.excerpt, whole.author.id) == ("Raise now. Hire later.", False, BEN)
    assert (part.text, part.excerpt) == ("Hire later.", True)

    deck = {"file_id": "deck", "file_unique_id": "deck", "file_name": "deck.pdf"}
    elsewhere = {"origin": {"type": "user", "date": 1, "sender_user": person(EVE)}, "document": deck}
    quoted = read("Why?", external_reply=elsewhere, quote=quote).quoted
    assert (quoted.text, quoted.author, quoted.attachments[0].name) == ("Hire later.", None, "deck.pdf")


@pytest.mark.parametrize(
    ("typed", "mentioned", "text"),
    [
        ("@Board_Bot, do we hire?", True, "do we hire?"),
        ("Do we hire? @board_bot", True, "Do we hire?"),
        ("Let @board_bot decide", True, "Let @board_bot decide"),
        ("@board_bot /eng Hire?", True, "Hire?"),
        ("@board_bot2 or me@board_bot", False, "@board_bot2 or me@board_bot"),
    ],
)
def test_mentions(typed, mentioned, text):
    incoming = read(typed, chat=GROUP, **{"from": person(ADA) | {"language_code": "uk"}})
    assert (incoming.mentioned, incoming.text, incoming.person.language_code) == (mentioned, text, "uk")
    assert not read(typed, chat=GROUP, **forwarded()).mentioned
