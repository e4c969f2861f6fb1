import json
import re
import time

from bot.telegram.pacing import Limits
from tests.fakes.http import HangUp
from tests.fakes.telegram import GROUP, Refusal
from tests.formats.review.script import EPIC, answering
from tests.harness import on_both


def once(happening, when):
    """A fault that strikes the first request for which `when` holds."""
    struck = []

    def strike(method, parameters):
        if not struck and when(method, parameters.get("text", "")):
            struck.append(method)
            if isinstance(happening, Exception):
                raise happening
            return happening
        return None

    strike.struck = struck
    return strike


async def test_an_answer_streams_into_one_message_without_link_previews(bot):
    bot.models.seconds = 2
    (call,) = await bot.say("/finance Runway?")
    (message,) = bot.messages()
    assert "thinking…" in message.history[0][1] and message.rang
    assert any("View" in text and at < call.ended for at, text in message.history)
    texts = [parameters for _, parameters in bot.telegram.requests if "text" in parameters]
    assert all(json.loads(each["link_preview_options"])["is_disabled"] for each in texts)


@on_both
async def test_a_long_answer_arrives_whole_and_once_though_responses_are_lost(bot):
    words = [f"w{number:04d}" for number in range(900)]
    bot.models.script = lambda call: " ".join(f"**{word}** 🚀\0" for word in words)
    lost = set()

    def lose_each_once(method, parameters):
        text = parameters.get("text")
        return text and text not in lost and not lost.add(text) and len(lost) % 3 == 0

    bot.telegram.loses_response = lose_each_once
    await bot.say("/eng Everything?")
    bold = " ".join(text for message in bot.messages() for kind, text, _ in message.entities if kind == "bold")
    assert re.findall(r"w\d{4}", bold) == words and not bot.telegram.refusals


async def test_telegrams_faults_delay_but_lose_nothing(bot):
    for fault in (Refusal("Too Many Requests", 429, retry_after=1), Refusal("Bad Gateway", 502), HangUp()):
        bot.telegram.fault = once(fault, lambda method, text: "to its end" in text)
        calls = await bot.say("/council @eng @pm Hire?")
        shown = [bot.find(call.answer).id for call in calls]
        assert bot.telegram.fault.struck and shown == sorted(shown)


async def test_a_reviews_verdict_shows_once_though_the_response_to_its_send_is_lost(bot):
    bot.models.script = answering({})
    bot.telegram.loses_response = once(True, lambda method, text: method == "sendMessage" and "APPROVE" in text)
    await bot.say("/review --no-confirm", file=EPIC)
    assert bot.telegram.loses_response.struck and bot.find("run 1").text.startswith("🟢 APPROVE")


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


async def test_the_menu_is_set_though_the_first_try_fails(bot):
    bot.telegram.fault = once(Refusal("Bad Gateway", 502), lambda method, _: method == "setMyCommands")
    await bot.start()
    assert "council" in await bot.until(lambda: bot.telegram.menu) and bot.telegram.fault.struck


async def test_a_deleted_notice_a_closed_topic_and_a_blocked_chat(bot):
    async def delete_the_notice(call):
        bot.telegram.shown.remove((await bot.until(bot.messages))[0])

    bot.models.script = delete_the_notice
    (call,) = await bot.say("/eng Still there?")
    assert bot.find(call.answer)

    bot.models.script = lambda call: None
    bot.telegram.fault = once(
        Refusal("Bad Request: message thread not found"), lambda method, _: method == "sendMessage"
    )
    (call,) = await bot.say("/eng Anyone?", chat=GROUP, thread=7)
    assert bot.find(call.answer, GROUP).thread is None

    bot.telegram.fault = once(Refusal("Forbidden: bot was blocked by the user", 403), lambda _, text: "Members" in text)
    await bot.say("/members")
    (call,) = await bot.say("/eng Back?")
    assert bot.find(call.answer)


async def test_a_group_that_is_upgraded_keeps_its_run(bot):
    def upgraded(method, parameters):
        if parameters.get("chat_id") == "-7" and "View 0002" in parameters.get("text", ""):
            raise Refusal("Bad Request: group chat was upgraded", migrate_to_chat_id=GROUP)

    bot.telegram.fault = upgraded
    calls = await bot.say("/council @eng @pm Hire?", chat=-7)
    assert all(bot.find(call.answer, GROUP) for call in calls[1:])
    assert [run.chat_id for run in await bot.rows("runs")] == [GROUP]


async def test_real_pacing_keeps_a_topic_under_the_flood_limit(bot):
    bot.limits, bot.telegram.flood_control, bot.models.seconds = Limits(), True, 1
    calls = await bot.say("/council Hire?", chat=GROUP, thread=55)
    assert all(bot.find(call.answer, GROUP) for call in calls) and not bot.telegram.refusals
    assert {message.thread for message in bot.telegram.shown} == {55}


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


async def test_typed_code_and_links_reach_the_seat(bot):
    entities = [{"type": "code", "offset": 8, "length": 3}]
    entities += [{"type": "text_link", "offset": 15, "length": 4, "url": "https://a.example/x"}]
    (call,) = await bot.say("/eng 🚀 a*b vs this?", entities=entities)
    assert "🚀 `a*b` vs [this](https://a.example/x)?" in call.prompt


async def test_an_unreadable_file_is_named_before_any_spend(bot):
    for file, words in ((("deck.pdf", b"%PDF-1.7 cut"), "deck.pdf"), (("big.txt", bytes(21 * 2**20)), "20 MB")):
        assert await bot.say("/council Ready?", file=file) == [] and words in bot.last().text
    assert await bot.statuses() == []
