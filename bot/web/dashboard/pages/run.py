"""One run in full."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from bot.core.money import ZERO
from bot.figures.check import Figure
from bot.runs import conclusions
from bot.runs.conclusions import Conclusion
from bot.store import attachments, decisions, runs
from bot.store.database import Row, Tx
from bot.web.dashboard.problems import not_found
from bot.web.dashboard.visit import Visit


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    run = await runs.get(tx, visit.number("run_id") or 0)
    if not run or run.chat_id != visit.chat_id:
        raise not_found()
    conclusion = await conclusions.of(tx, run)
    return {
        "run": run,
        "conclusion": conclusion,
        "rounds": _rounds([turn for turn in conclusion.turns if turn is not conclusion.final]),
        "rankings": {each.step: each.ranking for each in conclusion.summary.positions},
        "figures": _figures(conclusion),
        "attachments": await attachments.listed(tx, run.id),
        "cost": sum((turn.cost_usd for turn in conclusion.turns), ZERO),
        "decision": await decisions.of_run(tx, visit.chat_id, run.id),
    }


def _rounds(turns: Sequence[Row]) -> list[list[Row]]:
    """A step is named round/seat. Where it is only a seat's id, the run has one round."""
    rounds = defaultdict(list)
    for turn in turns:
        rounds["" if turn.step == turn.persona else turn.step.partition("/")[0]].append(turn)
    return list(rounds.values())


def _figures(conclusion: Conclusion) -> dict[Figure, list[str]]:
    """Each figure once, with the seats that gave it."""
    givers = defaultdict(list)
    for answer in conclusion.answers.values():
        for figure in answer.figures:
            givers[figure].append(answer.seat.name)
    return givers
