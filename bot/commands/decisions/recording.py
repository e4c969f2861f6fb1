"""Record decision: stored at the tap from what code can read, then filled in by one cofounder turn."""

from typing import Any

from bot.commands.decisions.forecasting import poll_request
from bot.core.errors import Declined, UserError
from bot.core.posts import literal
from bot.core.text import shorten
from bot.decisions import cards
from bot.formats.chamber import Answer
from bot.formats.minutes import MINUTES, Drafted, Minutes, MinutesRequest, dissent_in, gist_of
from bot.routing.event import Event
from bot.routing.flags import Parsed
from bot.routing.intake import gather
from bot.routing.routes import Routes
from bot.store import audit, decisions, runs
from bot.store.database import Tx
from bot.store.decisions import Decision
from bot.store.runs import Run
from bot.tools.record_decision import day_ahead

routes = Routes(formats=[MINUTES])


@routes.button("record")
async def record(event: Event, run_id: str) -> None:
    async with event.services.db.read() as tx:
        run = await event.run(tx, run_id)
        answers = await _answers(tx, run)
    conclusion = run.conclusion or answers[-1].text
    topic, (decided, why), dissent = shorten(run.question, 80), gist_of(conclusion), dissent_in(answers, conclusion)
    request, price, trouble = None, None, ""
    try:
        intake = await gather(event, Parsed(run.question))
        chair = intake.seating.cofounder()
        request = MinutesRequest(**intake.basics, seat=chair.without_tools(), conclusion=conclusion)
        price = poll_request(intake, topic, decided, why).estimate.cost
    except UserError as error:  # no model is to be had, which must not cost them the decision
        trouble = str(error)

    async with event.commit() as tx:
        await event.run(tx, run.id, steer=True)  # its lock makes two taps take turns
        if known := await decisions.of_run(tx, event.chat_id, run.id):
            await cards.refresh(tx, await decisions.amend(tx, known, dissent=known.dissent or dissent))
            event.toast = "That is recorded already. /decisions lists it."
            return None
        found = {"topic": topic, "decision": decided, "rationale": why, "dissent": dissent}
        origin = {"run_id": run.id, "user_name": event.person.name, "poll_usd": price}
        decision = await decisions.add(tx, run.place, event.person.id, **found, **origin)
        await cards.show(tx, decision)
        event.toast = "Recorded."
        if not request:
            return await event.say(tx, f"⚠️ It is recorded, but without a forecast. {literal(trouble)}")
    return await _draft(event, decision, request)


async def _draft(event: Event, decision: Decision, request: MinutesRequest) -> None:
    """In a commit of its own, so that a gate's refusal leaves the decision recorded."""
    admissions = event.services.admissions
    request = request.model_copy(update={"decision_id": decision.id, "as_recorded": _written(decision)})
    async with event.at_the_gates() as tx:
        await admissions.admit(tx, decision.place, event.person.id, "record", MINUTES, admissions.priced(request))
        event.toast = f"Recorded. {request.seat.name} is adding a forecast and a tripwire."


@routes.keeper(Drafted)
async def fill_in(tx: Tx, run: Run, drafted: Drafted) -> str:
    """What a founder has corrected meanwhile stands."""
    if decision := await decisions.get(tx, run.chat_id, drafted.decision_id, lock=True):
        values: dict[str, Any] = {name: text.strip() for name, text in drafted.minutes}
        values["review_on"] = day_ahead(values["review_on"], tx.today)
        untouched = {name for name, text in _written(decision).items() if text == drafted.as_recorded[name]}
        if "tripwire" not in untouched:
            untouched.discard("tripwire_sql")
        if decision.outcome is not None:
            untouched -= {"forecast", "review_on"}
        await cards.show(tx, await decisions.amend(tx, decision, **{n: values[n] for n in untouched if values[n]}))
    return ""


async def _answers(tx: Tx, run: Run) -> list[Answer]:
    saved = await runs.saved(tx, run.id)
    # The closing message, with the button, comes a moment before the run has its conclusion.
    if not saved or not (run.conclusion or "closing" in saved):
        raise Declined("That run has no conclusion to record. Ask afresh with /council.")
    turns = await audit.of_run(tx, run.id, "success")
    return [Answer.model_validate(saved[turn.step]) for turn in turns if turn.step in saved]


def _written(decision: Decision) -> dict[str, str]:
    return {name: str(getattr(decision, name)) for name in Minutes.model_fields}
