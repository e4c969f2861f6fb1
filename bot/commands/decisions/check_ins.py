"""On the review date the bot asks what happened, and the answer scores the forecasts."""

from collections.abc import Sequence
from datetime import timedelta

from bot.commands.decisions.pressed import find_own
from bot.core.errors import Declined
from bot.core.posts import Place, Post, button, literal, paragraphs
from bot.decisions import cards
from bot.decisions.scores import brier
from bot.routing.event import Event, Services
from bot.routing.routes import Routes
from bot.store import decisions, forecasts, outbox
from bot.store.database import Tx
from bot.store.decisions import Decision
from bot.store.forecasts import Forecast

routes = Routes()

WAKING_HOURS = range(9, 22)
LATER = timedelta(days=7)
OUTCOMES = {"yes": True, "no": False, "later": None}


@routes.duty
async def ask_what_happened(services: Services) -> None:
    async with services.db.read() as tx:
        due = await decisions.to_ask_about(tx, tx.today) if tx.now.hour in WAKING_HOURS else []
    for seen in due:
        async with services.db.write() as tx:
            decision = await decisions.get(tx, seen.chat_id, seen.id, lock=True)
            if decision and decision.ask_on == seen.ask_on:
                await _ask(tx, await decisions.update(tx, decision.id, ask_on=None), decision.place)


@routes.button("settle")
async def settle_now(event: Event, decision_id: str) -> None:
    async with event.commit() as tx:
        await _ask(tx, await find_own(tx, event, decision_id), event.place)


@routes.button("outcome")
async def answer(event: Event, decision_id: str, choice: str) -> None:
    if choice not in OUTCOMES:
        raise Declined("That button is out of date.")
    async with event.commit() as tx:
        decision = await decisions.amend(tx, await find_own(tx, event, decision_id), outcome=OUTCOMES[choice])
        if decision.outcome is None:
            ahead = decision.review_on if decision.review_on and decision.review_on > tx.today else tx.today + LATER
            decision = await decisions.update(tx, decision.id, resolved_at=None, ask_on=ahead)
            result = Post(text=f"⏰ I will ask about “{literal(decision.topic)}” on {cards.day(ahead)}.")
        else:
            revealed = decision.revealed_at or tx.now
            decision = await decisions.update(tx, decision.id, resolved_at=tx.now, revealed_at=revealed, ask_on=None)
            result = _result(decision, await forecasts.of(tx, decision.id))
        await event.edit(tx, result)
        await cards.refresh(tx, decision)


async def _ask(tx: Tx, decision: Decision, place: Place) -> None:
    """Without the probabilities, which would lean on the answer."""
    asking = (
        f"**Did this come true?**\n🔮 {literal(decision.forecast)}" if decision.forecast else "**Did it work out?**"
    )
    text = paragraphs(f"⏰ **Review: {literal(decision.topic)}**\nYou decided: {literal(decision.decision)}", asking)
    keys = [button(choice.title(), "outcome", decision.id, choice) for choice in OUTCOMES]
    await outbox.take_down(tx, decision.chat_id, name := f"review/{decision.id}")
    await outbox.put(tx, place, Post(text=text, buttons=[keys], ring=True), name)


def _result(decision: Decision, given: Sequence[Forecast]) -> Post:
    scored = sorted((brier([(each.percent, bool(decision.outcome))]), each.name, each.percent) for each in given)
    lines = "\n".join(f"{literal(name)} said {percent}%: **{score:.2f}**" for score, name, percent in scored)
    text = paragraphs(
        f"{cards.verdict(decision)}\n{literal(decision.forecast or decision.decision)}",
        lines and f"Closest first; 0 is perfect.\n{lines}",
    )
    keys = [button("Track record", "scores")] if given else []
    return Post(text=text, buttons=[[*keys, button("Change the outcome", "settle", decision.id)]])
