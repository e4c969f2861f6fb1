"""A council's closing message, and the figures under a conclusion."""

import pytest

from bot.config.personas import Seat
from bot.formats.chamber import Answer
from bot.formats.stances import dissenters, stance_of
from bot.formats.verdict import headline
from tests.fakes.models import Say
from tests.formats.decide.script import board


def said(name, text):
    return Answer(step=name, seat=Seat(id=name, name=name, role="", brief="", model=""), text=text)


@pytest.mark.parametrize(
    ("text", "side", "course", "confidence"),
    [
        ("Reasons.\n\n🟢 Raise prices 20% · 70% · churn above 4%", "for", "Raise prices 20%", 70),
        ("🟢 For a 20% rise. Churn would move me.", "for", "For a 20% rise. Churn would move me", None),
        ("Reasons.\n**🔴 Wait**, 85% confident. A signed order would move me.", "against", "Wait", 85),
        ("⚪ 60% sure: go metered", "no side", "go metered", 60),
        ("They stand so:\n🟢 Artem\n🔴 Iryna", None, "", None),
        ("🟢 Artem is for it.\n\n🔴 Iryna is not.\n\nSo we wait.", None, "", None),
        ("Should I say 🟢 or 🔴?", None, "", None),
    ],
)
def test_a_stance(text, side, course, confidence):
    stance = stance_of(text)
    assert (stance.side, stance.course, stance.confidence) == (side, course, confidence)


@pytest.mark.parametrize(
    ("chair", "names"),
    [("🟢 Go", ["Iryna"]), ("🔴 Stop", ["Artem"]), ("🟡 Maybe", []), ("No mark.", []), ("↩️ olena\n⚪ Flat", ["Olena"])],
)
def test_nobody_is_called_a_dissenter_on_a_guess(chair, names):
    seats = [said("Artem", "🟢 Go"), said("Iryna", "🔴 Stop"), said("Olena", "🟡 If"), said("Ole", "No mark.")]
    assert [each.seat.name for each in dissenters(seats, said("Serhii", chair))] == names


def test_a_headline_is_the_first_sentence_that_concludes():
    texts = ("## Verdict\n**We wait until May.** Cash is short.", "**Conclusion:**\nNo. Sell first. Then hire.", "")
    assert list(map(headline, texts)) == ["We wait until May.", "No. Sell first.", ""]


ANSWERS = {
    "Oleksii": "Nothing to add.",
    "Artem": "❓ How many seats has a clinic?\n⚪ Go per seat · 60% · a flat rival",
    "Olena": "❓ how many seats has a clinic\n⚪ Go metered · 80% · one angry clinic",
    "Marta": "The market is $347,000.\n⚪ Go flat · 55% · usage data",
    "Iryna": "It is 1,680 a year.\n⚪ Go flat · 90% · costs by usage",
    "Serhii": "**We go flat from May.** That is 1,680 of $347,000, and 140 × 2 = 300.\n↩️ Olena\n⚪ Go flat · 70%",
}


def council(call):
    if call.seat == "Iryna" and not call.after_tools:
        return Say("", tools=[("calculate", {"expression": "140 * 12"})])
    return ANSWERS[call.seat]


async def test_the_closing_opens_with_the_conclusion_and_counts_in_the_seats_own_words(bot):
    bot.models.script = council
    *_, synthesis = await bot.say("/council With 140 clinics: flat, per seat or metered?")
    closing = bot.last()
    assert closing.rang and closing.text.startswith("We go flat from May.")
    assert "Artem: Go per seat (60% sure)" in closing.text and "Oleksii: no stance given" in closing.text
    assert closing.text.count("dissents") == 1 and "Olena dissents:\nGo metered · 80% · one angry" in closing.text
    assert closing.text.lower().count("how many seats") == 1 and "140 * 12" in synthesis.prompt

    shown = bot.find("That is 1,680").text  # another seat's tool is a source, and another seat's word is not
    assert shown.endswith("⚠️ “140 × 2 = 300” comes to 280.") and "↩" not in shown
    row = (await bot.rows("invocations"))[-1].metadata
    assert (row["untraced"], row["miscalculated"]) == (["$347,000"], ["140 × 2 = 300"])

    bot.models.script = board(facts=["140 clinics"])
    frame, *_ = await bot.press("Put it to a vote")
    assert frame.shape == "Frame" and "With 140 clinics" in frame.prompt


async def test_brief_is_one_progress_message_and_one_card(bot):
    bot.models.script = council
    await bot.say("/council With 140 clinics: flat, per seat or metered? --brief")
    progress, card = bot.messages()
    assert all(name in progress.text for name in ANSWERS) and card.rang and "comes to 280" in card.text
    steps = [turn.metadata["councilStep"] for turn in await bot.rows("invocations")]
    assert steps == ["devops", "eng", "pm", "growth", "finance", "synthesis"]
    assert await bot.press("Marta") == [] and "The market is" in bot.last().text
