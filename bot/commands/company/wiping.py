"""/forget everything: all that this chat has said."""

from bot.core.errors import Declined
from bot.core.language import _
from bot.core.posts import Post, button, paragraphs, rows
from bot.forget import erasure, tombstones
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import outbox, runs
from bot.store.database import Tx

routes = Routes()


@routes.button("wipe?")
async def confirm(event: Event) -> None:
    event.require_owner()
    warning = paragraphs(
        _("**Forget everything of this chat?** It cannot be undone."),
        _(
            "Open runs are cancelled. Questions, answers, files, tables, notes, decisions, reports and settings "
            "are erased."
        ),
        _(
            "The company brief stays, and so does what each run cost. So do the messages in Telegram: "
            "clear those yourself."
        ),
    )
    keys = [button(_("Yes, forget everything"), "wipe"), button(_("No, keep it"), "wipe-not")]
    await event.reply(Post(text=warning, buttons=rows(keys, 1), ring=True))


@routes.button("wipe-not")
async def keep(event: Event) -> None:
    event.require_owner()
    event.spend_button()
    async with event.commit() as tx:
        await event.edit(tx, _("Nothing was forgotten."))


@routes.button("wipe")
async def wipe(event: Event) -> None:
    """In small commits, between which other chats write. Only the last marks the press handled: a crash resumes it."""
    event.require_owner()
    db, chat_id, home = event.services.db, event.chat_id, event.services.settings.council_home
    if not await db.look(_is_armed, event):  # or a late second tap would erase what has been said since
        raise Declined(_("That has been pressed already."))
    pressed = min(event.update_ids, default=0)
    await db.transact(erasure.erase, chat_id, [run.id for run in await db.look(runs.having, runs.OPEN, chat_id)], home)
    for table in tombstones.emptied_tables():
        while await db.transact(tombstones.delete_some, table, chat_id):
            pass
    for batch in tombstones.batches(await db.look(tombstones.remembered_runs, chat_id)):
        await db.transact(erasure.erase, chat_id, batch, home)
    async with event.commit() as tx:
        await erasure.erase(tx, chat_id, await tombstones.remembered_runs(tx, chat_id), home)
        await tombstones.finish_chat(tx, chat_id, before_update=pressed)
        await event.edit(tx, _("🗑 Everything of this chat is forgotten. The company brief and the costs remain."))
    await tombstones.flush(db)


async def _is_armed(tx: Tx, event: Event) -> bool:
    origin = await outbox.origin_of(tx, event.chat_id, event.incoming.message_id)
    entry = await outbox.get(tx, origin.outbox_id) if origin else None
    return bool(entry and entry.post and entry.post.buttons)
