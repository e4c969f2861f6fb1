"""/dashboard."""

from bot.core.language import N_, _
from bot.core.posts import Place, Post, literal, paragraphs
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import outbox, sign_ins

routes = Routes()


@routes.command("dashboard", N_("Verdicts, decisions and costs, in a browser"))
async def dashboard(event: Event) -> None:
    address, person = event.services.settings.council_public_url, event.person
    if not address:
        return await event.reply(
            _(
                "The dashboard is off. To turn it on, set `COUNCIL_PUBLIC_URL` to the address at which the bot's port "
                "is reached, and restart the bot. On the bot's own machine, `council web` opens it with no set-up."
            )
        )
    if event.place.private:
        opens = _("This link opens the dashboard of this chat.")
    else:
        opens = _("This link opens the dashboard of the group where you asked for it.")
    async with event.commit() as tx:
        code = await sign_ins.link(tx, sign_ins.Grant(event.chat_id, person.id, person.language_code))
        terms = _("It works once, within ten minutes, and signs you in for twelve hours. Do not forward it.")
        post = Post(text=paragraphs(f"{opens} {terms}", literal(f"{address}/app/enter/{code}")), ring=True)
        await outbox.put(tx, event.place if event.place.private else Place(chat=person.id), post)
        if not event.place.private:
            await event.say(
                tx, _("I am sending you the link in private. If none comes, start a chat with me, then ask here again.")
            )
    return None
