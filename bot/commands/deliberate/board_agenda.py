"""Gathers a board meeting's agenda from what its chat keeps."""

from datetime import timedelta

from bot.core.items import Item
from bot.core.text import shorten
from bot.formats.board.agenda import Agenda, DueDecision, NextStep, TrippedWire
from bot.store import decisions, follow_ups, metrics, schedule
from bot.store.database import Tx
from bot.store.decisions import Decision

LATELY = timedelta(days=35)  # a month, and a meeting that is a few days late
SOON = timedelta(days=14)
LOOKS_AT = 50  # of the chat's latest decisions in force
LONGEST = 300  # characters of a decision's field


async def agenda_of(tx: Tx, chat_id: int) -> tuple[Agenda, set[Item]]:
    """The agenda, and the items whose words it holds."""
    wires: list[TrippedWire] = []
    due: list[DueDecision] = []
    steps: list[NextStep] = []
    numbers = [metric for metric in await metrics.of_chat(tx, chat_id) if metric.values]
    sources = {item for metric in numbers for item in metric.items}
    for decision in reversed(await decisions.in_force(tx, chat_id, LOOKS_AT)):
        its_wire, its_review, its_steps = _tripped(tx, decision), _due(tx, decision), await _steps(tx, decision)
        if its_wire or its_review or its_steps:
            sources.add(Item("decision", decision.id))
        wires += its_wire
        due += its_review
        steps += its_steps
    return Agenda(day=tx.today, metrics=numbers, wires=wires, decisions=due, steps=steps), sources


def _tripped(tx: Tx, decision: Decision) -> list[TrippedWire]:
    if not decision.tripped_at:
        return []
    wire = shorten(decision.tripwire or "", LONGEST)
    return [TrippedWire(topic=_topic(decision), wire=wire, since=tx.day_of(decision.tripped_at))]


def _due(tx: Tx, decision: Decision) -> list[DueDecision]:
    if not decision.review_on:
        return []
    settled_lately = decision.resolved_at and tx.now - decision.resolved_at < LATELY
    if not (decision.review_on <= tx.today + SOON if decision.open else settled_lately):
        return []
    due = DueDecision(
        topic=_topic(decision),
        decision=shorten(decision.decision, LONGEST),
        forecast=shorten(decision.forecast or "", LONGEST),
        review_on=decision.review_on,
        came_true=decision.outcome,
    )
    return [due]


async def _steps(tx: Tx, decision: Decision) -> list[NextStep]:
    """A decision's next steps that are open, overdue or lately closed.

    A step with no date never comes due to be closed, so it counts as open for as long as its decision is.
    """
    entries = {entry.text: entry for entry in await schedule.of_decision(tx, decision.id, schedule.STEP)}
    steps = []
    for line in follow_ups.steps_in(decision.next_steps):
        step, entry = NextStep(topic=_topic(decision), text=shorten(line, LONGEST)), entries.get(line)
        if not entry:
            steps += [step] if decision.open else []
        elif not entry.outcome:
            steps.append(step.model_copy(update={"overdue": not entry.due_at}))
        elif tx.now - entry.changed_at < LATELY:
            steps.append(step.model_copy(update={"outcome": entry.outcome}))
    return steps


def _topic(decision: Decision) -> str:
    return shorten(decision.topic, 80)
