"""Admits and bills the transcription of a voice note.

It is a run of one turn, so that it passes the gates and is in the ledger and the audit table.
Its handler does the work, so it is `waiting` meanwhile: open to /cancel and /forget, and of no interest to the engine.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from bot.config.settings import Settings
from bot.core.errors import Refused
from bot.core.language import _
from bot.core.money import ZERO, dollars
from bot.core.posts import Place
from bot.runs import gates, lifecycle
from bot.store import audit, ledger, runs
from bot.store.database import Tx
from bot.store.runs import Run

VOICE = "voice"


@dataclass(frozen=True)
class Dictation:
    """A transcription that has passed the gates."""

    run: Run
    turn: int


async def begin(
    tx: Tx, settings: Settings, place: Place, user_id: int, model: str, worst: Decimal, guess: Decimal
) -> Dictation:
    """Admit a transcription and reserve its cost. Raises TurnedAway if a gate refuses."""
    async with gates.entering(
        tx,
        settings,
        chat_id=place.chat,
        thread_id=place.thread,
        user_id=user_id,
        command=VOICE,
        question=_("(a voice note)"),
        format=VOICE,
        multi_seat=False,
        headroom_usd=ZERO,
    ) as run:
        if worst > (cap := settings.council_call_cap_usd):
            raise Refused(
                _(
                    "Hearing this could cost {cost}, over the call cap of {cap}. "
                    "Type it, or raise COUNCIL_CALL_CAP_USD.",
                    cost=dollars(worst),
                    cap=dollars(cap),
                )
            )
        turn = await audit.begin(tx, run, VOICE, VOICE, model, {"seat": "Transcription"})
        share = await gates.share_for(tx, run, settings)
        try:
            await ledger.reserve(tx, run.id, turn, worst, guess, settings.council_daily_budget_usd, share)
        except ledger.OverBudget as short:
            if short.of_members:
                raise Refused(gates.over_share(short.needed, short.left)) from None
            raise Refused(
                _(
                    "Hearing this could cost {cost}, and today's budget has {left} free. "
                    "Try tomorrow, or raise COUNCIL_DAILY_BUDGET_USD.",
                    cost=dollars(short.needed),
                    left=dollars(short.left),
                )
            ) from None
    return Dictation(await runs.update(tx, run.id, status="waiting"), turn)


async def finish(tx: Tx, /, dictation: Dictation, cost: Decimal, status: str, estimated: bool, **columns: Any) -> bool:
    """Charge a transcription and end its run. False if it was cancelled meanwhile, which has charged it already."""
    run = await runs.get(tx, dictation.run.id, lock=True)
    if not run or run.status != "waiting":
        return False
    await ledger.settle(tx, run.id, dictation.turn, cost)
    columns["metadata"] = {"seat": "Transcription"} | ({"estimated": True} if estimated else {})
    columns["duration_ms"] = round((tx.now - run.created_at).total_seconds() * 1000)
    await audit.update(tx, dictation.turn, status=status, cost_usd=cost, iterations=1, **columns)
    await lifecycle.end(tx, run, "completed" if status == "success" else "failed")
    return True
