"""Handles a chat that refuses the bot: nothing more is bought for it, and whoever asked is told in private."""

from bot.core.language import _, speaking
from bot.core.posts import Place, Post, literal, paragraphs, quote
from bot.core.text import shorten
from bot.runs import lifecycle
from bot.store import chats, message_words, outbox, runs, schedule
from bot.store.database import Tx
from bot.store.outbox import OutboxEntry
from bot.store.runs import Run


async def stop_chat(tx: Tx, chat_id: int) -> None:
    with speaking(await chats.language(tx, chat_id)):
        for run in await runs.having(tx, runs.ACTIVE, chat_id):
            await _stop(tx, run.id)
        for entry in await schedule.of_chat(tx, chat_id, (schedule.DIGEST, schedule.QUESTION)):
            await schedule.delete(tx, entry.id)
            await _tell(tx, entry.place, entry.user_id, f"entry/{entry.id}", _ended(entry))


async def refused(tx: Tx, entry: OutboxEntry, *, topic_only: bool) -> None:
    """Handle a message that a chat refused: stop the work for it, and send an answer to its asker in private."""
    if not topic_only:
        await stop_chat(tx, entry.place.chat)
    if entry.run_id:
        await _stop(tx, entry.run_id)
    if not entry.post or not entry.post.asker:
        return
    about = f"run/{entry.run_id}" if entry.run_id else f"hour/{tx.now:%F %H}"
    text = _("I could not answer you in a group, because I am muted or removed there.")
    await _tell(tx, entry.place, entry.post.asker, about, paragraphs(text, _remedy()))
    if entry.post.answer:
        answer = Post(text=entry.post.text, answer=True)
        copy = await outbox.put(tx, Place(chat=entry.post.asker), answer, f"unheard/answer/{entry.id}")
        await message_words.expire(tx, id=copy)  # forgetting the run in its group would not reach it


async def _stop(tx: Tx, run_id: int) -> None:
    if run := await lifecycle.cancel_if_open(tx, run_id):
        await _tell(tx, run.place, run.user_id, f"run/{run.id}", _stopped(run))


def _stopped(run: Run) -> str:
    text = _("I stopped run {run}, because I am muted or removed in the group where you asked:", run=run.id)
    return paragraphs(text, quote(literal(shorten(run.question, 200))), _remedy())


def _ended(entry: schedule.Entry) -> str:
    if entry.kind == schedule.DIGEST:
        return _("I may no longer write in a group, so its daily digest is off. /digest there turns it on again.")
    text = _("I may no longer write in a group, so this will not be asked there. /remind there sets it again:")
    return paragraphs(text, quote(literal(entry.text)))


def _remedy() -> str:
    return _("Ask an admin to let me send messages there, or ask me here.")


async def _tell(tx: Tx, refusing: Place, user_id: int, about: str, text: str) -> None:
    """Tell a user in private of a group's refusal, once however many messages are refused."""
    name = f"unheard/{refusing.chat}/{about}"
    if not refusing.private and not await outbox.has(tx, user_id, name):
        await outbox.put(tx, Place(chat=user_id), Post(text=f"⚠️ {text}", ring=True), name)
