"""Finds the handler for a reply to one of the bot's messages, however late it comes."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.commands.chat.follow_ups import follow_up, speaker_of
from bot.commands.manage import steering
from bot.routing.event import Event
from bot.store import outbox, runs
from bot.store.database import Tx


async def handler_of(tx: Tx, event: Event) -> Callable[[Event], Awaitable[None]] | None:
    """The handler for this reply. None unless the message replied to is an answer, or asked something."""
    quoted = event.incoming.quoted
    origin = quoted and await outbox.origin_of(tx, event.chat_id, quoted.message_id)
    if not origin:
        return None
    kind, *parts = (origin.name or "").split("/")
    if routed := event.services.routes.replies.get(kind):
        return lambda event: routed(event, *parts)
    run = origin.run_id and await runs.get(tx, origin.run_id)
    if not run:
        return None
    if run.status == "waiting" and run.pause and origin.name == run.message(run.pause.message):
        return partial(steering.answer, run=run.id, ticket=run.ticket)
    speaker = await speaker_of(tx, run, origin.name)
    return partial(follow_up, speaker=speaker) if speaker else None
