"""What a chat keeps between messages: its settings, open prompts, and drafts behind buttons."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from bot.core.language import ENGLISH, known
from bot.core.posts import Place
from bot.store.database import Row, Tx
from bot.store.schema import chats, drafts, prompts

PROMPT_LASTS = timedelta(minutes=15)
Data = dict[str, Any]
_SETTINGS = sa.select(chats.c.settings).where(chats.c.chat_id == sa.bindparam("chat"))
_PROMPT = prompts.select().where(
    prompts.c.chat_id == sa.bindparam("chat"),
    prompts.c.thread_id == sa.bindparam("thread"),
    prompts.c.user_id == sa.bindparam("user"),
    prompts.c.opened_at > sa.bindparam("since"),
)


@dataclass(frozen=True)
class LanguageChosen:
    """The signal that a chat has set its language, which its command menu must follow."""

    chat_id: int
    language: str


async def settings(tx: Tx, chat_id: int) -> Data:
    return await tx.value(_SETTINGS, chat=chat_id) or {}


async def configure(tx: Tx, chat_id: int, **sections: Any) -> None:
    """Replace the given sections of the chat's settings."""
    await tx.lock(f"chat {chat_id}")
    await tx.put(chats, chat_id=chat_id, settings=await settings(tx, chat_id) | sections)


async def choose(tx: Tx, chat_id: int, section: str, values: Data) -> None:
    """Change some keys of one section, and keep its others."""
    await tx.lock(f"chat {chat_id}")
    kept = (await settings(tx, chat_id)).get(section, {})
    await configure(tx, chat_id, **{section: kept | values})
    if values.get("language", kept.get("language")) != kept.get("language"):
        tx.signal(LanguageChosen(chat_id, values["language"]))


async def language(tx: Tx, chat_id: int) -> str:
    """The language last spoken in the chat, for what the bot says unasked."""
    return str((await settings(tx, chat_id)).get("spoken", ENGLISH))


async def languages_chosen(tx: Tx) -> list[LanguageChosen]:
    """The language of each chat that has set one."""
    query = sa.select(chats.c.chat_id, chats.c.settings["defaults", "language"].as_string())
    return [LanguageChosen(chat_id, chosen) for chat_id, chosen in await tx.all(query) if chosen and known(chosen)]


async def note_language(tx: Tx, chat_id: int, spoken: str) -> None:
    await configure(tx, chat_id, spoken=spoken)


async def note_name(tx: Tx, chat_id: int, name: str) -> None:
    """Record whose private chat it is, for the dashboard. An owner named in the settings has no member's row."""
    if (await settings(tx, chat_id)).get("name") != name:
        await configure(tx, chat_id, name=name)


async def start_afresh(tx: Tx, place: Place) -> None:
    await choose(tx, place.chat, "fresh_since", {str(place.thread): tx.now.isoformat()})


async def fresh_since(tx: Tx, place: Place) -> datetime | None:
    """When /new was last sent here. What came before it is no part of the conversation."""
    moment = (await settings(tx, place.chat)).get("fresh_since", {}).get(str(place.thread))
    return datetime.fromisoformat(moment) if moment else None


async def open_prompt(tx: Tx, place: Place, user_id: int, kind: str, data: Data) -> None:
    """Send the person's next plain text here to the handler routed as `kind`."""
    where = {"chat_id": place.chat, "thread_id": place.thread, "user_id": user_id}
    await tx.put(prompts, **where, kind=kind, data=data, opened_at=tx.now)


async def prompt(tx: Tx, place: Place, user_id: int) -> Row | None:
    return await tx.first(_PROMPT, chat=place.chat, thread=place.thread, user=user_id, since=tx.now - PROMPT_LASTS)


async def close_prompt(tx: Tx, place: Place, user_id: int) -> None:
    await tx.run(prompts.delete().filter_by(chat_id=place.chat, thread_id=place.thread, user_id=user_id))


async def add_draft(tx: Tx, chat_id: int, user_id: int, data: Data) -> int:
    insert = drafts.insert().values(chat_id=chat_id, user_id=user_id, data=data, created_at=tx.now)
    return int(await tx.value(insert.returning(drafts.c.id)))


async def draft(tx: Tx, chat_id: int, draft_id: int) -> Row | None:
    query = drafts.select().where(drafts.c.id == draft_id, drafts.c.chat_id == chat_id)
    return await tx.first(query.with_for_update())


async def drafts_since(tx: Tx, chat_id: int, user_id: int, moment: datetime) -> Sequence[Row]:
    theirs = drafts.select().where(drafts.c.chat_id == chat_id, drafts.c.user_id == user_id)
    return await tx.all(theirs.where(drafts.c.created_at > moment).order_by(drafts.c.id))


async def change_draft(tx: Tx, draft_id: int, data: Data) -> None:
    await tx.run(drafts.update().where(drafts.c.id == draft_id).values(data=data))


async def drop_draft(tx: Tx, draft_id: int) -> bool:
    """Delete a draft. False if it has gone already, as on the second of two taps."""
    return await tx.run(drafts.delete().where(drafts.c.id == draft_id)) > 0


async def drop_drafts(tx: Tx, chat_id: int, user_id: int, kind: str) -> None:
    theirs = drafts.delete().where(drafts.c.chat_id == chat_id, drafts.c.user_id == user_id)
    await tx.run(theirs.where(drafts.c.data["kind"].as_string() == kind))
