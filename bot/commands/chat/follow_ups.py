"""Follow-up questions: finding the seat that gave an answer, and asking it again with that run as context."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.commands.chat.advisers import request_to
from bot.commands.company import fact_offers
from bot.config.personas import Seat
from bot.core.errors import UserError
from bot.core.language import _
from bot.formats.solo import SOLO
from bot.intake.submission import Intake, gather
from bot.routing.event import Event
from bot.runs.answers import answer_in, answers_of
from bot.store import attachments, chats, runs
from bot.store.database import Tx
from bot.store.runs import REQUEST, Run

LASTS = timedelta(hours=1)  # after an answer, for text that replies to nothing
LOOKS_AT = 50  # of the chat's latest runs


@dataclass(frozen=True)
class Speaker:
    """Who answered, and in which turn of which run."""

    run: Run
    seat: Seat
    step: str = ""
    wants_facts: bool = False  # the message replied to lists facts that the seats lacked


async def began(tx: Tx, event: Event) -> datetime:
    """The earliest moment that the conversation here reaches back to."""
    fresh = await chats.fresh_since(tx, event.place)
    return max(tx.now - LASTS, fresh) if fresh else tx.now - LASTS


async def current(tx: Tx, event: Event) -> Speaker | None:
    """Whoever answered here last, if that was within the hour and not before /new."""
    fresh = await chats.fresh_since(tx, event.place)
    for run in await runs.recent(tx, event.chat_id, LOOKS_AT):
        if (
            run.place != event.place
            or run.format in runs.BOOKKEEPING
            or run.status in ("refused", "failed", "cancelled")
        ):
            continue
        if (fresh and run.created_at < fresh) or tx.now - (run.finished_at or tx.now) > LASTS:
            return None
        return await last_speaker(tx, run)
    return None


async def last_speaker(tx: Tx, run: Run) -> Speaker | None:
    """The seat that had the run's last word, if any.

    A single adviser counts while it is still writing, since people send a second thought at once.
    """
    if answer := (await answers_of(tx, run)).last_word:
        return Speaker(run, answer.seat, answer.step)
    if run.format == SOLO.name and run.status in runs.ACTIVE:
        request = (await runs.saved(tx, run.id, REQUEST))[REQUEST]
        return Speaker(run, Seat.model_validate(request["seat"]))
    return None


async def speaker_of(tx: Tx, run: Run, message: str | None) -> Speaker | None:
    """The speaker behind one of a run's messages. For a message that is not an answer, the run's last speaker."""
    if not run.question:
        raise UserError(_("That run has been forgotten. Ask afresh with /council."))
    if answer := await answer_in(tx, run, message and message.partition(attachments.MARK)[0]):
        return Speaker(run, answer.seat, answer.step)
    said = await answers_of(tx, run)
    if said.last_word and said.outcome and said.outcome.missing and message == run.message("closing"):
        return Speaker(run, said.last_word.seat, said.last_word.step, wants_facts=True)
    return await last_speaker(tx, run)


async def follow_up(event: Event, speaker: Speaker) -> None:
    quoted = event.incoming.quoted
    quote = quoted.text if quoted and quoted.excerpt else ""
    intake = await gather(event, after=speaker.run, step=speaker.step, quote=quote)
    gives_facts = speaker.wants_facts and bool(event.text) and not event.text.endswith("?")
    if gives_facts:
        event.with_commit.append(lambda tx: fact_offers.offer(tx, speaker.run, event.text))
    seat = _seated_again(intake, speaker.seat)
    request = request_to(seat, intake, concludes=speaker.run.multi_seat, notes_facts=not gives_facts)
    await intake.submit(SOLO, request, "followup")


async def go_on(event: Event, speaker: Speaker | None) -> None:
    """Put text that replies to no answer to `speaker`, or to the cofounder if there is none.

    If the text replies to some other message, that message is the subject instead of the earlier run.
    """
    if speaker and not event.incoming.quoted:
        return await follow_up(event, speaker)
    intake = await gather(event)
    seat = _seated_again(intake, speaker.seat) if speaker else intake.seating.cofounder()
    return await intake.submit(SOLO, request_to(seat, intake), "followup" if speaker else seat.id)


def _seated_again(intake: Intake, seat: Seat) -> Seat:
    """Seat an earlier speaker again. A council persona gets back its own brief and tools, which a format may change."""
    persona = intake.event.services.personas["council"].get(seat.id)
    return intake.seating.again(persona.on(seat.model) if persona else seat)
