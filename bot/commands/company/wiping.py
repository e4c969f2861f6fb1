"""/forget everything: confirming, then erasing all that a chat has stored."""

from bot.core.errors import Declined
from bot.core.language import _
from bot.core.posts import Post, button, paragraphs, rows
from bot.forget import deletion, wipe
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import outbox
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
async def wipe_chat(event: Event) -> None:
    """Erase all that this chat has stored. Only the last commit marks the press handled, so a crash resumes it."""
    event.require_owner()
    db, chat_id, home = event.services.db, event.chat_id, event.services.settings.council_home
    if not await db.look(_is_armed, event):  # or a late second tap would erase what has been said since
        raise Declined(_("That has been pressed already."))
    pressed = min(event.update_ids, default=0)
    await wipe.begin(db, chat_id, home)
    async with event.commit() as tx:
        await wipe.finish(tx, chat_id, home, before_update=pressed)
        await event.edit(tx, _("🗑 Everything of this chat is forgotten. The company brief and the costs remain."))
    await deletion.flush(db)


async def _is_armed(tx: Tx, event: Event) -> bool:
    origin = await outbox.origin_of(tx, event.chat_id, event.incoming.message_id)
    entry = await outbox.get(tx, origin.outbox_id) if origin else None
    return bool(entry and entry.post and entry.post.buttons)
