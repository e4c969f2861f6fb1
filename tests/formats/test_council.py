from itertools import pairwise

import pytest

from bot.formats.stances import stance_of
from tests.fakes.models import Say
from tests.fakes.telegram import BEN, GROUP
from tests.harness import on_both

STEPS = ["devops", "eng", "pm", "growth", "finance", "synthesis"]
NAMES = ["Oleksii", "Artem", "Olena", "Marta", "Iryna", "Serhii"]


@on_both
async def test_five_specialists_answer_blind_and_in_turn_then_the_cofounder_decides(bot):
    calls = await bot.say("/council Чи йдемо в B2B?")

    assert [call.seat for call in calls] == NAMES
    assert all(first.ended <= second.started for first, second in pairwise(calls))
    assert all("Чи йдемо в B2B?" in call.prompt for call in calls)
    assert [[other.answer in call.prompt for other in calls[:5]] for call in calls] == [[False] * 5] * 5 + [[True] * 5]
    opening, *answers, closing = bot.messages()
    assert "Oleksii → Artem → Olena → Marta → Iryna, then Serhii" in opening.text
    for message, name, call in zip(answers, NAMES, calls, strict=True):
        assert message.text.endswith(call.answer)
        assert message.entities[0][0] == "bold" and name in message.entities[0][1]
    assert [message for message in bot.messages() if message.rang] == [closing]
    rows = await bot.rows("invocations")
    assert [(row.metadata["council"], row.metadata["councilStep"]) for row in rows] == [(True, step) for step in STEPS]
    assert [(row.assistant_response, row.cost_usd) for row in rows] == [(call.answer, call.cost) for call in calls]
    assert await bot.statuses() == ["completed"] and not await bot.rows("holds") and not bot.telegram.refusals


async def test_the_closing_keeps_dissent_and_offers_the_transcript(bot):
    endings = {"Iryna": "🔴 Против: runway 4 месяца. 85%", "Marta": "🟡 If churn holds, 60%", "Artem": "No idea."}
    bot.models.script = lambda call: f"{call.answer}\n\n{endings.get(call.seat, '🟢 For, 70%')}"
    calls = await bot.say("/council Do we hire?")

    closing = bot.last().text
    assert "🔴 Iryna: Против: runway 4 месяца (85% sure)" in closing and "Artem: no stance given" in closing
    assert "Iryna dissents:\nView 0005 of the matter. (Против: runway 4 месяца. 85%)" in closing
    assert closing.count("dissents") == 1
    await bot.press("Transcript")
    name, transcript = bot.last().file
    assert name == "council-1.md" and all(call.answer in transcript.decode() for call in calls)


async def test_a_dissent_that_opens_with_its_mark_is_not_quoted_whole(bot):
    bot.models.script = lambda call: "🔴 No. " + "It costs too much. " * 90 if call.seat == "Iryna" else "🟢 Go"
    await bot.say("/council @finance Do we hire?")
    assert "Iryna dissents:\nNo. It costs" in bot.last().text and len(bot.last().text) < 700


async def test_when_the_cofounder_says_no_the_dissenter_is_whoever_said_yes(bot):
    bot.models.script = lambda call: "🟢 Go, 90%" if call.seat == "Marta" else "🔴 No, 80%"
    await bot.say("/council Do we hire?")
    assert "Marta dissents" in bot.last().text and bot.last().text.count("dissents") == 1


@pytest.mark.parametrize(
    ("text", "side", "confidence"),
    [
        ("🔴 is a risk\n\n**🟢 За**, 70 %. Якщо churn > 4%, ні", "for", 70),
        ("Stance: against\nConfidence: 65%", "against", 65),
        ("🟡 Only if churn is under 2.5%", "conditional", None),
        ("For what it is worth", None, None),
    ],
)
def test_a_stance_is_read_in_any_language(text, side, confidence):
    assert (stance_of(text).side, stance_of(text).confidence) == (side, confidence)


async def test_who_attends(bot):
    for text, names in {
        "/council finance eng “Do we hire?”": ["Iryna", "Artem", "Serhii"],
        "/council @pm, @PM do we hire?": ["Olena", "Serhii"],
        "/council growth is flat, what now?": NAMES,
        "/Finance@board_bot Do we hire?": ["Iryna"],
        '/council cofounder "Do we hire?"': [],
    }.items():
        assert [call.seat for call in await bot.say(text)] == names


async def test_in_parallel_they_answer_at_once_and_are_shown_and_audited_in_order(bot):
    async def last_first(call):
        await bot.until(lambda: len(bot.models.calls) >= 5)
        return Say(seconds=0.3 - NAMES.index(call.seat) * 0.05)

    bot.models.script = last_first
    await bot.say("/council Do we hire? —parallel")
    assert await bot.turns() == [(step, "success") for step in STEPS]
    assert all(name in message.text for name, message in zip(NAMES, bot.messages()[1:], strict=False))


async def test_a_bare_command_asks_and_keeps_its_flags(bot):
    assert await bot.say("/council @eng --all=anthropic/b") == [] and bot.last().asks
    calls = await bot.say("Do we hire?", reply_to=bot.last())
    assert [(call.seat, call.model) for call in calls] == [("Artem", "b"), ("Serhii", "b")]
    assert "One sentence" not in calls[0].prompt
    assert [call.seat for call in await bot.say("And when?")] == ["Serhii"]  # a follow-up, and no second council


async def test_a_prompt_ends_with_a_command_or_after_a_quarter_of_an_hour(bot):
    await bot.say("/finance")
    await bot.say("/help")
    assert await bot.say("Do we hire?") == []
    await bot.say("/finance")
    await bot.pass_time(minutes=16)
    assert await bot.say("Do we hire?") == []


