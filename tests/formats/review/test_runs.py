import re

from tests.fakes.models import Say
from tests.fakes.telegram import BEN
from tests.formats.review.script import (
    BILLING,
    EPIC,
    analysis,
    answering,
    clash,
    consolidation,
    finding,
    replies,
    reply,
    report_in,
)
from tests.harness import on_both

TRIO = "--no-confirm --agents @cso,@architect,@qa"
DEADLOCK = {
    ("QA", "Review"): analysis("APPROVE_WITH_CONDITIONS", finding("No replay test", "BLOCKER")),
    "Consolidation": consolidation(
        clash("Is a replay test needed?", ("qa", "It is.", 1), ("architect", "It is not."), upheld="architect")
    ),
    "Replies": replies(reply("MAINTAIN")),
}


async def test_a_review_from_lineup_to_report(bot):
    bot.models.script = answering(BILLING)
    assert not await bot.say('/review --directive "Stripe stays"', file=EPIC)
    assert "DB Sage db-sage: mentions schema, migration" in bot.last().text
    calls = await bot.press("Start")

    lenses, moderator, debaters = calls[:5], calls[5], calls[6:]
    assert {call.seat for call in lenses} == {"CSO", "Architect", "QA", "DB Sage", "Product Owner"}
    assert all("412 customers" in call.prompt and "Stripe stays" in call.prompt for call in calls)
    assert not any("Floats cannot" in call.prompt for call in lenses) and "Floats cannot" in moderator.prompt
    assert {call.seat for call in debaters} == {"Architect", "QA"} and len(debaters) == 2
    _receipt, _lineup, progress, file, closing = bot.messages()
    assert "Examining: 5 of 5 answered" in progress.text and closing.rang and not (progress.rang or file.rang)
    assert closing.text.startswith("🔴 REQUEST_CHANGES · EPIC-7.md\n2 blocking findings are open")
    assert closing.text.index("BLOCKER") < closing.text.index("CRITICAL") < closing.text.index("HIGH")
    assert "Score 6.6/10: fails" in closing.text and "Dissent\nCSO: Acceptable once" in closing.text

    report = report_in(bot)
    assert re.fullmatch(r"RT-\d{4}-\d\d-\d\d-001\.md", file.file[0])
    raised = [each for (_, shape), said in list(BILLING.items())[:4] for each in said["findings"]]
    assert len(raised) == 7 and all(each["title"] in report for each in raised)
    assert "F1, The old table is dropped before the copy is proven: Architect, DB Sage" in report
    assert "seven years” (**unverified**" in report and report.count("**unverified**") == 1
    assert "conceded in conflict 1" in report and "Extract billing" not in report.partition("## Action plan")[2]
    assert "Done when: Row counts" in report and "## Metrics" in report and "not a formal sign-off" in report
    assert await bot.statuses() == ["completed"] and not bot.telegram.refusals


async def test_the_board_is_changed_by_buttons_and_by_typing(bot):
    bot.models.script = answering({})
    await bot.say("/review --preset story_review", file=EPIC)
    await bot.press("➖ qa")
    assert "at least 3 lenses" in bot.last().text
    await bot.say("+@architekt")
    assert "Did you mean architect?" in bot.last().text
    await bot.press("➕ cto")
    await bot.restart()
    await bot.say("+@mega-brain-master, -@cso")
    assert len(bot.messages()) == 2 and "conventions: you added it" in bot.last().text and not bot.models.calls

    calls = await bot.press("Start")
    assert {call.seat for call in calls} == {"QA", "Conventions", "Product Owner", "CTO", "Moderator"}
    assert "🟢 APPROVE" in bot.last().text and "Score 10.0/10: passes" in bot.last().text


@on_both
async def test_a_blocker_that_three_rounds_do_not_settle_goes_to_the_founder(bot):
    bot.models.script = answering(DEADLOCK)
    calls = await bot.say(f"/review {TRIO}", file=EPIC)
    assert [call.shape for call in calls[4:]] == ["Replies"] * 6
    assert "ESCALATED" in bot.last().text and "BLOCKER: No replay test" in bot.last().text
    assert [row.verdict for row in await bot.rows("reports")] == ["REQUEST_CHANGES"]

    assert not await bot.press("Side with Architect")
    assert "APPROVE_WITH_CONDITIONS ·" in bot.last().text and "QA overruled by the founder" in bot.last().text
    assert "## Escalated conflicts" in report_in(bot)
    assert [row.verdict for row in await bot.rows("reports")] == ["APPROVE_WITH_CONDITIONS"]

    await bot.say(f"/review {TRIO}", file=EPIC)
    await bot.press("Leave it open")
    assert "🔴 REQUEST_CHANGES" in bot.last().text and "Still open: Is a replay test needed?" in bot.last().text


