"""The buttons that show a what-if on the sample company, and remove it."""

from functools import partial

from bot.commands.chat.advisers import request_to
from bot.core.language import N_, _, translated
from bot.core.posts import Post, button, literal, paragraphs, quote
from bot.forget.forgetting import Forgetter
from bot.forget.plan import Plan
from bot.formats.solo import SOLO
from bot.intake import sample
from bot.intake.seating import CHAIR
from bot.intake.submission import gather
from bot.routing.event import Event
from bot.routing.flags import Parsed
from bot.routing.routes import Routes
from bot.store import outbox
from bot.store.database import Tx

routes = Routes()

ADVISER = "finance"
QUESTION = N_("What if churn doubles? Chart our cash against the plan.")
INTRODUCTION = "sample"  # the name of that message


@routes.button("sample")
async def show(event: Event) -> None:
    await sample.keep(event.services.db, event.chat_id, event.person.id)
    event.spend_button()
    event.with_commit.append(partial(_introduce, event=event))
    await _ask(event, _(QUESTION))


@routes.reply(INTRODUCTION)
async def ask_in_reply(event: Event) -> None:
    event.incoming = event.incoming.model_copy(update={"quoted": None})
    await _ask(event, event.text)


@routes.button("sample-remove")
async def remove(event: Event) -> None:
    services = event.services
    workbook = await services.db.look(sample.require, event.chat_id)

    async def report(tx: Tx, _erased: Plan) -> None:
        await outbox.take_down(tx, event.chat_id, INTRODUCTION)
        await event.say(tx, _("🗑 I have forgotten Lantern. Send your own model as XLSX, and ask me what if."))

    forgetter = Forgetter(services.db, services.settings.council_home, event.chat_id, event.rights)
    await forgetter.forget([workbook.item], event.commit, report)


async def _ask(event: Event, question: str) -> None:
    intake = await gather(event, Parsed(question), about_sample=True)
    seat = intake.seating.seat(event.services.personas["council"][ADVISER], CHAIR)
    await intake.submit(SOLO, request_to(seat, intake), seat.id)


async def _introduce(tx: Tx, event: Event) -> None:
    adviser = event.services.personas["council"][ADVISER]
    text = paragraphs(
        _(
            "**Lantern is an invented company.** It sells booking software to 420 yoga studios at $89 a month, and has "
            "$260,000 in the bank. {name} has its Excel model, and will run it to answer this:",
            name=literal(translated(adviser.name)),
        ),
        quote(_(QUESTION)),
        _("Then type a what-if of your own. To turn to your company, send a file or /new: I keep the two apart."),
    )
    await outbox.take_down(tx, event.chat_id, INTRODUCTION)  # an earlier one would be edited, far up the chat
    await event.say(tx, Post(text=text, buttons=[[button(_("Remove the sample"), "sample-remove")]]), INTRODUCTION)
