"""The cases that come with files. Every model's answer here is scripted."""

import json
import re
import signal
from decimal import Decimal

import pytest

from bot.evaluation.cases import FileCase, load_cases
from tests.evaluation import workbook_answers, worked_answers
from tests.evaluation.test_eval import adviser
from tests.fakes.models import Say
from tests.workbooks import libreoffice

CASES = {case.id: case for case in load_cases() if isinstance(case, FileCase)}
WHAT_IF = 'print("Cash:", round(recalc("tidewell-model.xlsx", {"Inputs!B6": 0.045}, ["Plan!M22"])["Plan!M22"]))'
OWN_SET = """
files:
  - {id: first, files: [apples.csv], question: "How many in all?", answer: 731}
  - {id: second, files: [pears.csv, note.txt], question: "How many in all?", answer: 52}
"""


def assert_bundled(answers):
    assert {name: round(Decimal(answer), 2) for name, answer in answers.items()} == {
        name: CASES[name].answer for name in answers
    }


def test_every_answer_is_worked_out_apart_from_the_bot():
    worked = worked_answers.exports() | worked_answers.dilution() | worked_answers.clauses()
    assert_bundled(worked)
    assert {*worked, *workbook_answers.WHAT_IFS, *workbook_answers.GOAL_SEEKS} == set(CASES)


@libreoffice.needed
def test_libreoffice_gives_the_answers_of_the_what_ifs(tmp_path):
    assert_bundled(workbook_answers.what_ifs(tmp_path))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_only_the_figure_is_right(case):
    assert case.is_met_by(f"It comes to **{case.answer:,}**.")
    assert not case.is_met_by(case.question) and not case.is_met_by(f"{case.answer * Decimal('1.01'):,.2f}")


async def test_only_the_plain_answer_lacks_scripts_and_no_seat_knows_the_company(bot):
    await bot.say("/company We sell HERON to dentists.")
    (bot.home / "heron.csv").write_text("bird,count\nHERON,3\n")
    await bot.terminal("ask", "eng", "How many HERON?", "--file", "heron.csv")
    before, shown, kept = len(bot.models.calls), bot.screen(), await bot.rows("uploads")

    def model(call):
        if call.seat == "Adviser" and "run_python" in call.tools and not call.after_tools:
            return Say(tools=[("run_python", {"code": WHAT_IF})])
        printed = re.search(r"Cash: \d+", call.prompt)
        return printed[0] if printed else adviser(call)

    bot.models.script = model
    done = await bot.terminal("eval", "--kinds", "files", "--cases", "1", "--yes", "--json")
    result, calls = json.loads(done.out), bot.models.calls[before:]
    assert [run["failure"] for run in result["runs"]] == [None] * 7
    assert [card["format"] for card in result["formats"] if card["files_right"]["hits"]] == ["adviser"]
    assert set(calls[0].tools) == {"calculate", "query_tables", "read"}
    assert {tool for call in calls for tool in call.tools} == {*calls[0].tools, "run_python"}
    assert all("Monthly churn" in call.prompt for call in calls[:2])
    assert not any("heron" in call.prompt.lower() for call in calls)
    assert await bot.rows("uploads") == kept and bot.screen() == shown and not await bot.rows("outbox", pending=True)


async def test_a_users_own_files_are_kept_apart_and_asked_again_only_if_changed(bot):
    folder = bot.home / "mine"
    folder.mkdir()
    (folder / "set.yaml").write_text(OWN_SET)
    (folder / "apples.csv").write_text("kind,count\nGala,700\nFuji,31\n")
    (folder / "pears.csv").write_text("kind,count\nBosc,50\n")
    (folder / "note.txt").write_text("Two more are in the van.")
    command = ("eval", "--set", "mine/set.yaml", "--formats", "plain", "--yes")

    bot.models.script = lambda call: Say(seconds=60) if call.number == 2 else "731"
    process = await bot.spawn(*command)
    await bot.until(lambda: len(bot.models.calls) == 2)
    process.send_signal(signal.SIGKILL)
    await process.wait()
    done = await bot.terminal(*command)
    first, _killed, second = (call.prompt for call in bot.models.calls)
    assert "Gala" in first and "Bosc" not in first
    assert "Bosc" in second and "in the van" in second and "apples" not in second
    assert "1/2" in done.out and await bot.statuses() == ["completed", "cancelled", "completed"]
    assert not await bot.rows("uploads") and not await bot.rows("documents") and not await bot.rows("holds")

    (folder / "apples.csv").write_text("kind,count\nGala,701\nFuji,30\n")
    assert "2 runs, of which 1 are done" in (await bot.terminal(*command)).err
