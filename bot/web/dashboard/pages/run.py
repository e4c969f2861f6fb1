"""One run in full."""

from collections import defaultdict
from typing import Any

from bot.core.figures import Figure
from bot.core.money import ZERO
from bot.runs import conclusions
from bot.runs.conclusions import Conclusion
from bot.store import decisions, runs
from bot.store.database import Tx
from bot.web.dashboard.problems import not_found
from bot.web.dashboard.visit import Visit


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    run = await runs.get(tx, visit.number("run_id") or 0)
    if not run or run.chat_id != visit.chat_id:
        raise not_found()
    conclusion = await conclusions.of(tx, run)
    turns = conclusion.turns
    # A turn whose words are the conclusion is shown once, at the top.
    final = turns[-1] if turns and run.conclusion and turns[-1].assistant_response == run.conclusion else None
    return {
        "run": run,
        "conclusion": conclusion,
        "final": final,
        "seats": turns[:-1] if final else turns,
        "figures": _figures(conclusion),
        "cost": sum((turn.cost_usd for turn in turns), ZERO),
        "decision": await decisions.of_run(tx, visit.chat_id, run.id),
    }


def _figures(conclusion: Conclusion) -> dict[Figure, list[str]]:
    """Each figure once, with the seats that gave it."""
    givers = defaultdict(list)
    for answer in conclusion.answers.values():
        for figure in answer.figures:
            givers[figure].append(answer.seat.name)
    return givers
