"""One run in full: its outcome, and the turns behind it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.core.language import _
from bot.core.money import ZERO
from bot.core.posts import TERMINAL, literal
from bot.figures.figure import Figure, distinct
from bot.formats.chamber import Answer
from bot.formats.outcome import Mark, Outcome
from bot.formats.review.protocol import REVIEW
from bot.formats.stages import stage_of
from bot.library.search import prose, speaker_of
from bot.runs.answers import answers_of
from bot.store import attachments, audit, decisions, listings, reports, runs
from bot.store.database import Row, Tx
from bot.store.runs import Run
from bot.web.dashboard.problems import not_found
from bot.web.dashboard.visit import Visit


@dataclass(frozen=True)
class TurnCard:
    """A turn's audit row, with what the outcome says of it."""

    turn: Row
    answer: Answer | None
    name: str
    text: str  # Markdown
    ranking: Sequence[str] = ()
    marks: Sequence[Mark] = ()


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    run = await runs.get(tx, visit.number("run_id") or 0)
    if not run or run.chat_id != visit.chat_id:
        raise not_found()
    said, turns = await answers_of(tx, run), await audit.of_run(tx, run.id)
    outcome, answers = said.outcome, {answer.step: answer for answer in said.answers}
    cards = [_card(turn, answers.get(turn.step), outcome) for turn in turns]
    # A review's verdict is code's, so its last turn is one among the others.
    concluding = outcome.step if outcome and run.format != REVIEW.name else None
    final = next((card for card in cards if card.answer and card.turn.step == concluding), None)
    report = await reports.of_run(tx, run)
    return {
        "run": run,
        "asker": await _asker(tx, run),
        "outcome": outcome,
        "final": final,
        "stages": _stages([card for card in cards if card is not final]),
        "figures": _figures(cards),
        "attachments": await attachments.listed(tx, run.id),
        "turns": len(turns),
        "cost": sum((turn.cost_usd for turn in turns), ZERO),
        "decision": await decisions.of_run(tx, visit.chat_id, run.id),
        "report": report,
        "shows_report": bool(report and visit.text("report")),
        "follow_ups": await runs.follow_ups(tx, run),
    }


def _card(turn: Row, answer: Answer | None, outcome: Outcome | None) -> TurnCard:
    """Build a turn's card from what the outcome says of it, or, until there is one, from the answer as written."""
    answer = answer if turn.status == "success" else None
    if not outcome:
        written = answer.text if answer else ""
        words = prose(written)
        return TurnCard(turn, answer, speaker_of(turn), written if words == written else literal(words))
    speech, marks = outcome.speech(turn.step), outcome.marks_of(turn.step)
    name = speech.name if speech else next((mark.name for mark in marks), speaker_of(turn))
    if not (answer and speech):
        return TurnCard(turn, answer, name, "")
    return TurnCard(turn, answer, name, speech.text, speech.ranking, marks)


def _stages(cards: Sequence[TurnCard]) -> dict[str, list[TurnCard]]:
    stages = defaultdict(list)
    for card in cards:
        stages[stage_of(card.turn.step, card.turn.persona)].append(card)
    return stages


async def _asker(tx: Tx, run: Run) -> str:
    """The name of whoever asked for the run, or "" if it is not known."""
    if run.user_id == TERMINAL:
        return _("Terminal")
    return run.user_name or (await listings.names(tx)).get(run.user_id, "")


def _figures(cards: Sequence[TurnCard]) -> dict[Figure, list[str]]:
    """Each figure once, the wrong ones first, with the seats that gave it."""
    givers = defaultdict(list)
    given = [(figure, card.name) for card in cards if card.answer for figure in card.answer.figures]
    for figure, name in given:
        givers[figure.written, figure.should_be].append(name)
    figures = distinct(figure for figure, name in given)
    figures.sort(key=lambda figure: not figure.should_be)
    return {figure: givers[figure.written, figure.should_be] for figure in figures}
