"""/company: the dated facts that every seat is told, in every chat."""

from bot.commands.company import brief_facts, fact_offers, interview
from bot.core.days import written
from bot.core.errors import Declined, UserError
from bot.core.language import N_, _
from bot.core.posts import Post, button, literal, paragraphs, quote
from bot.core.text import shorten
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import facts
from bot.store.database import Row, Tx

routes = Routes()
routes.include(interview.routes)
routes.include(fact_offers.routes)

GONE = N_("That fact has been removed. /company shows the brief as it is now.")


@routes.command("company", N_("Tell the council about your company"), N_("[facts, or a file]"))
async def company(event: Event) -> None:
    incoming = event.incoming
    if event.text or incoming.attachments or incoming.forwarded or (incoming.quoted and incoming.quoted.attachments):
        return await add(event)
    async with event.services.db.read() as tx:
        known, post = await facts.listed(tx), await _brief(tx, event)
    return await (interview.begin(event) if event.owner and not known else event.reply(post))


@routes.prompt("fact")
async def add(event: Event) -> None:
    reading = await brief_facts.reading_of(event)
    async with event.commit() as tx:
        if await brief_facts.keep(tx, event, event.text, reading):
            text = paragraphs(_("✅ Added to the company brief."), _(brief_facts.SHARED))
        else:
            text = _("The brief is as it was.")
        keys = [button(_("Show brief"), "brief")]
        await event.say(tx, Post(text=paragraphs(text, brief_facts.remarks(reading)), buttons=[keys]))


@routes.button("brief")
async def show(event: Event) -> None:
    async with event.commit() as tx:
        await event.edit(tx, await _brief(tx, event))


@routes.button("fact")
async def open_fact(event: Event, fact_id: str) -> None:
    async with event.commit() as tx:
        fact = await _fact(tx, event, fact_id)
        keys = [
            button(_("Rewrite"), "fact-edit", fact.id),
            button(_("Remove"), "fact-drop", fact.id),
            button(_("Back"), "brief"),
        ]
        text = paragraphs(_("**Stated on {day}**", day=written(fact.stated_on)), quote(literal(fact.text)))
        await event.edit(tx, Post(text=text, buttons=[keys]))


@routes.button("fact-add")
async def ask_for_fact(event: Event) -> None:
    event.require_owner()
    asking = Post(text=_("What else should the council know? Text or a file."), hint=_("A fact"))
    async with event.commit() as tx:
        await event.ask_for_text(tx, asking, "fact")


@routes.button("fact-edit")
async def ask_for_wording(event: Event, fact_id: str) -> None:
    async with event.commit() as tx:
        fact = await _fact(tx, event, fact_id)
        text = _("What should replace “{fact}”?", fact=literal(shorten(fact.text, 80)))
        await event.ask_for_text(tx, Post(text=text, hint=_("The fact as it is today")), "fact-edit", fact_id=fact.id)


@routes.prompt("fact-edit")
async def rewrite(event: Event, fact_id: int) -> None:
    event.require_owner()
    if event.incoming.attachments or not event.text:
        raise UserError(_("Type the new wording. To add a file, send it with /company as its caption."))
    async with event.commit() as tx:
        await tx.lock("brief")
        if not await facts.rewrite(tx, fact_id, event.text):
            return await event.say(tx, _(GONE))
        await brief_facts.check_limits(tx)
        return await event.say(tx, await _brief(tx, event))


@routes.button("fact-drop")
async def remove(event: Event, fact_id: str) -> None:
    async with event.commit() as tx:
        await facts.remove(tx, (await _fact(tx, event, fact_id)).id)
        await event.edit(tx, await _brief(tx, event))


async def _fact(tx: Tx, event: Event, fact_id: str) -> Row:
    event.require_owner()
    fact = await facts.get(tx, int(fact_id))
    if not fact:
        raise Declined(_(GONE))
    return fact


async def _brief(tx: Tx, event: Event) -> Post:
    post = await brief_facts.shown(tx, event.owner)
    if not (event.owner and await interview.unfinished(tx, event.chat_id)):
        return post
    return post.model_copy(update={"buttons": [*post.buttons, [button(_("Go on with the questions"), "interview")]]})
