"""The buttons under a card, each of which shows one seat's whole answer."""

from bot.core.errors import Declined
from bot.core.language import _
from bot.core.posts import Post, literal, paragraphs
from bot.formats.chamber import Answer
from bot.formats.decide.ballots import prose_of
from bot.formats.display import heading, in_full, unchecked
from bot.formats.stances import without_overruled
from bot.formats.summary import SUMMARY, Summary
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.runs import lifecycle
from bot.store import attachments, outbox, runs

routes = Routes()


@routes.button("reasoning")
async def show(event: Event, run_id: str, step: str) -> None:
    """Under the step's name, so that a reply goes on with that seat."""
    async with event.commit() as tx:
        run = await event.run(tx, run_id)
        saved = await runs.saved(tx, run.id, step, SUMMARY)
        if step not in saved:
            raise Declined(_("That run has been forgotten."))
        if await outbox.has(tx, run.chat_id, run.message(step)):
            raise Declined(_("That answer is in the chat already, below this card."))
        text = _text(Answer.model_validate(saved[step]), Summary.of(saved))
        await lifecycle.tell(tx, run, Post(text=text), step)
        await attachments.send(tx, run, step)


def _text(answer: Answer, summary: Summary | None) -> str:
    """A ballot's letters are the seat's own, so its ranking is given in words."""
    ranking = next((each.ranking for each in summary.positions if each.step == answer.step), ()) if summary else ()
    prose = answer.model_copy(update={"text": without_overruled(prose_of(answer.text))})
    ballot = f"🗳 {literal(' > '.join(ranking))}" if ranking else None
    return paragraphs(heading(answer.seat), in_full(prose), ballot, unchecked(answer))
