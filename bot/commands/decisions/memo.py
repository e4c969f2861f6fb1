"""The Memo button, under a verdict or a decision."""

from bot import documents
from bot.commands.decisions.memo_text import Memo
from bot.commands.decisions.presses import find
from bot.core.errors import Declined, UserError
from bot.core.language import _
from bot.core.posts import Post, literal, paragraphs
from bot.figures.wording import doubts
from bot.formats import wording
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.runs.answers import answers_of
from bot.store import decisions, runs

routes = Routes()


@routes.button("memo")
async def of_verdict(event: Event, run_id: str) -> None:
    async with event.services.db.read() as tx:
        run = await event.run(tx, run_id)
        said = await answers_of(tx, run)
    if not said.outcome:
        raise Declined(_("That run has no conclusion to put in a memo. Ask afresh with /council."))
    day = run.created_at.astimezone(event.services.db.zone).date()
    await _send(event, Memo(day, said.outcome, said.answers), f"memo-{run.id}")


@routes.button("decision_memo")
async def of_decision(event: Event, decision_id: str) -> None:
    async with event.services.db.read() as tx:
        decision = await find(tx, event, decision_id, lock=False)
        later = await decisions.get(tx, event.chat_id, decision.replaced_by) if decision.replaced_by else None
        run = await runs.get(tx, decision.run_id) if decision.run_id else None
        # A decision that was shared from another chat does not bring its run along.
        said = await answers_of(tx, run) if run and run.chat_id == event.chat_id else None
    day = decision.created_at.astimezone(event.services.db.zone).date()
    memo = Memo(day, said.outcome if said else None, said.answers if said else (), decision, later)
    await _send(event, memo, f"decision-{decision.id}")


async def _send(event: Event, memo: Memo, name: str) -> None:
    try:
        written = await documents.write(f"{name}-{memo.day}.pdf", memo.markdown(), one_page=True)
    except documents.DocumentError:
        raise UserError(_("The memo could not be made just now. Try again in a minute.")) from None
    warnings = wording.warnings(memo.outcome) if memo.outcome else []
    caption = paragraphs(
        *(f"⚠️ {literal(warning)}" for warning in warnings),
        doubts([figure for figure in memo.figures if not figure.should_be]),  # the wrong ones are among the warnings
        _("Some of it is shortened, to fit one page.") if memo.shortened else None,
        _("The PDF's font lacks some of these letters, which show as □.") if written.lost_letters else None,
    )
    await event.reply(Post(text=caption, file=written.file))
