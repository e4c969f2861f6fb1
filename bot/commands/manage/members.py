"""Who is let in: the pairing link, /invite and /members."""

import re
from functools import partial

from bot.core.errors import Declined, UserError
from bot.core.language import N_, _
from bot.core.posts import TERMINAL, Post, button, literal, paragraphs
from bot.routing.event import Event, Services
from bot.routing.incoming import Person
from bot.routing.routes import Routes
from bot.runs import lifecycle
from bot.store import members, outbox, runs, schedule, sign_ins
from bot.store.database import Tx
from bot.store.members import SHARED_IDS

routes = Routes()


async def let_in(event: Event) -> bool:
    """Whether the sender is a member or an owner. Redeems an invitation's code, and sets `event.owner`.

    A stranger who brings no valid code is told so, once.
    """
    incoming, person = event.incoming, event.person
    if incoming.command == "start" and event.text and person.id not in SHARED_IDS:
        async with event.services.db.write() as tx:
            if not await standing(tx, event.services, person.id):  # an owner who tries their link must not use it up
                await members.redeem(tx, event.text, person.id, person.name)
    async with event.services.db.read() as tx:
        owner = await standing(tx, event.services, person.id)
    if owner is not None:
        event.owner = owner
        event.with_commit.append(partial(_require_standing, event=event))
        return True
    refusal = _("This council is private. To join, send an owner your id: {id}", id=person.id)
    if person.id in SHARED_IDS:
        refusal = _("I cannot tell who you are when you post anonymously or as a channel. Send that as yourself.")
    if incoming.action:
        event.toast = refusal
    elif event.place.private or incoming.mentioned or incoming.command in event.services.routes.commands:
        name = f"stranger/{person.id}"
        async with event.commit() as tx:
            if not await outbox.has(tx, event.chat_id, name):
                await outbox.put(tx, event.place, Post(text=refusal), name)
    return False


async def _require_standing(tx: Tx, event: Event) -> None:
    """Raise Declined if the person is no longer a member, as when they were removed while their file was being read."""
    if await standing(tx, event.services, event.person.id) is None:
        raise Declined(_("You are no longer a member of this council."))


async def standing(tx: Tx, services: Services, user_id: int) -> bool | None:
    """True for an owner, False for a member, None for a stranger."""
    if user_id in SHARED_IDS:
        return None
    if user_id in services.settings.council_allowed_users:
        return True
    member = await members.get(tx, user_id)
    return bool(member.owner) if member else None


async def shut_out_strangers(tx: Tx, services: Services) -> None:
    """End all that is under way for whoever was taken out of COUNCIL_ALLOWED_USERS while the bot was stopped."""
    askers = {run.user_id for run in await runs.having(tx, runs.OPEN)} - {TERMINAL}
    for user_id in askers | await members.inviters(tx) | await schedule.authors(tx):
        if await standing(tx, services, user_id) is None:
            await _remove(tx, user_id)


async def _remove(tx: Tx, user_id: int) -> None:
    await members.remove(tx, user_id)
    await sign_ins.revoke(tx, user_id)
    await schedule.end_those_of(tx, user_id)
    for run in await runs.having(tx, runs.OPEN):
        if run.user_id == user_id and await lifecycle.cancel_if_open(tx, run.id):
            text = _("Run {run} is cancelled, because whoever asked for it is no longer a member.", run=run.id)
            await outbox.put(tx, run.place, Post(text=text))


async def pairing_code(services: Services) -> str | None:
    """While nobody owns the bot, a code that makes its first user the owner."""
    async with services.db.write() as tx:
        await members.revoke_pairing(tx)
        if set(services.settings.council_allowed_users) - SHARED_IDS or any(
            member.owner for member in await members.everyone(tx)
        ):
            return None
        return await members.invite(tx, owner=True, lasts=None)


@routes.command("invite", N_("Let someone in"), "[id] [owner]")
async def invite(event: Event) -> None:
    event.require_owner()
    if not (words := re.fullmatch(r"([1-9]\d{0,17})?\s*(owner)?", event.text.lower())):
        raise UserError(_("Send /invite for a link, or /invite with their numeric id. Add “owner” to make them one."))
    owner, quoted = bool(words[2]), event.incoming.quoted
    guest = Person(id=int(words[1]), name="") if words[1] else quoted and quoted.author
    async with event.commit() as tx:
        await event.say(tx, await (_add(tx, guest, owner=owner) if guest else _link(tx, event, owner=owner)))


async def _add(tx: Tx, guest: Person, *, owner: bool) -> str:
    if guest.id in SHARED_IDS:
        raise UserError(
            _(
                "Everyone on Telegram who posts anonymously or as a channel shares that id, so I cannot let it in. "
                "Ask them to write as themselves, and reply /invite to that."
            )
        )
    await members.add(tx, guest.id, guest.name, owner=owner)
    name = literal(guest.name or str(guest.id))
    return _("{name} is now an owner.", name=name) if owner else _("{name} is now a member.", name=name)


async def _link(tx: Tx, event: Event, *, owner: bool) -> str:
    if not event.place.private or not event.door:
        raise UserError(_("Anyone here could use a link. Reply /invite to their message, or ask me in private."))
    link = literal(event.door.link(await members.invite(tx, owner=owner, by=event.person.id)))
    if owner:
        return _("Whoever opens this first becomes an owner. It lasts a week.\n{link}", link=link)
    return _("Whoever opens this first becomes a member. It lasts a week.\n{link}", link=link)


@routes.command("members", N_("See and remove members"))
async def list_members(event: Event) -> None:
    event.require_owner()
    async with event.commit() as tx:
        await event.say(tx, await _roster(tx, event))


@routes.button("expel")
async def expel(event: Event, user_id: str) -> None:
    event.require_owner()
    async with event.commit() as tx:
        await tx.lock("members")
        await _remove(tx, int(user_id))
        if not await standing(tx, event.services, event.person.id):  # so an owner always remains
            raise UserError(_("Only another owner can remove you."))
        await event.edit(tx, await _roster(tx, event))


async def _roster(tx: Tx, event: Event) -> Post:
    fixed = set(event.services.settings.council_allowed_users) - SHARED_IDS
    joined = [member for member in await members.everyone(tx) if member.user_id not in fixed]
    lines = [_("- {id}: owner, by COUNCIL_ALLOWED_USERS", id=user_id) for user_id in sorted(fixed)]
    for member in joined:
        who = f"{literal(member.name)} {member.user_id}"
        lines.append(_("- {who}: owner", who=who) if member.owner else _("- {who}: member", who=who))
    others = [each for each in joined if each.user_id != event.person.id][-90:]  # a keyboard holds 100
    keys = [[button(_("Remove {name}", name=each.name or each.user_id), "expel", each.user_id)] for each in others]
    text = paragraphs("\n".join([_("**Members**"), *lines]), _("/invite lets someone in."))
    return Post(text=text, buttons=keys)