async def test_a_command_in_reply_takes_that_as_its_material(bot):
    memo = await bot.send("The lease runs ten years.", chat=GROUP, user=BEN)
    (call,) = await bot.say("/finance Do we sign?", chat=GROUP, reply_to=memo)
    assert "The lease runs ten years." in call.prompt and "Do we sign?" in call.prompt
    upload = await bot.send(chat=GROUP, file=("lease.txt", b"Rent doubles in year two."))
    (call,) = await bot.say("/finance", chat=GROUP, reply_to=upload)
    assert "Rent doubles in year two." in call.prompt


@on_both
async def test_a_failure_aborts_and_resume_pays_only_for_the_rest(bot):
    bot.env["COUNCIL_RATE_LIMIT_SECONDS"] = "600"
    bot.models.script = lambda call: Say(status=400) if call.number == 3 else None
    first = await bot.say("/council Do we hire?")
    assert all(words in bot.last().text for words in ("aborted", "Olena", "/pm", "a scripted failure"))
    assert bot.last().rang and "thinking" not in bot.screen()
    assert await bot.statuses() == ["failed"] and not await bot.rows("holds")

    resume = bot.button("Resume")
    rest = await bot.press_again(resume)
    assert [call.seat for call in rest] == NAMES[2:] and first[0].answer in rest[-1].prompt
    assert [status for _, status in await bot.turns()] == ["success"] * 2 + ["error"] + ["success"] * 4
    assert await bot.statuses() == ["completed"] and bot.screen().count("in session") == 1
    assert await bot.press_again(resume) == [] and "already" in bot.toast


async def test_a_parallel_failure_keeps_the_other_answers(bot):
    bot.models.script = lambda call: Say(status=400) if call.seat == "Artem" and call.number <= 5 else None
    assert len(await bot.say("/council Do we hire? --parallel")) == 5
    assert [call.seat for call in await bot.press("Resume")] == ["Artem", "Serhii"]


@on_both
async def test_cancel_stops_the_call_and_charges_it_at_an_estimate(bot):
    bot.models.script = lambda call: Say(seconds=16) if call.number == 2 else None
    await bot.send("/council Do we hire?")
    await bot.until(lambda: len(bot.models.calls) == 2)
    await bot.say("/cancel")
    await bot.until(lambda: bot.models.calls[1].ended)

    done, stopped = await bot.rows("invocations")
    assert (stopped.status, stopped.metadata["estimated"]) == ("cancelled", True) and not bot.models.calls[1].whole
    assert (await bot.rows("spending"))[0].micros == done.cost_usd + stopped.cost_usd > done.cost_usd
    assert await bot.statuses() == ["cancelled"] and not await bot.rows("holds")
    assert "cancelled" in bot.last().text and "thinking" not in bot.screen()


async def test_one_council_has_the_floor_and_a_single_question_does_not_wait(bot):
    async def first_is_slow(call):
        if call.number == 1:
            await bot.until(lambda: "has the floor" in bot.screen() and len(bot.models.calls) == 2)

    bot.models.script = first_is_slow
    await bot.send("/council First?")
    await bot.until(lambda: bot.models.calls)
    await bot.send("/council Second?")
    await bot.say("/eng Aside?")
    asked = [next(word for word in ("First", "Second", "Aside") if f"{word}?" in c.prompt) for c in bot.models.calls]
    assert asked == ["First", "Aside", *["First"] * 5, *["Second"] * 6]
    assert "has the floor" not in bot.screen()


async def test_confirm_waits_without_holding_money_and_lapses_after_a_day(bot):
    assert await bot.say("/council Do we hire? --confirm") == []
    assert "Estimate: about $" in bot.last().text and not await bot.rows("holds")
    assert len(await bot.press("Yes")) == 6
    await bot.say("/council And now? --confirm")
    await bot.press("^No")
    await bot.say("/council And later? --confirm")
    await bot.pass_time(hours=25)
    assert await bot.statuses() == ["completed", "cancelled", "cancelled"] and len(bot.models.calls) == 6
    assert not any("Yes" in message.buttons for message in bot.messages())


async def test_a_dry_run_costs_nothing(bot):
    assert await bot.say("/council Do we hire? --dry-run") == [] and await bot.statuses() == []
    assert all(name in bot.last().text for name in NAMES) and "Estimate" in bot.last().text


async def test_a_persona_file_becomes_a_command(bot):
    (bot.home / "personas/council").mkdir(parents=True)
    persona = "---\r\nname: Zoë\r\nrole: Legal\r\ntools: calculate\r\n---\r\nYou read the small print.\r\n"
    (bot.home / "personas/council/Legal-Eagle.md").write_bytes(persona.encode("utf-16"))

    (call,) = await bot.say("/legal_eagle May we?")
    assert (call.seat, call.tools) == ("Zoë", ["calculate"]) and "small print" in call.prompt
    await bot.say("/help")
    await bot.press("Ask one adviser")
    assert "/legal_eagle: Ask Zoë" in bot.last().text
    assert [call.seat for call in await bot.say("/council @legal-eagle May we?")] == ["Zoë", "Serhii"]
    assert len(await bot.say("/council May we?")) == 6


@pytest.mark.parametrize("name", ["opening", "synthesis", "closing"])
async def test_a_persona_may_be_named_like_a_part_of_the_council(bot, name):
    (bot.home / "personas/council").mkdir(parents=True)
    (bot.home / f"personas/council/{name}.md").write_text("---\nname: Zoe\nrole: Deals\n---\nYou close deals.")
    await bot.say(f"/council @{name} @finance Do we sign?")
    assert [turn.persona for turn in await bot.rows("invocations")] == [name, "finance", "cofounder"]
    assert await bot.statuses() == ["completed"] and bot.find("Zoe · Deals") and bot.button("Transcript")