async def test_a_ruling_that_the_budget_refuses_says_so_and_keeps_its_buttons(bot):
    bot.models.script = answering(DEADLOCK)
    await bot.say(f"/review {TRIO}", file=EPIC)
    bot.env["COUNCIL_DAILY_BUDGET_USD"] = "0.01"
    await bot.restart()
    await bot.press("Leave it open")
    assert "of today's budget free" in bot.last().text and await bot.statuses() == ["waiting"]
    assert "Leave it open" in bot.find("ESCALATED").buttons


async def test_a_lens_that_revises_can_regrade_its_finding_and_change_its_vote(bot):
    softer = reply("REVISE", position="A spot check will do.", severity="low")
    bot.models.script = answering(
        DEADLOCK
        | {
            ("QA", "Replies"): [replies(softer, verdict="approve"), replies(verdict="nonsense")],
            ("Architect", "Replies"): [Say(status=400), replies(reply("CONCEDE"))],
        }
    )
    calls = await bot.say(f"/review {TRIO}", file=EPIC)
    assert all("A spot check will do." in call.prompt for call in calls[-2:])
    assert "🟢 APPROVE ·" in bot.last().text and "(at first APPROVE_WITH_CONDITIONS): QA" in bot.last().text
    assert "Mend No replay test. Revised in debate: A spot check will do." in bot.last().text
    assert "LOW, at first BLOCKER" in report_in(bot) and "| 1 | Architect | no answer" in report_in(bot)


async def test_each_mode_has_its_own_verdict_and_table(bot):
    dimension = {"name": "Retention", "critical": True, "evidence": "None", "status": "FAIL", "gap": "No rule"}
    exhibit = {"file": "", "quote": "We keep logs for a year", "dimension": "Retention", "observation": "One line"}
    component = {"name": "Exports", "status": "PARTIAL", "health": "FRAGILE", "notes": "Nightly | manual"}
    weighed = [{"option": "B", "pros": ["Safe"], "cons": ["Slow"], "risk": "LOW"}]
    bot.models.script = answering(
        {
            "Options": {"options": ["Move at once", "Move in steps"]},
            "OptionVote": analysis("B", assessments=weighed),
            ("QA", "OptionVote"): analysis("H", assessments=[]),
            "GapAnalysis": analysis("GAPS_IDENTIFIED", finding("Tests", now="None", wanted="A replay")),
            "Investigation": analysis("STATE_MAPPED", components=[component]),
            "Strategy": analysis("PLAN_APPROVED"),
            "Exhibits": {"exhibits": [exhibit]},
            "Audit": analysis("PARTIAL", dimensions=[dimension | {"remedy": "Write one"}]),
        }
    )
    for mode, turns, in_chat, in_report in [
        (
            "decision",
            5,
            "DECIDED · EPIC-7.md\nOption B: Move in steps\nVotes: 2 for B. 1 lens abstained",
            "| Safe | Slow |",
        ),
        ("gap_analysis", 4, "GAPS_IDENTIFIED", "| Tests | None | A replay | Mend Tests. |"),
        ("investigation", 4, "STATE_MAPPED", r"| Exports | PARTIAL | FRAGILE | Nightly \| manual |"),
        ("strategic", 4, "PLAN_APPROVED", "## Verdict: PLAN_APPROVED"),
        ("audit", 7, "NON_COMPLIANT", "| Retention | FAIL (critical) | None | No rule | Write one |"),
    ]:
        calls = await bot.say(f"/review {TRIO} --mode {mode}", file=EPIC)
        assert len(calls) == turns and bot.last().text[2:].startswith(in_chat) and in_report in report_in(bot)
    assert all("quote NOT found" in call.prompt for call in calls[3:6])


