"""Who may see the dashboard: one-time links, and the sign-ins that they become. Only digests are stored."""

import secrets
from dataclasses import asdict, dataclass
from datetime import timedelta

import sqlalchemy as sa

from bot.core.text import digest
from bot.store.database import Tx
from bot.store.schema import sign_ins

LINK_LASTS = timedelta(minutes=10)
SIGN_IN_LASTS = timedelta(hours=12)
_NO_CHAT = 2**62
_TRACE = 6  # characters of a spent link's code


@dataclass(frozen=True)
class Grant:
    """One person's view of one chat."""

    chat_id: int
    user_id: int
    language: str | None = None  # the person's own

    @property
    def revoked(self) -> bool:
        return self.chat_id == _NO_CHAT


_GRANT = (sign_ins.c.chat_id, sign_ins.c.user_id, sign_ins.c.language)


async def link(tx: Tx, grant: Grant) -> str:
    """Issue a one-time link, and return its code."""
    return await _issue(tx, grant, LINK_LASTS, is_link=True)


async def redeem(tx: Tx, code: str) -> Grant | None:
    row = await tx.first(sign_ins.delete().where(_valid(tx, code), sign_ins.c.is_link).returning(*_GRANT))
    return Grant(*row) if row else None


async def begin(tx: Tx, grant: Grant, after: str = "") -> str:
    """Start a sign-in, and return the browser's token, which begins like the code of the link that it came `after`."""
    return await _issue(tx, grant, SIGN_IN_LASTS, is_link=False, prefix=after[:_TRACE])


def came_of(token: str, code: str) -> bool:
    return bool(code) and token.startswith(code[:_TRACE])


async def get(tx: Tx, token: str) -> Grant | None:
    row = await tx.first(sa.select(*_GRANT).where(_valid(tx, token), ~sign_ins.c.is_link))
    return Grant(*row) if row else None


async def end(tx: Tx, token: str) -> None:
    await tx.run(sign_ins.delete().where(sign_ins.c.digest == digest(token)))


async def revoke(tx: Tx, user_id: int) -> None:
    """Make a person's links and sign-ins open nothing. They stay until they expire, so that the person can be told."""
    await tx.run(sign_ins.update().where(sign_ins.c.user_id == user_id).values(chat_id=_NO_CHAT))


async def _issue(tx: Tx, grant: Grant, lasts: timedelta, *, is_link: bool, prefix: str = "") -> str:
    await tx.run(sign_ins.delete().where(sign_ins.c.expires_at <= tx.now))
    secret = prefix + secrets.token_hex(20)  # no character that Markdown or a client's link finder could trip on
    await tx.put(sign_ins, digest=digest(secret), is_link=is_link, expires_at=tx.now + lasts, **asdict(grant))
    return secret


def _valid(tx: Tx, secret: str) -> sa.ColumnElement[bool]:
    return (sign_ins.c.digest == digest(secret)) & (sign_ins.c.expires_at > tx.now)
