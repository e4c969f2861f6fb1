from decimal import Decimal

import pytest

from bot.config.file import Config
from bot.core.errors import UserError
from bot.core.money import ZERO
from bot.core.posts import Place
from bot.models.catalog import Catalog
from bot.models.prices import Usage
from bot.models.transcription import spoken, transcriber
from bot.runs import transcriptions
from tests.fakes.telegram import ADA, BEN, GROUP
from tests.forget.traces import tables_with
from tests.harness import on_both

SOUND = b"OggS, for a server that does not listen"
MINUTE = Decimal("0.0045")  # of gpt-transcribe


@pytest.fixture
def speak(bot):
    bot.env["OPENAI_API_KEY"] = "a-key-for-tests"

    async def speak(words, status=200, seconds=3, no_speech=0.01, **how):
        def transcribe(request):
            assert request.form["file"] == ("recording.ogg", SOUND) and request.form["model"] == "gpt-transcribe"
            request.respond({"text": words, "duration": 59.5, "segments": [{"no_speech_prob": no_speech}]}, status)

        await bot.start()
        bot.models.other["/audio/transcriptions"] = transcribe
        message, calls = bot.telegram.message(voice=SOUND, **how), len(bot.models.calls)
        message["voice"]["duration"] = seconds
        bot.telegram.push(message=message)
        await bot.settle()
        assert len(bot.models.calls) == calls

    return speak


@on_both
async def test_words_are_shown_priced_and_go_on_where_they_were_meant_after_a_tap(bot, speak):
    await speak("Do we charge *fifteen*?")
    assert "Do we charge *fifteen*?" in bot.last().text and "$0.0045" in bot.last().text and len(bot.messages()) == 1
    (turn,), (day,) = await bot.rows("invocations"), await bot.rows("spending")
    assert (turn.model, turn.status, turn.cost_usd, day.micros) == ("openai/gpt-transcribe", "success", MINUTE, MINUTE)
    (call,) = await bot.press("Ask Serhii")
    assert "Do we charge *fifteen*?" in call.prompt

    (first,) = await bot.say("/finance Runway?", chat=GROUP)
    await speak("And at fifty?", chat=GROUP, reply_to=bot.last(GROUP))
    send = bot.button("my reply", GROUP)
    (call,) = await bot.press_again(send)
    assert call.seat == "Iryna" and "And at fifty?" in call.prompt and first.answer in call.prompt
    assert not await bot.press_again(send)

    await bot.say("/company", chat=GROUP)
    await speak("We sell gloves.", chat=GROUP)
    stale = bot.button("my answer", GROUP)
    await speak("We sell clothes.", chat=GROUP)
    await bot.press("my answer", chat=GROUP, user=BEN)
    assert "person who was asked" in bot.toast
    await bot.press("my answer", chat=GROUP)
    await bot.press_again(stale)
    assert "no longer open" in bot.toast
    assert [fact.text for fact in await bot.rows("facts")] == ["Product: We sell clothes."]


async def test_what_cannot_be_heard_asks_nobody_and_says_why(bot, speak):
    bot.env["COUNCIL_DAILY_BUDGET_USD"] = "0.034"
    await speak("Chatter between founders", chat=GROUP)
    await speak("A lecture", seconds=301)
    assert "limit is 5 minutes" in bot.last().text and not await bot.rows("runs")
    await speak("", status=401)
    assert "OPENAI_API_KEY" in bot.last().text and not (await bot.rows("spending"))[0].micros
    for words, no_speech in (("Thank you.", 0.1), ("So", 0.95)):
        await speak(words, no_speech=no_speech)
        assert "no speech" in bot.last().text and not bot.last().buttons

    cut_off = (bot.services.settings, Place(chat=ADA), ADA, "openai/gpt-transcribe", MINUTE, MINUTE)
    await bot.db.transact(transcriptions.begin, *cut_off)  # all that a crash leaves behind
    await bot.pass_time(minutes=12)
    turn = (await bot.rows("invocations"))[-1]
    assert (turn.status, turn.cost_usd) == ("interrupted", MINUTE) and not await bot.rows("holds")
    await speak("One more")
    assert "COUNCIL_DAILY_BUDGET_USD" in bot.last().text


async def test_every_transcriber_has_a_price_or_is_refused(bot):
    bot.env["OPENAI_API_KEY"] = "a-key-for-tests"
    server = {"base_url": bot.models.url}
    providers = {"groq": server, "office": server, "attic": server | {"free": True}}
    config = Config.model_validate({"providers": providers, "prices": {"office/ears": {"input": 10, "output": 0}}})

    def named(name):
        return transcriber(name, Catalog(bot.settings(), config), config)

    assert named(None).cost(60) == MINUTE and named("attic/any").cost(60) == ZERO
    assert named("openai/whisper-1").cost(60) == Decimal("0.006")
    assert named("groq/whisper-large-v3").cost(3600) == Decimal("0.111")
    assert named("openai/gpt-4o-transcribe").cost(60, Usage(1000, 100)) == Decimal("0.007")
    assert named("office/ears").cost(60) > 0
    refusals = {"office/other": "prices", "xai/any": "XAI_API_KEY", "anthropic/a": "cannot", "opnai/x": "mean openai"}
    for name, remedy in refusals.items():
        with pytest.raises(UserError, match=remedy):
            named(name)


@pytest.mark.parametrize(
    "phantom",
    ["", " . ", "you", " Thanks for watching! Bye.", "[BLANK_AUDIO]", "♪", "Subtitles by the Amara.org community"],
)
def test_what_whisper_makes_of_silence_is_no_question(phantom):
    assert not spoken(phantom) and spoken("Thank you. Do we hire?") and spoken("No.")


async def test_a_shared_recording_goes_under_an_ending_that_the_service_takes(bot):
    bot.env["OPENAI_API_KEY"], names = "a-key-for-tests", []

    def transcribe(request):
        names.append(request.form["file"][0])
        request.respond({"text": "Do we hire?", "duration": 3})

    bot.models.other["/audio/transcriptions"] = transcribe
    for name, sound in (("PTT-WA0001.opus", SOUND), ("Call.OGA", SOUND), ("renamed.opus", b"ID3, an MP3")):
        await bot.say(file=(name, sound))
    assert names == ["recording.ogg", "recording.ogg", "recording.mp3"] and "Do we hire?" in bot.last().text


async def test_a_transcription_is_forgotten_with_the_question_that_it_became(bot, speak):
    await speak("Do we part with OSPREY?")
    await bot.press("Ask Serhii")
    await bot.say("/forget osprey")
    await bot.press("🗑 1")
    assert not await tables_with(bot, "OSPREY")
