"""The buttons under a card, each of which shows one seat's whole answer."""

from bot.core.errors import Declined
from bot.core.language import _
from bot.core.posts import Post, literal, paragraphs
from bot.figures.wording import corrections
from bot.formats.chamber import Answer
from bot.formats.display import heading, in_full
from bot.formats.outcome import OUTCOME, Outcome, Speech
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.runs import lifecycle
from bot.store import attachments, outbox, runs

routes = Routes()


@routes.button("reasoning")
async def show(event: Event, run_id: str, step: str) -> None:
    """Post one seat's whole answer. The message is named after its step, so that a reply goes on with that seat."""
    async with event.commit() as tx:
        run = await event.run(tx, run_id)
        saved = await runs.saved(tx, run.id, step, OUTCOME)
        outcome = Outcome.of(saved)
        speech = outcome and outcome.speech(step)
        if not speech or step not in saved:
            raise Declined(_("That run has been forgotten."))
        if await outbox.has(tx, run.chat_id, run.message(step)):
            raise Declined(_("That answer is in the chat already, below this card."))
        text = _text(Answer.model_validate(saved[step]), speech)
        await lifecycle.tell(tx, run, Post(text=text), step)
        await attachments.send(tx, run, step)


def _text(answer: Answer, speech: Speech) -> str:
    prose = answer.model_copy(update={"text": speech.text})
    ballot = f"🗳 {literal(' > '.join(speech.ranking))}" if speech.ranking else None
    return paragraphs(heading(answer.seat), in_full(prose), ballot, corrections(answer.figures))
