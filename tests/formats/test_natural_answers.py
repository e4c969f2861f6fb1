"""The readers, on answers as a capable model writes them."""

import pytest

from bot.formats.board.protocol import to_decide_in
from bot.formats.debate.reading import case_of, judgement_of, review_of
from bot.formats.decide.ballots import Ballot, ballot_in, prose_of
from bot.formats.excerpts import option_urged_instead, reason_in
from bot.formats.stances import dissenters, stance_of, without_stance
from bot.formats.verdict import headline, verdict_in
from tests.formats.debate.test_counting import NAMES, PAPER
from tests.formats.test_count import said


@pytest.mark.parametrize(
    ("text", "conclusion"),
    [
        ("**Verdict**\n\n**Raise to $229.** Churn is low.", "Raise to $229."),
        ("# Board meeting of 30 December\n\n**We grew 4%.** Good.", "We grew 4%."),
        ("**Так.** Піднімайте ціну. Відтік низький.", "Так. Піднімайте ціну."),
        ("**No.**\n\nKeep the price until May. Churn is high.", "No. Keep the price until May."),
        ("**No.**\n\n**Why:**\n- Churn is high.", "No."),
        ("🔴 The motion falls. **Keep billing in the app.** It works.", "The motion falls. Keep billing in the app."),
        ("Wir stellen den 2. Entwickler zum 1. Feb. ein. Gut.", "Wir stellen den 2. Entwickler zum 1. Feb. ein."),
        ("Contraten en EE. UU. a un vendedor. Bien.", "Contraten en EE. UU. a un vendedor."),
        ("Take the No. 2 bid. It is firm.", "Take the No. 2 bid."),
        ("**Raise the price, but:**\n- only for new clinics", "Raise the price, but:"),
    ],
)
def test_the_conclusion_is_no_label_and_is_not_cut(text, conclusion):
    assert headline(text) == conclusion


@pytest.mark.parametrize(
    ("rest", "steps"),
    [
        ("**What would change it:** a bid of $229. **Next step:** Sign by 5 May.", ["Sign by 5 May."]),
        ("- **Why:** it is cheap.\n- **Next step:** Sign by 5 May.", ["Sign by 5 May."]),
        ("1. **Why:** it is cheap.\n2. **Next step** — Sign by 5 May.", ["Sign by 5 May."]),
        ("**Why:** it is cheap\n1. Sign by 5 May.", ["Sign by 5 May."]),
        ("**Agreed next steps:**\n1. Sign.\n1. Ship.", ["Sign.", "Ship."]),
        ("**Step 1 (by 5 May):** sign.\n**Step 2:** ship.", ["by 5 May: sign.", "ship."]),
        ("1. **By 5 May:**\n   - sign\n   - ship", ["By 5 May: sign; ship"]),
        ("Next quarter: churn.\nFortschritt: gut.\n\n1. Sign by 5 May.", ["Sign by 5 May."]),
        ("**What would change my mind:**\n1. Churn above 4% by March.", []),
        ("Two things decide it:\n1. Churn is low.\n2. Rivals are dear.", []),
        ("This week:\n1. Sign.\n2. Ship.", ["Sign.", "Ship."]),
        ("Here is what I would do:\n1. Sign.\n2. Ship.", ["Sign.", "Ship."]),
    ],
)
def test_the_steps_are_found_and_nothing_else_passes_for_one(rest, steps):
    assert verdict_in(f"**We sign with Acme.**\n\n{rest}").next_steps == steps


@pytest.mark.parametrize(
    ("sentence", "chosen", "other", "contradicts"),
    [
        ("Don't hire a senior engineer yet.", "Keep the team as it is", "Hire a senior engineer", False),
        ("Walk away from the term sheet.", "Decline the offer", "Accept the term sheet", False),
        ("Keep prices, and test a 20% raise in May.", "Keep the current price", "Raise prices 20%", False),
        ("Wir erhöhen den Preis vorerst nicht.", "Alles so lassen", "Preis erhöhen", False),
        ("No subir el precio por ahora.", "Dejar todo igual", "Subir el precio", False),
        ("Ціну поки не піднімаємо.", "Нічого не змінювати", "Підняти ціну", False),
        ("Hire a senior engineer in May.", "Keep the team as it is", "Hire a senior engineer", True),
        ("Wait until spring.", "Raise a round", "Wait until spring", True),
    ],
)
def test_turning_an_option_down_is_not_choosing_it(sentence, chosen, other, contradicts):
    assert option_urged_instead(sentence, chosen, [chosen, other]) == (other if contradicts else None)


