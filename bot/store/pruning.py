"""Deletes rows that have served their purpose. Runs, turns and what a chat knows are never pruned."""

from datetime import timedelta

from bot.store import inbox, message_words
from bot.store.chats import PROMPT_LASTS
from bot.store.database import Tx
from bot.store.schema import drafts, invites, outbox, prompts

KEPT = timedelta(days=30)  # also how long a one-time button stays good


async def prune(tx: Tx) -> None:
    await inbox.prune(tx)
    await message_words.drop_expired(tx)
    await tx.run(outbox.delete().where(outbox.c.changed_at < tx.now - KEPT, ~outbox.c.pending))
    await tx.run(drafts.delete().where(drafts.c.created_at < tx.now - KEPT))
    await tx.run(prompts.delete().where(prompts.c.opened_at < tx.now - PROMPT_LASTS))
    await tx.run(invites.delete().where(invites.c.expires_at < tx.now))
