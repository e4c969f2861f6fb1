"""Who is let in: the pairing link, /invite and /members."""

import re

from bot.core.errors import UserError
from bot.core.posts import Post, button, literal
from bot.routing.event import Event, Services
from bot.routing.routes import Routes
from bot.store import members, outbox
from bot.store.database import Tx

routes = Routes()


async def let_in(event: Event) -> bool:
    """Sets `event.owner`. A stranger who brings no valid code is told so, once."""
    incoming, person = event.incoming, event.person
    if incoming.command == "start" and event.text:
        async with event.services.db.write() as tx:
            known = await standing(tx, event.services, person.id)
            if not known:  # an owner who tries their own link must not use it up
                await members.redeem(tx, event.text, person.id, person.name)
    async with event.services.db.read() as tx:
        owner = await standing(tx, event.services, person.id)
    if owner is not None:
        event.owner = owner
        return True
    refusal = f"This council is private. To join, send an owner your id: {person.id}"
    if incoming.action:
        event.toast = refusal
    elif event.place.private or incoming.command in event.services.routes.commands:
        async with event.commit() as tx:
            if not await outbox.has(tx, event.chat_id, name := f"stranger/{person.id}"):
                await event.say(tx, refusal, name)
    return False


async def standing(tx: Tx, services: Services, user_id: int) -> bool | None:
    """True for an owner, False for a member, None for a stranger."""
    if user_id in services.settings.council_allowed_users:
        return True
    member = await members.get(tx, user_id)
    return bool(member.owner) if member else None


async def pairing_code(services: Services) -> str | None:
    """While nobody owns the bot, a code that makes its first user the owner."""
    async with services.db.write() as tx:
        await members.revoke_pairing(tx)
        if services.settings.council_allowed_users or any(member.owner for member in await members.everyone(tx)):
            return None
        return await members.invite(tx, owner=True, lasts=None)


@routes.command("invite", "Let someone in", "[id] [owner]")
async def invite(event: Event) -> None:
    event.require_owner()
    if not (words := re.fullmatch(r"(\d{1,18})?\s*(owner)?", event.text.lower())):
        raise UserError("Send /invite for a link, or /invite with their numeric id. Add “owner” to make them one.")
    owner, replied_to = bool(words[2]), event.incoming.quoted and event.incoming.quoted.author
    role = "an owner" if owner else "a member"
    async with event.commit() as tx:
        if words[1] or replied_to:
            user_id, name = (replied_to.id, replied_to.name) if replied_to and not words[1] else (int(words[1]), "")
            await members.add(tx, user_id, name, owner=owner)
            await event.say(tx, f"{literal(name or str(user_id))} is now {role}.")
        elif event.place.private and event.door:
            link = event.door.link(await members.invite(tx, owner=owner))
            await event.say(tx, f"Whoever opens this first becomes {role}. It lasts a week.\n{literal(link)}")
        else:
            raise UserError("Anyone here could use a link. Reply /invite to their message, or ask me in private.")


@routes.command("members", "See and remove members")
async def list_members(event: Event) -> None:
    event.require_owner()
    async with event.commit() as tx:
        await event.say(tx, await _roster(tx, event))


@routes.button("expel")
async def expel(event: Event, user_id: str) -> None:
    event.require_owner()
    async with event.commit() as tx:
        await tx.lock("members")
        await members.remove(tx, int(user_id))
        if not await standing(tx, event.services, event.person.id):  # so an owner always remains
            raise UserError("Only another owner can remove you.")
        await event.edit(tx, await _roster(tx, event))


async def _roster(tx: Tx, event: Event) -> Post:
    fixed = event.services.settings.council_allowed_users
    joined = [member for member in await members.everyone(tx) if member.user_id not in fixed]
    lines = [f"- {user_id}: owner, by COUNCIL_ALLOWED_USERS" for user_id in sorted(fixed)]
    lines += [f"- {literal(each.name)} {each.user_id}: {'owner' if each.owner else 'member'}" for each in joined]
    others = [each for each in joined if each.user_id != event.person.id][-90:]  # a keyboard holds 100
    keys = [[button(f"Remove {each.name or each.user_id}", "expel", each.user_id)] for each in others]
    return Post(text="**Members**\n" + "\n".join(lines) + "\n\n/invite lets someone in.", buttons=keys)
