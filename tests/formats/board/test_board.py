import json
from datetime import date
from decimal import Decimal

import pytest

from bot.core.metrics import Metric
from bot.core.posts import Place
from bot.formats.board import card, sections
from bot.formats.board.agenda import Agenda
from bot.formats.board.protocol import to_decide_in
from bot.formats.outcome import Outcome
from bot.store import documents
from tests.fakes.models import Say
from tests.fakes.telegram import BEN, GROUP
from tests.forget.traces import tables_with
from tests.formats.board.script import TO_DECIDE, docx_text, files, meeting, pdf_lines
from tests.formats.decide.script import board as ballots

LEASE = ("lease.txt", b"DUNLIN lets the office for five years.")


async def test_one_card_a_pack_and_the_buttons(bot):
    bot.models.script = lambda call: meeting(call) or ballots()(call)
    assert not await bot.say("/board") and "Set up the usual numbers" in bot.last().buttons
    await bot.say("/numbers cash 789k")
    before = len(bot.messages())

    *examinations, conclusion = await bot.say("/board @legal Can we sign the HERON lease?", file=LEASE)
    assert {"Iryna", "Daryna"} < {call.seat for call in examinations} and len(examinations) == 3
    assert [call.seat for call in examinations if "give the runway" in call.prompt] == ["Iryna"]
    assert all("789,000" in call.prompt and "HERON" in call.prompt and call.tools for call in examinations)
    assert not any(one.answer in other.prompt for one in examinations for other in examinations)
    assert all(call.answer in conclusion.prompt for call in examinations)
    *_receipt, progress, shown, pack = bot.messages()[before:]
    assert shown.rang and not progress.rang and not pack.rang and "cash: 789,000" in shown.text.lower()
    assert [label[6:] for label in shown.buttons if label.startswith("⚖️")] == TO_DECIDE
    text = "\n".join(pdf_lines(pack.file[1]))
    assert all(words in text for words in ("789,000", "churn is the worry", examinations[0].answer, TO_DECIDE[2]))
    assert not any(words in text for words in ("Iryna", "anthropic", "👉", "paint the office"))

    update = bot.button("Investor update")
    assert len(await bot.press_again(update)) == 1 and not await bot.press_again(update)
    text = docx_text(*files(bot, ".docx"))
    assert all(words in text for words in ("mixed month", "789,000", "PLOVER")) and "title of its own" not in text
    frame, *_ = await bot.press("2. Do we raise")
    assert frame.shape == "Frame" and (await bot.rows("runs"))[-1].question == TO_DECIDE[1]
    assert await bot.statuses() == ["completed"] * 3

    await bot.say("/forget cash")
    await bot.press("🗑 1")
    assert not await tables_with(bot, "789,000", "789000", "HERON") and not await bot.rows("attachments")
    assert await tables_with(bot, "DUNLIN") >= {"documents"}


async def test_a_file_for_the_meeting_leaves_a_cofounders_file_waiting(bot):
    bot.models.script = meeting
    await bot.say("/numbers cash 789k", chat=GROUP)
    await bot.say("@board_bot", file=LEASE, chat=GROUP, user=BEN)
    waiting = await bot.db.look(documents.waiting, Place(chat=GROUP), BEN)
    await bot.say("/board", file=("notes.txt", b"January was slow."), chat=GROUP)
    assert waiting and await bot.db.look(documents.waiting, Place(chat=GROUP), BEN) == waiting


async def test_a_meeting_goes_on_without_an_adviser_and_resumes_without_paying_twice(bot):
    down = {"Iryna", "Serhii"}
    bot.models.script = lambda call: Say(status=400) if call.seat in down else meeting(call)
    await bot.say("/numbers cash 789k")
    await bot.say("/board")
    assert await bot.statuses() == ["failed"] and not files(bot, ".pdf")
    down.clear()
    assert [call.seat for call in await bot.press("Resume")] == ["Serhii"]
    assert "no answer came: Iryna" in bot.find("To decide\n").text and len(files(bot, ".pdf")) == 1


async def test_the_terminal_meets_over_a_file(bot):
    bot.models.script = meeting
    nothing = await bot.terminal("board")
    assert "council ask finance" in nothing.out and not bot.models.calls
    (bot.home / "sales.csv").write_text("day,amount\n2026-01-14,100\n2026-01-20,250\n")
    await bot.terminal("ask", "finance", "Track our sales", "--file", "sales.csv", typed="approve\n")
    (bot.home / "sales.csv").write_text("day,amount\n2026-02-14,400\n2026-02-20,900\n")
    (pack,) = json.loads((await bot.terminal("board", "--file", "sales.csv", "--json")).out)["files"]
    assert "Sales 350 1,300" in pdf_lines((bot.home / pack).read_bytes())


def test_an_old_value_never_passes_for_this_months():
    january, march = date(2027, 1, 1), date(2027, 3, 1)
    cash = Metric(
        id=1, name="Cash | bank", unit="$", values={january: Decimal(900)}, plan={}, stale_since=date(2027, 2, 2)
    )
    sales = Metric(id=2, name="Sales", unit="", values={march: Decimal(80)}, plan={march: Decimal(100)})
    agenda = Agenda(day=date(2027, 3, 3), metrics=[cash, sales])
    assert card.text(agenda, Outcome(question="", conclusion="Fine.")).endswith(
        "**Mar 2027 so far**\nSales: 80 · −20% against plan\n\n**Jan 2027**\nCash \\| bank: $900 · no longer updated"
    )
    table = sections.latest_numbers(agenda)
    assert "| Cash \\| bank | Jan 2027 | $900 | — | — |" in table and "not been updated since 2 Feb 2027" in table


@pytest.mark.parametrize(
    "ending",
    [
        "👉 Cut ads?\n👉 Hire?",
        "## To decide\n\n1. 👉 **Cut ads?**\n2. 👉 Hire?",
        "What we must decide:\n- **👉 Cut ads?**\n- **👉 Hire?**",
        "**To decide**\n1. Cut ads?\n2. **Hire?**",
    ],
)
def test_the_things_to_decide_as_models_write_them(ending):
    prose = "**We grew.**\n\nWhy did churn rise? Two clinics left."
    assert to_decide_in(f"{prose}\n\n{ending}") == (prose, ["Cut ads?", "Hire?"])
