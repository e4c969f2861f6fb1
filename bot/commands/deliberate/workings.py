"""The Workings button, under an answer or a run's last message."""

from bot.core.errors import Declined
from bot.core.language import _
from bot.core.posts import Post
from bot.formats.workings import workings_of
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.runs import lifecycle
from bot.runs.answers import answers_of

routes = Routes()


@routes.button("workings")
async def show(event: Event, run_id: str, step: str) -> None:
    """Post the workings of one answer, or with an empty `step` of all the run's answers.

    It is a message of the run, so that it is forgotten with it, and a reply to it makes none of it a source.
    """
    async with event.commit() as tx:
        run = await event.run(tx, run_id)
        answers = [answer for answer in (await answers_of(tx, run)).answers if step in ("", answer.step)]
        if not answers:
            raise Declined(_("That run has been forgotten."))
        await lifecycle.tell(tx, run, Post(text=workings_of(answers), reply_to=event.incoming.message_id or None))
