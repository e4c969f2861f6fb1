"""Probabilities for a decision's forecast: the specialists' in a blind poll, the founders' by button."""

from decimal import Decimal

from bot.commands.decisions.presses import find, repaint
from bot.config.personas import in_order
from bot.core.errors import Declined
from bot.core.evidence import Evidence
from bot.core.items import Item
from bot.core.language import _
from bot.decisions import cards
from bot.formats.poll import POLL, Polled, PollRequest
from bot.intake.seating import COFOUNDER
from bot.intake.submission import Intake, gather
from bot.routing.event import Event
from bot.routing.flags import Parsed
from bot.routing.routes import Routes
from bot.store import decisions, forecasts, items, members, runs
from bot.store.database import Tx
from bot.store.decisions import Decision
from bot.store.forecasts import Forecast
from bot.store.runs import Run
from bot.tools.query_tables import QUERY_TABLES
from bot.tools.toolbox import allows

routes = Routes(formats=[POLL])

PRICE_HOLDS = Decimal("1.25")  # up to this many times the price on the button, nobody is asked again


@routes.button("poll")
async def poll(event: Event, decision_id: str) -> None:
    async with event.services.db.read() as tx:
        seen = _open(tx, await find(tx, event, decision_id, lock=False))
    event.sources.append(Item("decision", seen.id))
    intake = await gather(event, Parsed(seen.forecast or ""), files=False)
    request = poll_request(intake, seen.topic, seen.decision, seen.rationale)
    unannounced = request.estimate.cost > PRICE_HOLDS * (seen.poll_usd or 0)
    request = request.model_copy(update={"decision_id": seen.id, "review_on": seen.review_on, "confirm": unannounced})
    async with event.commit() as tx:
        decision = _open(tx, await find(tx, event, decision_id))
        earlier = await runs.get(tx, decision.poll_run_id) if decision.poll_run_id else None
        answered = any(not each.human for each in await forecasts.of(tx, decision.id))
        if answered or (earlier and earlier.status in runs.OPEN):
            raise Declined(_("The specialists have been asked already."))
        run = await event.services.admissions.admit(tx, event.place, event.person.id, "forecast", POLL, request)
        await decisions.update(tx, decision.id, poll_run_id=run.id)
        await items.link(tx, event.chat_id, Item("run", run.id), [Item("decision", decision.id)])


def poll_request(intake: Intake, topic: str, decision: str, rationale: str) -> PollRequest:
    """Build and price the request that polls the specialists on a forecast.

    The seats may query the tables, and have no tool that could show them one another's answers.
    """
    services = intake.event.services
    specialists = [each for each in in_order(services.personas["council"].values()) if each.id != COFOUNDER]
    seats = []
    for position, persona in enumerate(specialists):
        seat = intake.seating.seat(persona, position)
        queries = intake.evidence.tables and allows(seat.tools, QUERY_TABLES.name)
        seats.append(seat.model_copy(update={"tools": (QUERY_TABLES.name,) if queries else ()}))
    decided, evidence = f"{topic}: {decision}\n{rationale}", _without_last_runs(intake.evidence)
    request = PollRequest(question=intake.question, evidence=evidence, decided=decided, specialists=seats)
    return request.model_copy(update={"estimate": services.admissions.priced(request).estimate})


def _without_last_runs(evidence: Evidence) -> Evidence:
    """The evidence without the chat's recent runs, which would tell each specialist what the others think."""
    assert evidence.references
    references = evidence.references.model_copy(update={"since": evidence.references.as_of})
    return evidence.model_copy(update={"references": references, "recent": (), "conversation": ()})


@routes.keeper(Polled)
async def keep_odds(tx: Tx, run: Run, polled: Polled) -> str:
    """Store the specialists' probabilities and redraw the card. Returns "kept", or "" if they came too late."""
    decision = await decisions.get(tx, run.chat_id, polled.decision_id, lock=True)
    if not decision or decision.poll_run_id != run.id or not decision.takes_forecasts(tx.today):
        return ""
    for seat, odds in polled.odds:
        await forecasts.put(tx, decision.id, Forecast(forecaster=seat.id, name=seat.name, human=False, **dict(odds)))
    await cards.show(tx, decision)
    return "kept"


@routes.button("vote")
async def vote(event: Event, decision_id: str, percent: str) -> None:
    if percent not in map(str, cards.PERCENTS):
        raise Declined(_("That button is out of date."))
    mine = Forecast(forecaster=str(event.person.id), name=event.person.name, human=True, percent=int(percent))
    async with event.commit() as tx:
        decision = _open(tx, await find(tx, event, decision_id))
        voted = {each.forecaster for each in await forecasts.of(tx, decision.id) if each.human}
        if decision.revealed_at and voted > {mine.forecaster}:
            raise Declined(_("The votes have been revealed, so yours stands."))
        await forecasts.put(tx, decision.id, mine)
        if decision.sealed and voted | {mine.forecaster} >= await _founders(tx, event):
            decision = await decisions.update(tx, decision.id, revealed_at=tx.now)
        await repaint(tx, event, decision)
    if decision.sealed:
        event.toast = _("You said {percent}%. It stays sealed until all are in.", percent=percent)
    else:
        event.toast = _("You said {percent}%.", percent=percent)


@routes.button("reveal")
async def reveal(event: Event, decision_id: str) -> None:
    async with event.commit() as tx:
        decision = await find(tx, event, decision_id)
        await repaint(tx, event, await decisions.update(tx, decision.id, revealed_at=decision.revealed_at or tx.now))


def _open(tx: Tx, decision: Decision) -> Decision:
    if not decision.forecast:
        raise Declined(_("It has no forecast yet. Add one with Correct."))
    if decision.replaced_by:
        raise Declined(_("That decision has been replaced already."))
    if not decision.takes_forecasts(tx.today):
        raise Declined(_("It is too late to forecast: the outcome is known, or the review date has passed."))
    return decision


async def _founders(tx: Tx, event: Event) -> set[str]:
    """The ids of everyone who is let in to the bot, since Telegram does not tell a bot who is in a group."""
    joined = (member.user_id for member in await members.everyone(tx))
    return {str(user_id) for user_id in (*event.services.settings.council_allowed_users, *joined)}