@pytest.mark.parametrize(
    "line",
    ["🗳 B, A, C, 70%", "🗳 My vote: B > A > C, 70%", "B > A > C, 70% 🗳", "“🗳 B > A > C with 70% confidence”"],
)
def test_a_ballot_keeps_every_place(line):
    answer = f"Reasons.\n\n{line}"
    assert (ballot_in(answer, "abc"), prose_of(answer)) == (Ballot(list("bac"), 70), "Reasons.")


@pytest.mark.parametrize(
    "opening",
    [
        "**My choice: stay at $199.**\n\n**Main reason**",
        "I choose to keep the price where it is, at $199 a month, for the time being.",
        "**Keep the current price for both new and existing clinics until the spring.**",
        "**Мій вибір — залишити ціну $199 для всіх клінік без змін.**",
        "**Stay at $199.**\n\n| Price | Churn |\n|---|---|\n\n- ❓ What is the margin?\n",
    ],
)
def test_a_dissent_gives_its_reason(opening):
    assert reason_in(f"{opening}\nChurn is already 5%.", "Stay at $199") == "Churn is already 5%."


def test_a_short_reason_is_not_passed_over_for_the_case_against_it():
    assert reason_in("Stay at $199, because churn is high.\nAgainst: cash.", "Stay at $199") == "because churn is high."


@pytest.mark.parametrize(
    ("line", "course"),
    [
        ("**🔴 Wait** · **70%** · an order", "Wait"),
        ("🔴 Wait · ~70% · I would go 🟢 if we were 90% sure", "Wait"),
        ("🔴 Make sure 20% prepay · 70% · an order", "Make sure 20% prepay"),
        ("🔴 Cut prices (20%) first · 70% · an order\n\n❓ What is the churn?", "Cut prices (20%) first"),
    ],
)
def test_a_stance_in_three_parts_is_read_by_its_parts(line, course):
    answer = f"- 🟢 Artem is for it.\n{line}"
    stance = stance_of(answer)
    assert (stance.side, stance.course, stance.confidence) == ("against", course, 70)
    assert "🔴" not in without_stance(answer)


def test_the_word_stance_in_a_sentence_is_no_vote():
    assert stance_of("Your stance for the talks should be firm.").side is None


@pytest.mark.parametrize(
    "line", ["- ↩️ Iryna", "Overruled: ↩️ Iryna", "↩️ Iryna (Marta's condition is kept)", "↩️ Dr. Iryna, on timing"]
)
def test_whom_the_chair_overruled(line):
    seats = [said("Iryna", "🟡 If"), said("Marta", "🟡 If")]
    assert dissenters(seats, said("Serhii", f"Go.\n{line}\n🟢 Go")) == seats[:1]


@pytest.mark.parametrize(
    "line", ["None; Iryna's point is kept.", "Nobody — Iryna agrees", "**Keine**, auch nicht Iryna"]
)
def test_a_seat_that_is_only_mentioned_was_not_overruled(line):
    assert not dissenters([said("Iryna", "🟡 If")], said("Serhii", f"Go.\n↩️ {line}\n🟢 Go"))


def test_a_second_mark_in_a_line_costs_a_debater_no_vote():
    assert judgement_of("🟢 **Split it now.** Without the ledger it would be 🔴.", []).side == "for"
    assert case_of(said("W", "🟡 Only if invoices hold; otherwise 🔴."), "W").side == "conditional"
    review = review_of(said("Y", "🎯 [A]\nNo.\n🔴 → 🟡 Only with a cap."), PAPER, NAMES)
    assert (review.side, review.claim) == ("conditional", "Only with a cap.")


@pytest.mark.parametrize(
    ("attack", "verified"),
    [
        ("[A] > Churn is nine percent a month.\n\nNo.", True),
        ("[A]\n> Churn does not matter.\n\nYet it is “nine percent a month”.", False),
    ],
)
def test_only_the_quote_itself_is_verified(attack, verified):
    assert review_of(said("Y", f"🎯 {attack}"), PAPER, NAMES).verified == verified


@pytest.mark.parametrize(
    ("ending", "questions"),
    [
        ("Decide now: 👉 Cut ads?", ["Cut ads?"]),
        ("---\n\nThe founders must now decide the following, the weightiest first:\n👉🏻 Cut ads?", ["Cut ads?"]),
        ("👉 Cut ads?", ["Cut ads?"]),
    ],
)
def test_a_meetings_questions_leave_its_prose_whole(ending, questions):
    prose = "**We grew.**\n\n**Runway: 14 months**"
    assert to_decide_in(f"{prose}\n\n{ending}") == (prose, questions)


def test_a_meeting_may_leave_nothing_to_decide_and_its_past_steps_are_not_next():
    assert to_decide_in("**We grew.**\n\n👉 None this month.")[1] == []
    text = "**We grew by 4%.**\n\nLast month's steps:\n1. The price rose on 5 May."
    assert verdict_in(text, steps_expected=False).next_steps == []
