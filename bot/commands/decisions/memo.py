"""The Memo button, under a verdict or a decision."""

import asyncio
from typing import TYPE_CHECKING

from bot.commands.decisions.presses import find
from bot.core.errors import Declined
from bot.core.language import _
from bot.core.posts import File, Post, literal, paragraphs
from bot.formats import wording
from bot.formats.outcome import Outcome
from bot.memo import contents
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.runs.answers import answers_of
from bot.store import decisions, runs

if TYPE_CHECKING:
    from bot.memo.page import Page

routes = Routes()


@routes.button("memo")
async def of_verdict(event: Event, run_id: str) -> None:
    async with event.services.db.read() as tx:
        run = await event.run(tx, run_id)
        said = await answers_of(tx, run)
    if not said.outcome:
        raise Declined(_("That run has no conclusion to put in a memo. Ask afresh with /council."))
    memo = contents.of_verdict(run, said.outcome, said.answers, event.services.db.zone)
    await _send(event, memo, f"memo-{run.id}", said.outcome)


@routes.button("decision_memo")
async def of_decision(event: Event, decision_id: str) -> None:
    async with event.services.db.read() as tx:
        decision = await find(tx, event, decision_id, lock=False)
        later = await decisions.get(tx, event.chat_id, decision.replaced_by) if decision.replaced_by else None
        run = await runs.get(tx, decision.run_id) if decision.run_id else None
        # A decision that was shared from another chat does not bring its run along.
        said = await answers_of(tx, run) if run and run.chat_id == event.chat_id else None
    memo = contents.of_decision(decision, said, later, event.services.db.zone)
    await _send(event, memo, f"decision-{decision.id}", said.outcome if said else None)


async def _send(event: Event, memo: contents.Memo, name: str, outcome: Outcome | None) -> None:
    page = await asyncio.to_thread(_drawn, memo)
    caption = paragraphs(
        *(f"⚠️ {literal(warning)}" for warning in (wording.warnings(outcome) if outcome else ())),
        _("Some of it is shortened, to fit one page.") if page.shortened else None,
        _("The memo's font lacks some of these letters, which show as □.") if page.lost_letters else None,
    )
    await event.reply(Post(text=caption, file=File(name=f"{name}-{memo.day}.pdf", data=page.pdf)))


def _drawn(memo: contents.Memo) -> "Page":
    from bot.memo.page import draw

    return draw(memo)