async def test_absent_seats_are_named_and_a_board_needs_two_lenses(bot):
    bot.env["COUNCIL_SEAT_TIMEOUT_SECONDS"] = "3"
    answers = {("QA", "Review"): Say(seconds=600), ("CSO", "Review"): [Say(status=400), analysis()]}
    bot.models.script = answering(answers | {"Consolidation": Say(status=400)})
    await bot.say(f"/review {TRIO}", file=EPIC)
    assert "fewer than two lenses" in bot.last().text and await bot.statuses() == ["failed"]

    calls = await bot.press("Resume")
    assert sorted(call.seat for call in calls) == ["CSO", "Moderator", "QA"]
    assert "2 of 2 lenses approve" in bot.last().text
    for text in (bot.last().text, report_in(bot)):
        assert "QA timed out" in text and "conflicts were not looked for" in text


async def test_the_verdict_is_sent_even_if_the_report_cannot_be_made(bot, monkeypatch):
    monkeypatch.setattr("bot.formats.review.protocol.report", lambda proceedings: 1 / 0)
    bot.models.script = answering(BILLING)
    await bot.say("/review --no-confirm", file=EPIC)
    assert all(words in bot.last().text for words in ("REQUEST_CHANGES", "Store whole cents", "could not be made"))


async def test_what_is_reviewed_and_what_is_refused(bot):
    bot.models.script = answering({})
    for text, expected in {
        "/review": "Send a file, or paste the text",
        "/review /etc/notes.md": "opens no paths",
        "/review a plan --annotate": "only in the terminal",
        "/review a plan --fast --extended": "Give one of them",
        "/review a plan --agents @moderator": "Unknown lens",
        "/review a plan --mode gap-analysis": "Did you mean gap_analysis?",
        "/review ADR 4: *use* queues --dry-run": "“ADR 4: *use* queues”\nMode: decision",
        "/review --agents @cto @megabrain-chief --dry-run a plan": "process: you named it",
        "/review a plan --preset cheap --dry-run": "haiku",
    }.items():
        assert not await bot.say(text) and expected in bot.last().text
    assert not await bot.rows("runs")

    (answer,) = await bot.say("/finance Do we hire?")
    await bot.say("/finance Is this private?", user=BEN)
    calls = await bot.say("/review --no-confirm")
    assert all(answer.answer in call.prompt and "Is this private?" not in call.prompt for call in calls)
    assert "this chat's last run" in bot.last().text


@on_both
async def test_a_report_is_kept_fetched_and_moved_on(bot):
    bot.models.script = answering({})
    await bot.say(f"/review {TRIO}", file=EPIC)
    (name,) = [row.name for row in await bot.rows("reports")]
    validate = bot.button("Validate")
    await bot.press_again(validate)
    await bot.press_again(validate)
    assert bot.toast == f"{name}: validated"
    await bot.press("Approve")

    await bot.say(f"/reports {name}", user=BEN)
    assert "This chat has no report" in bot.last(BEN).text
    await bot.pass_time(days=91)
    await bot.say("/reports")
    assert f"{name} · approved · stale, 91 days old" in bot.last().text
    await bot.press(name)
    assert "**Status:** approved · stale" in report_in(bot)
    await bot.press("Archive")
    assert [row.status for row in await bot.rows("reports")] == ["archived"] and not bot.telegram.refusals


async def test_the_terminal_annotates_the_file_and_leaves_conflicts_open_when_told_not_to_ask(bot):
    bot.models.script = answering(DEADLOCK)
    (path := bot.home / EPIC[0]).write_bytes(EPIC[1])
    result = await bot.terminal("review", path, "--agents", "cso,architect,qa", "--annotate", "--no-confirm")

    assert result.status == 0, result.err
    (saved,) = (bot.home / "reports").iterdir()
    assert path.read_bytes().startswith(EPIC[1])
    assert all(words in path.read_text() for words in ("REQUEST_CHANGES", "Still open", saved.as_uri()))


async def test_a_term_sheet_calls_legal_and_finance_and_any_adviser_can_be_named(bot):
    await bot.say("/review --dry-run", file=("offer.txt", b"Term sheet. Liquidation preference: 2x participating."))
    assert "Daryna legal: these are the terms" in bot.last().text and "Iryna finance: these" in bot.last().text
    await bot.say("/review --dry-run --agents @growth,@council-pm,@pm Ship it in May.")
    assert all(name in bot.last().text for name in ("Marta", "Olena", "Project Manager"))


async def test_a_lens_that_miscalculates_is_marked_like_any_seat(bot):
    bot.models.script = answering({("QA", "Review"): analysis(summary="That is 900{412*2} invoices to replay.")})
    await bot.say("/review --no-confirm", file=EPIC)
    assert "QA miscalculated" in bot.last().text and "824" in bot.last().text
