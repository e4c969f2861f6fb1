"""What must hold afterwards, judged by what the model and the chats saw. Each check yields its violations."""

import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal

from bot.store.runs import OPEN
from tests.harness import Bot
from tests.soak.faults import Faults
from tests.soak.founders import Founders
from tests.soak.model import case_of, marks

CUT_SHORT = ("interrupted", "cancelled")


@dataclass
class Outcome:
    bot: Bot
    founders: Founders
    faults: Faults
    budget: Decimal
    overdrafts: list
    runs: dict  # by id
    turns: list
    calls: dict  # by the turn's id, or None for those that have no audit row
    spent: Decimal
    holds: list

    @classmethod
    async def of(cls, bot, *known):
        runs, turns = {run.id: run for run in await bot.rows("runs")}, await bot.rows("invocations")
        spent = sum(day.micros for day in await bot.rows("spending"))
        return cls(bot, *known, runs, turns, _calls_by_turn(bot.models.calls, turns), spent, await bot.rows("holds"))

    def messages(self, run):
        return [shown for shown in self.bot.messages(run.chat_id) if (shown.thread or 0) == run.thread_id]


def _began(turn):
    """On the monotonic clock, as the fakes keep time."""
    return turn.invoked_at.timestamp() - time.time() + time.monotonic()


def _calls_by_turn(calls, turns):
    """A call belongs to the last row written before it for its case and seat."""
    rows, owned = defaultdict(list), defaultdict(list)
    for turn in turns:
        rows[case_of(turn.user_message), turn.metadata["seat"]].append(turn)
    for call in calls:
        earlier = [turn.id for turn in rows[case_of(call.prompt), call.seat] if _began(turn) <= call.started]
        owned[max(earlier, default=None)].append(call)
    return owned


def _named(turn):
    return f"run {turn.run_id}, {turn.step} ({turn.status})"


def every_request_ends(outcome):
    made = Counter(case_of(run.question) for run in outcome.runs.values())
    for case in outcome.founders.cases:
        if made[case.number] + outcome.founders.undownloaded(case) != 1:
            yield f"{case} has {made[case.number]} runs"
    for run in outcome.runs.values():
        if run.status in OPEN:
            yield f"run {run.id} is still {run.status}"
        elif not any(_tells_the_end(shown, run) for shown in outcome.messages(run)):
            yield f"run {run.id} is {run.status}, and its chat was not told"
        elif run.status == "cancelled" and run.chat_id not in outcome.founders.cancelled_in:
            yield f"run {run.id} was cancelled by nobody"
    yield from (f"{_named(turn)} never ended" for turn in outcome.turns if turn.status == "running")


def _tells_the_end(shown, run):
    match run.status:
        case "completed":
            return shown.text.endswith(f"run {run.id}") if run.multi_seat else marks(run.conclusion)[-1] in shown.text
        case "failed":
            return shown.buttons.get("Resume") == f"resume:{run.id}:{run.ticket}"
        case "cancelled":
            return f"Run {run.id} is cancelled" in shown.text
    return "of today's budget free" in shown.text


def no_finished_turn_is_paid_for_twice(outcome):
    finished = set()
    for turn in outcome.turns:
        answers = [call for call in outcome.calls[turn.id] if call.final and call.whole]
        if (turn.run_id, turn.step) in finished:
            yield f"{_named(turn)} had been answered before"
        if len(answers) != (turn.status == "success") and not (turn.status in CUT_SHORT and len(answers) == 1):
            yield f"{_named(turn)} was answered {len(answers)} times"
        if turn.status == "interrupted" and not _killed_in(turn, outcome):
            yield f"{_named(turn)}: no process was killed meanwhile"
        if turn.status == "success":
            finished.add((turn.run_id, turn.step))


def _killed_in(turn, outcome):
    later = [_began(t) for t in outcome.turns if (t.run_id, t.step) == (turn.run_id, turn.step) and t.id > turn.id]
    return any(_began(turn) <= kill <= min(later, default=kill) for kill in outcome.faults.kills)


def no_answer_is_lost_or_doubled(outcome):
    seen = Counter((s.chat, s.thread or 0, mark) for s in outcome.bot.telegram.shown for mark in marks(s.text))
    for turn in outcome.turns:
        run = outcome.runs[turn.run_id]
        spoken = run.format in ("council", "solo") or turn.step in ("captain", "verdict")
        for mark in marks(turn.assistant_response or ""):
            # The other turns are read only by later seats, and may be quoted.
            if (times := seen.pop((run.chat_id, run.thread_id, mark), 0)) != 1 and spoken:
                yield f"{_named(turn)}: {mark} is shown {times} times"
    yield from (f"{mark} is shown in {chat}, where no finished turn said it" for chat, _, mark in seen)
    for run in outcome.runs.values():
        if (run.format, run.status) == ("review", "completed"):
            here = outcome.messages(run)
            if (times := sum(shown.text.endswith(f"run {run.id}") for shown in here)) != 1:
                yield f"the verdict of review {run.id} is shown {times} times"
            if not any(
                shown.file and re.search(rf"case-{case_of(run.question)}\b", shown.file[1].decode()) for shown in here
            ):
                yield f"the report of review {run.id} was not sent"


def the_ledger_equals_the_bill(outcome):
    if (audited := sum(turn.cost_usd for turn in outcome.turns)) != outcome.spent:
        yield f"the ledger has {outcome.spent}, and the audit table {audited}"
    yield from (f"call {call.number} has no audit row" for call in outcome.calls[None])
    for turn in outcome.turns:
        calls = outcome.calls[turn.id]
        if turn.metadata.get("estimated"):
            if turn.status not in CUT_SHORT and all(call.whole or not call.usage for call in calls):
                yield f"{_named(turn)} is marked estimated, and no stream broke"
        elif abs((billed := sum(call.cost for call in calls)) - turn.cost_usd) > len(calls) * Decimal("0.000001"):
            yield f"{_named(turn)} was billed {billed} and charged {turn.cost_usd}"


def the_budget_is_never_passed(outcome):
    yield from map(str, outcome.overdrafts)
    if outcome.spent > outcome.budget:
        yield f"{outcome.spent} was spent, of {outcome.budget}"


def no_hold_is_left_behind(outcome):
    yield from (f"run {hold.run_id} still holds {hold.micros}" for hold in outcome.holds)


def nothing_crashes(outcome):
    yield from outcome.faults.crashes
    yield from (f"a chat was told: {s.text}" for s in outcome.bot.telegram.shown if "in the bot" in s.text)


ALL = [
    every_request_ends,
    no_finished_turn_is_paid_for_twice,
    no_answer_is_lost_or_doubled,
    the_ledger_equals_the_bill,
    the_budget_is_never_passed,
    no_hold_is_left_behind,
    nothing_crashes,
]
