"""Record decision and /decided: stored at once from what code can read, then filled in by one cofounder turn."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from bot.commands.decisions.correcting import checked
from bot.commands.decisions.forecasting import poll_request
from bot.commands.decisions.presses import find_own
from bot.core.errors import Declined, UserError
from bot.core.items import Item
from bot.core.language import N_, _
from bot.core.posts import Post, literal
from bot.core.text import shorten
from bot.decisions import cards, succession
from bot.formats.minutes import FILLED, MINUTES, Drafted, MinutesRequest, first_record
from bot.intake.submission import gather
from bot.routing.event import Event
from bot.routing.flags import Parsed
from bot.routing.routes import Routes
from bot.runs.answers import answers_of
from bot.store import decisions, items, outbox
from bot.store.database import Tx
from bot.store.decisions import Decision
from bot.store.runs import ACTIVE, Run
from bot.tools.record_decision import day_ahead

routes = Routes(formats=[MINUTES])


@dataclass(frozen=True)
class Drafting:
    """The turn that is to fill a decision in, or why there can be none."""

    request: MinutesRequest | None = None
    poll_usd: Decimal | None = None
    trouble: str = ""


@routes.button("record")
async def record(event: Event, run_id: str) -> None:
    async with event.services.db.read() as tx:
        run = await event.run(tx, run_id)
        said = await answers_of(tx, run)
    if not said.outcome and run.status in ACTIVE:
        raise Declined(_("That run is just finishing. Tap again in a moment."))
    if not (said.outcome and said.conclusion):
        raise Declined(_("That run has no conclusion to record. Ask afresh with /council."))
    found = first_record(said.outcome)
    drafting = await _prepare(event, found, run.question, said.conclusion, run)
    async with event.commit() as tx:
        await event.run(tx, run.id, steer=True)  # its lock makes two taps take turns
        if known := await decisions.of_run(tx, event.chat_id, run.id):
            await cards.refresh(tx, await decisions.amend(tx, known, dissent=known.dissent or found["dissent"]))
            event.toast = _("That is recorded already. /decisions lists it.")
            return
        decision = await _add(tx, event, found | {"run_id": run.id}, drafting)
    # A draft must not name another option than the count did.
    counted = ("decision", "alternatives") if said.outcome.choice else ("alternatives",)
    await _draft(event, decision, drafting, standing=counted if said.outcome.options else ())


@routes.command("decided", N_("Record a decision in your own words"), N_("text"))
@routes.prompt("decided")
async def decided(event: Event, card: int = 0) -> None:
    """Record the words, or those replied to. A reply to a decision's `card` replaces that decision."""
    quoted = event.incoming.quoted
    card = card or (quoted.message_id if quoted else 0)
    words = event.text or (quoted.text.strip() if quoted and quoted.author else "")
    if event.incoming.attachments:
        raise UserError(_("A decision is text only. Send the file by itself, and the decision after /decided."))
    if not words:
        async with event.commit() as tx:
            asking = Post(text=_("What did you decide, and why?"), hint=_("Your decision"))
            await event.ask_for_text(tx, asking, "decided", card=card)
        return
    found = {"topic": shorten(words, 40), "decision": checked(words, "decision"), "rationale": ""}
    event.incoming = event.incoming.model_copy(update={"quoted": None})
    drafting = await _prepare(event, found, words)
    async with event.commit() as tx:
        earlier = await _on_card(tx, event, card) if card else None
        decision = await _add(tx, event, found, drafting)
        await event.kept_as(tx, Item("decision", decision.id))
        if earlier and not earlier.replaced_by:
            await succession.replace(tx, earlier, decision)
    await _draft(event, decision, drafting, standing=("decision",))


@routes.keeper(Drafted)
async def fill_in(tx: Tx, run: Run, drafted: Drafted) -> str:
    """Fill in a decision from the cofounder's draft, except for the fields that a founder has corrected meanwhile."""
    decision = await decisions.get(tx, run.chat_id, drafted.decision_id, lock=True)
    if not decision:
        return ""
    values: dict[str, Any] = {name: text.strip() for name, text in drafted.minutes}
    values["review_on"] = day_ahead(values["review_on"], tx.today)
    untouched = {name for name, text in _written(decision).items() if text == drafted.as_recorded.get(name)}
    if "tripwire" not in untouched:
        untouched.discard("tripwire_sql")
    if not decision.open:
        untouched -= {"forecast", "review_on"}
    decision = await decisions.amend(tx, decision, **{name: values[name] for name in untouched if values[name]})
    await cards.show(tx, decision)
    await succession.suggest(tx, decision, drafted.minutes.replaces)
    return ""


async def _prepare(
    event: Event, found: Mapping[str, Any], question: str, conclusion: str = "", run: Run | None = None
) -> Drafting:
    try:
        intake = await gather(event, Parsed(question), after=run, files=False, links=False)
        chair = intake.seating.cofounder().without_tools()
        poll = poll_request(intake, found["topic"], found["decision"], found["rationale"])
    except UserError as error:  # no model is to be had, which must not cost them the decision
        return Drafting(trouble=str(error))
    return Drafting(MinutesRequest(**intake.basics, seat=chair, conclusion=conclusion), poll.estimate.cost)


async def _add(tx: Tx, event: Event, found: Mapping[str, Any], drafting: Drafting) -> Decision:
    person = event.person
    decision = await decisions.add(
        tx, event.place, person.id, user_name=person.name, poll_usd=drafting.poll_usd, **found
    )
    await cards.show(tx, decision)
    event.toast = _("Recorded.")
    if drafting.trouble:
        await event.say(tx, _("⚠️ It is recorded, but without a forecast. {cause}", cause=literal(drafting.trouble)))
    return decision


async def _draft(event: Event, decision: Decision, drafting: Drafting, standing: Collection[str]) -> None:
    """Start the run that fills in the decision's fields, other than the `standing` ones.

    It has a commit of its own, so that a gate's refusal leaves the decision recorded.
    """
    if not drafting.request:
        return
    admissions = event.services.admissions
    to_fill = {name: text for name, text in _written(decision).items() if name not in standing}
    request = drafting.request.model_copy(update={"decision_id": decision.id, "as_recorded": to_fill})
    async with event.at_the_gates() as tx:
        run = await admissions.admit(tx, decision.place, event.person.id, "record", MINUTES, admissions.priced(request))
        verdict = [Item("run", decision.run_id)] if decision.run_id else []
        await items.link(tx, event.chat_id, Item("run", run.id), [Item("decision", decision.id), *verdict])
        event.toast = _("Recorded. {name} is adding a forecast and a tripwire.", name=request.seat.name)


async def _on_card(tx: Tx, event: Event, message_id: int) -> Decision | None:
    origin = await outbox.origin_of(tx, event.chat_id, message_id)
    kind, *parts = (origin.name or "").split("/") if origin else [""]
    return await find_own(tx, event, parts[0]) if kind == "decision" else None


def _written(decision: Decision) -> dict[str, str]:
    return {name: str(getattr(decision, name)) for name in FILLED}
