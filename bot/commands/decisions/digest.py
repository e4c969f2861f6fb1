"""/digest: one cofounder turn each morning, when there is something to say."""

from datetime import timedelta

from bot.core.days import time_named
from bot.core.errors import UserError
from bot.core.items import Item
from bot.core.language import N_, _
from bot.core.money import ZERO, dollars
from bot.core.posts import literal
from bot.core.text import shorten
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.intake.submission import gather
from bot.routing.event import Event
from bot.routing.flags import Parsed
from bot.routing.routes import Routes
from bot.schedule.repeats import MORNING, Repeat
from bot.store import decisions, follow_ups, items, ledger, schedule
from bot.store.database import Tx
from bot.store.decisions import Decision
from bot.store.schedule import DIGEST, REVIEW, Entry

routes = Routes()

STALE = timedelta(hours=3)  # the bot was down, and a morning's news should not come at night
SOON = timedelta(days=3)
LOOKS_AT = 30  # of the chat's latest decisions in force
IS_OFF = N_(
    "**The digest is off.** /digest on sends reviews due, tripwires, open next steps and yesterday's spend "
    "each morning."
)
IS_ON = N_(
    "**The digest comes at {time}** ({zone}), with reviews due, tripwires, open next steps and yesterday's spend. "
    "It costs one answer, and nothing on a day with no news.\n\n/digest 08:30 moves it. /digest off stops it."
)


@routes.command("digest", N_("A morning note on what is due"), "on|off|HH:MM")
async def digest(event: Event) -> None:
    choice = " ".join(event.text.lower().split())
    named = time_named(choice.removeprefix("on "))
    if not named and choice not in ("", "on", "off"):
        raise UserError(_("Send /digest on, /digest off, or a time of day such as /digest 08:30."))
    async with event.commit() as tx:
        current = await schedule.about(tx, event.chat_id, DIGEST)
        if choice == "off" or not (choice or current):
            await schedule.remove(tx, event.chat_id, DIGEST)
            return await event.say(tx, _(IS_OFF))
        at = named or (current.repeat.at if current and current.repeat else MORNING)
        if choice:
            daily = Repeat.daily(at, tx.today)
            due_at = daily.next_after(tx.now)
            await schedule.put(tx, event.place, event.person.id, DIGEST, due_at, repeat=daily, subject="")
        return await event.say(tx, _(IS_ON, time=f"{at:%H:%M}", zone=literal(str(tx.now.tzinfo))))


@routes.entry(DIGEST)
async def send_digest(event: Event, entry: Entry) -> None:
    """Start the digest's run, if there is news and it is not hours late.

    Spend alone is no news, or each digest would be the reason for the next.
    """
    assert entry.repeat
    async with event.services.db.read() as tx:
        if entry.repeat.next_after(tx.now - STALE) > tx.now:
            return
        in_force = await decisions.in_force(tx, event.chat_id, LOOKS_AT)
        by_decision = {decision.id: await _news_of(tx, decision) for decision in in_force if decision.open}
        news = [line for lines in by_decision.values() for line in lines]
        yesterday = tx.today - timedelta(days=1)
        spent = (await ledger.since(tx, yesterday)).get(yesterday, ZERO)
    if not news:
        return
    try:
        intake = await gather(event, Parsed(_("Daily digest")), files=False)
        seat = intake.seating.cofounder().without_tools()
    except UserError as error:
        raise UserError(_("There is no digest today. {cause}", cause=error)) from None
    task = prompt("record/digest", news="\n".join(news), spent=dollars(spent))
    admissions = event.services.admissions
    request = admissions.priced(SoloRequest(**intake.basics, seat=seat, task=task, asked=False))
    async with event.at_the_gates() as tx:
        run = await admissions.admit(tx, entry.place, entry.user_id, "digest", SOLO, request)
        told = [Item("decision", decision_id) for decision_id, lines in by_decision.items() if lines]
        await items.link(tx, event.chat_id, Item("run", run.id), told)


async def _news_of(tx: Tx, decision: Decision) -> list[str]:
    news, topic = [], shorten(decision.topic, 80)
    if decision.tripped_at:
        wire = decision.tripwire or decision.tripwire_sql
        news.append(f"Tripwire tripped on {decision.tripped_at:%Y-%m-%d} ({topic}): {wire}")
    if not decision.review_on:
        return news
    check_in = await schedule.about(tx, decision.chat_id, REVIEW, str(decision.id))
    if (check_in.due_at.date() if check_in and check_in.due_at else decision.review_on) <= tx.today + SOON:
        news.append(f"Review due on {decision.review_on} ({topic}): {decision.forecast or decision.decision}")
    closed = await follow_ups.outcomes(tx, decision.id)
    steps = [step for step in follow_ups.steps_in(decision.next_steps) if step not in closed]
    if steps and tx.today <= decision.review_on:
        news.append(f"Next steps ({topic}): {shorten('; '.join(steps), 500)}")
    return news
