"""The questions that fill a new company brief. They are fixed, so they cost nothing, and can be taken up again."""

from bot.commands.company import brief_facts
from bot.core.errors import Declined
from bot.core.language import N_, _
from bot.core.posts import Post, paragraphs
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import chats, outbox
from bot.store.database import Tx

routes = Routes()

INTERVIEW = (  # the fact's label, and the question
    (N_("Product"), N_("What do you sell, and to whom?")),
    (N_("Traction"), N_("Where are you now: customers, price, revenue, growth?")),
    (N_("Money"), N_("How much cash do you have, and what do you spend a month?")),
    (N_("Team"), N_("Who is on the team, and what is the product built with?")),
    (N_("Goal"), N_("What must be true in six months, and what worries you most?")),
)


async def unfinished(tx: Tx, chat_id: int) -> bool:
    return 0 < await _reached(tx, chat_id) < len(INTERVIEW)


async def begin(event: Event) -> None:
    event.require_owner()
    opening = _("**Five short questions**, so that the advice fits your company. They cost nothing.")
    how = _("Answer “{skip}” to pass one. Stop when you like: /company takes them up again.", skip=_("skip"))
    async with event.commit() as tx:
        await event.say(tx, paragraphs(opening, _(brief_facts.SHARED), how))
        await _ask(tx, event, await _reached(tx, event.chat_id) % len(INTERVIEW))


@routes.button("interview")
async def resume(event: Event) -> None:
    event.require_owner()
    async with event.commit() as tx:
        if not await unfinished(tx, event.chat_id):
            raise Declined(_("The questions have all been answered."))
        await _ask(tx, event, await _reached(tx, event.chat_id))


@routes.prompt("interview")
@routes.reply("interview")
async def answer(event: Event, number: int | str) -> None:
    """Add an answer to the brief, and ask the next question or finish.

    A late reply to an earlier question adds its fact, and the interview goes on from where it stands.
    """
    answered, reading = int(number), await brief_facts.reading_of(event)
    skipped = event.text.casefold().strip(" .!-–—“”\"'") in ("", "skip", _("skip"))
    async with event.commit() as tx:
        await brief_facts.keep(tx, event, "" if skipped else f"{_(INTERVIEW[answered][0])}: {event.text}", reading)
        if remarks := brief_facts.remarks(reading):
            await event.say(tx, remarks)
        following = max(answered + 1, await _reached(tx, event.chat_id))
        if following < len(INTERVIEW):
            await _ask(tx, event, following)
            return
        await chats.configure(tx, event.chat_id, interview=following)
        await chats.close_prompt(tx, event.place, event.person.id)
        await event.say(tx, await brief_facts.shown(tx, event.owner))
        await event.say(tx, _("That is all. Now put a real question to /council."))


async def _ask(tx: Tx, event: Event, number: int) -> None:
    label, question = INTERVIEW[number]
    text = _("**{number} of {all}.** {question}", number=number + 1, all=len(INTERVIEW), question=_(question))
    name = f"interview/{number}"
    await outbox.take_down(tx, event.chat_id, name)  # asked again, it moves to the end of the chat
    await chats.configure(tx, event.chat_id, interview=number)
    await event.ask_for_text(tx, Post(text=text, hint=_(label)), "interview", name=name, number=number)


async def _reached(tx: Tx, chat_id: int) -> int:
    """How many of the questions this chat has answered or passed."""
    return int((await chats.settings(tx, chat_id)).get("interview", 0))
