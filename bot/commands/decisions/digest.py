"""/digest: one cofounder turn each morning, when there is something to say."""

from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta

from bot.commands.manage.members import standing
from bot.core.days import time_named
from bot.core.errors import UserError
from bot.core.language import N_, _, speaking
from bot.core.money import ZERO, dollars
from bot.core.posts import literal
from bot.core.text import shorten
from bot.formats.chamber import Request
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.intake.submission import gather
from bot.routing.event import Event, Incoming, Person, Services
from bot.routing.routes import Routes
from bot.store import chats, decisions, digests, ledger
from bot.store.decisions import Decision
from bot.store.digests import Digest

routes = Routes()

MORNING = time(9)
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
        current = await digests.get(tx, event.chat_id)
        if choice == "off" or not (choice or current):
            await digests.remove(tx, event.chat_id)
            return await event.say(tx, _(IS_OFF))
        at = named or (current.at if current else MORNING)
        if choice:
            await digests.put(tx, event.place, event.person.id, at)
        return await event.say(tx, _(IS_ON, time=f"{at:%H:%M}", zone=literal(str(tx.now.tzinfo))))


@routes.duty
async def send_digests(services: Services) -> None:
    for due in await services.db.look(digests.due):
        with speaking(await services.db.look(chats.language, due.place.chat)):
            await _send(services, due)


async def _send(services: Services, due: Digest) -> None:
    event = Event(services, Incoming(place=due.place, person=Person(id=due.user_id, name=""), text=_("Daily digest")))
    request, trouble = None, None
    try:
        request = await _request(event, due)
    except UserError as error:
        trouble = _("⚠️ There is no digest today. {cause}", cause=literal(str(error)))
    async with event.commit() as tx:
        if not await digests.claim(tx, due):
            return
        if await standing(tx, services, due.user_id) is None:  # whoever turned it on has been removed
            await digests.remove(tx, due.place.chat)
            return
        if trouble:
            await event.say(tx, trouble)
    if request:  # after the claim, which a refusal must not undo
        async with event.at_the_gates() as tx:
            await services.admissions.admit(tx, due.place, due.user_id, "digest", SOLO, request)


async def _request(event: Event, due: Digest) -> Request | None:
    """Spend alone is no news, or each digest would be the reason for the next."""
    services = event.services
    async with services.db.read() as tx:
        news = list(news_in(await decisions.in_force(tx, event.chat_id, LOOKS_AT), tx.today))
        if not news or tx.now - due.last_due(tx.now) > STALE:
            return None
        yesterday = tx.today - timedelta(days=1)
        spent = (await ledger.since(tx, yesterday)).get(yesterday, ZERO)
    intake = await gather(event, files=False)
    seat = intake.seating.cofounder().without_tools()
    task = prompt("record/digest", news="\n".join(news), spent=dollars(spent))
    return services.admissions.priced(SoloRequest(**intake.basics, seat=seat, task=task, asked=False))


def news_in(recorded: Sequence[Decision], today: date) -> Iterator[str]:
    for each in recorded:
        if each.outcome is not None:
            continue
        topic = shorten(each.topic, 80)
        if each.tripped_at:
            yield f"Tripwire tripped on {each.tripped_at:%Y-%m-%d} ({topic}): {each.tripwire or each.tripwire_sql}"
        if each.review_on and (each.ask_on or each.review_on) <= today + SOON:
            yield f"Review due on {each.review_on} ({topic}): {each.forecast or each.decision}"
        if each.next_steps and each.review_on and today <= each.review_on:
            yield f"Next steps ({topic}): {shorten(each.next_steps, 500)}"
