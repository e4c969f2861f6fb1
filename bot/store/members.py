"""Who is let in, and the one-time codes that let more in."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

import sqlalchemy as sa

from bot.core.text import digest
from bot.store.database import Row, Tx
from bot.store.schema import invites, members

INVITE_LASTS = timedelta(days=7)

# All of Telegram shares these: every group's anonymous admins, everyone who posts as a channel, and linked channels.
ANONYMOUS_ADMIN = 1087968824
SHARED_IDS = frozenset({ANONYMOUS_ADMIN, 136817688, 777000})


async def get(tx: Tx, user_id: int) -> Row | None:
    return await tx.first(members.select().where(members.c.user_id == user_id))


async def everyone(tx: Tx) -> Sequence[Row]:
    return await tx.all(members.select().order_by(members.c.owner.desc(), members.c.name))


async def add(tx: Tx, user_id: int, name: str, *, owner: bool) -> None:
    """Add a member, or update a known one. An owner is never demoted."""
    known = await get(tx, user_id)
    if known:
        name, owner = name or known.name, owner or known.owner
    await tx.put(members, user_id=user_id, name=name, owner=owner)


async def remove(tx: Tx, user_id: int) -> None:
    """Remove a member, and the invitations that they made."""
    await tx.run(members.delete().where(members.c.user_id == user_id))
    await tx.run(invites.delete().where(invites.c.invited_by == user_id))


async def inviters(tx: Tx) -> set[int]:
    return {row.invited_by for row in await tx.all(sa.select(invites.c.invited_by)) if row.invited_by}


async def invite(tx: Tx, *, owner: bool, by: int | None = None, lasts: timedelta | None = INVITE_LASTS) -> str:
    code = secrets.token_urlsafe(18)
    expires_at = tx.now + lasts if lasts else None
    await tx.run(invites.insert().values(digest=digest(code), owner=owner, invited_by=by, expires_at=expires_at))
    return code


async def revoke_pairing(tx: Tx) -> None:
    await tx.run(invites.delete().where(invites.c.expires_at.is_(None)))


async def redeem(tx: Tx, code: str, user_id: int, name: str) -> bool:
    valid = sa.or_(invites.c.expires_at.is_(None), invites.c.expires_at > tx.now)
    used = await tx.first(invites.delete().where(invites.c.digest == digest(code), valid).returning(invites.c.owner))
    if used:
        await add(tx, user_id, name, owner=used.owner)
    return bool(used)
