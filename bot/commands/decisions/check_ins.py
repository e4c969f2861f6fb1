"""Check-ins: asking on a decision's review date what happened, scoring its forecasts, and keeping the lesson."""

from collections.abc import Sequence
from datetime import timedelta

from bot.commands.decisions.presses import find, find_own
from bot.commands.schedule.firing import put_off_until_morning
from bot.core.days import written
from bot.core.errors import Declined, UserError
from bot.core.language import N_, _
from bot.core.posts import Place, Post, button, literal, paragraphs
from bot.decisions import cards
from bot.decisions.scores import brier
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import decisions, follow_ups, forecasts, outbox
from bot.store.database import Tx
from bot.store.decisions import Decision
from bot.store.forecasts import Forecast
from bot.store.schedule import REVIEW, Entry

routes = Routes()

LATER = timedelta(days=7)
LABELS = {"yes": N_("Yes"), "no": N_("No"), "later": N_("Later")}
OUTCOMES = {"yes": True, "no": False, "later": None}
INVITATION = N_("*Reply to this with what you learned, and I keep it as the lesson.*")


@routes.entry(REVIEW)
async def ask_what_happened(event: Event, entry: Entry) -> None:
    async with event.commit() as tx:
        decision = await decisions.get(tx, event.chat_id, entry.decision_id or 0)
        if decision and not await put_off_until_morning(tx, entry):
            await _ask(tx, decision, entry.place)


@routes.button("settle")
async def settle_now(event: Event, decision_id: str) -> None:
    async with event.commit() as tx:
        await _ask(tx, await find_own(tx, event, decision_id), event.place)


@routes.button("outcome")
async def answer(event: Event, decision_id: str, choice: str) -> None:
    if choice not in OUTCOMES:
        raise Declined(_("That button is out of date."))
    async with event.commit() as tx:
        await event.edit(tx, await _settle(tx, await find_own(tx, event, decision_id), OUTCOMES[choice]))


@routes.reply("review")
async def reply(event: Event, decision_id: str) -> None:
    """Keep a reply to a check-in as the lesson. A bare yes, no or later acts as that button instead."""
    if not event.text or event.incoming.attachments:
        raise UserError(_("A lesson is text only. Type what you learned."))
    typed = event.text.casefold().rstrip(".!")
    choice = next((choice for choice, label in LABELS.items() if typed in (choice, _(label).casefold())), None)
    async with event.commit() as tx:
        if choice:
            result = await _settle(tx, await find_own(tx, event, decision_id), OUTCOMES[choice])
            await _post(tx, int(decision_id), event.place, result)
        else:
            await _keep_lesson(tx, event, await find(tx, event, decision_id))


async def _keep_lesson(tx: Tx, event: Event, decision: Decision) -> None:
    """Append the message to the decision's lesson, since in a group several founders may have learned something."""
    words = event.text if event.place.private else f"{event.person.name}: {event.text}"
    lesson = "\n".join(filter(None, (decision.lesson, words)))
    if len(lesson) > cards.LONGEST:
        raise UserError(_("Not kept: a lesson has room for {most} characters. Send a shorter one.", most=cards.LONGEST))
    await cards.refresh(tx, await decisions.amend(tx, decision, lesson=lesson))
    kept = _("✅ Kept as the lesson of that decision. The advisers will be told it.")
    unsettled = _("To score the forecast too, tap Yes or No above.") if decision.open and decision.forecast else None
    await event.say(tx, paragraphs(kept, unsettled))


async def _settle(tx: Tx, decision: Decision, outcome: bool | None) -> Post:
    decision = await decisions.amend(tx, decision, outcome=outcome)
    if outcome is None:
        ahead = decision.review_on if decision.review_on and decision.review_on > tx.today else tx.today + LATER
        decision = await decisions.update(tx, decision.id, resolved_at=None)
        await follow_ups.review_on(tx, decision, ahead)
        result = Post(
            text=_("⏰ I will ask about “{topic}” on {day}.", topic=literal(decision.topic), day=written(ahead))
        )
    else:
        revealed = decision.revealed_at or tx.now
        decision = await decisions.update(tx, decision.id, resolved_at=tx.now, revealed_at=revealed)
        await follow_ups.review_on(tx, decision, None)
        result = _result(decision, await forecasts.of(tx, decision.id))
    await cards.refresh(tx, decision)
    return result


async def _ask(tx: Tx, decision: Decision, place: Place) -> None:
    """Post the check-in that asks what happened. It leaves out the probabilities, which would sway the answer."""
    topic, decided = literal(decision.topic), literal(decision.decision)
    title = _("⏰ **Review: {topic}**\nYou decided: {decision}", topic=topic, decision=decided)
    if decision.forecast:
        asking = _("**Did this come true?**\n🔮 {forecast}", forecast=literal(decision.forecast))
    else:
        asking = _("**Did it work out?**")
    keys = [button(_(label), "outcome", decision.id, choice) for choice, label in LABELS.items()]
    await _post(tx, decision.id, place, Post(text=paragraphs(title, asking, _(INVITATION)), buttons=[keys], ring=True))


async def _post(tx: Tx, decision_id: int, place: Place, post: Post) -> None:
    """Post the decision's check-in at the end of the chat, and take down its earlier one."""
    name = f"review/{decision_id}"
    await outbox.take_down(tx, place.chat, name)
    await outbox.put(tx, place, post, name)


def _result(decision: Decision, given: Sequence[Forecast]) -> Post:
    scored = sorted((brier([(each.percent, bool(decision.outcome))]), each.name, each.percent) for each in given)
    lines = [
        _("{name} said {percent}%: **{score}**", name=literal(name), percent=percent, score=f"{score:.2f}")
        for score, name, percent in scored
    ]
    text = paragraphs(
        f"**{cards.verdict(decision)}**\n{literal(decision.forecast or decision.decision)}",
        "\n".join([_("Closest first; 0 is perfect."), *lines]) if lines else None,
        None if decision.lesson else _(INVITATION),
    )
    keys = [button(_("Track record"), "scores")] if given else []
    return Post(text=text, buttons=[[*keys, button(_("Change the outcome"), "settle", decision.id)]])
