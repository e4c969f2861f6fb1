"""A reply to an answer continues with that persona, who has the run in mind."""

from bot.core.errors import UserError
from bot.formats.chamber import Answer, Request
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.routing.event import Event
from bot.routing.intake import gather
from bot.runs.lifecycle import REQUEST
from bot.store import audit, outbox, runs
from bot.store.database import Tx


async def answer_replied_to(tx: Tx, event: Event) -> tuple[runs.Run, str] | None:
    """The run and step behind a reply. Any other message of a finished run stands for its last speaker."""
    quoted = event.incoming.quoted
    origin = quoted and await outbox.origin_of(tx, event.chat_id, quoted.message_id)
    if not origin or not origin.run_id or not (run := await runs.get(tx, origin.run_id)):
        return None
    steps = [turn.step for turn in await audit.of_run(tx, run.id, "success")]
    if step := next((step for step in steps if run.message(step) == origin.name), None):
        return run, step
    return (run, steps[-1]) if steps and run.status == "completed" else None


async def follow_up(event: Event, run: runs.Run, step: str) -> None:
    async with event.services.db.read() as tx:
        saved = await runs.saved(tx, run.id)
        steps = [turn.step for turn in await audit.of_run(tx, run.id, "success")]
    if step not in saved:
        raise UserError("That run has been forgotten. Ask afresh with /council.")
    earlier = event.services.formats[run.format].request.model_validate(saved[REQUEST])
    answers = [Answer.model_validate(saved[each]) for each in steps if each in saved]
    event.incoming = event.incoming.model_copy(update={"quoted": None})
    intake = await gather(event, documents=earlier.evidence.documents)
    intake.evidence = intake.evidence.model_copy(update={"images": (*earlier.evidence.images, *intake.evidence.images)})
    history = [*_history(earlier), ("The founder", run.question), *((a.seat.name, a.text) for a in answers)]
    seat = intake.seating.again(Answer.model_validate(saved[step]).seat)
    task = prompt("council/follow_up", history=history, question=intake.question)
    await intake.submit(SOLO, SoloRequest(**intake.basics, seat=seat, task=task, history=history), "followup")


def _history(request: Request) -> list[tuple[str, str]]:
    return list(request.history) if isinstance(request, SoloRequest) else []
