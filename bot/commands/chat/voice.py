"""Voice notes: transcribed, shown, and acted on only after a tap, since "fifteen" and "fifty" sound alike."""

import asyncio
from datetime import timedelta
from decimal import Decimal

from bot import files
from bot.commands.chat import offering, replies, talk
from bot.core.errors import Declined, UserError
from bot.core.language import _
from bot.core.money import ZERO, dollars
from bot.core.posts import Post, button, literal, paragraphs, quote
from bot.core.text import duration
from bot.models.failures import ModelError
from bot.models.prices import Usage
from bot.models.transcription import Heard, Transcriber, transcriber
from bot.routing.event import Event, Services
from bot.routing.incoming import Attachment
from bot.routing.routes import Routes
from bot.runs import lifecycle, transcriptions
from bot.runs.transcriptions import Dictation
from bot.store import chats, runs
from bot.store.database import Row, Tx

routes = Routes()

LONGEST = 300  # seconds of speech
HOSTED_SECONDS, LOCAL_SECONDS = 90, 600  # to transcribe it; the first local note also downloads the model
PRESUMED_DEAD = timedelta(seconds=LOCAL_SECONDS + 60)


@routes.prompt("voice")
async def listen(event: Event) -> None:
    services, note = event.services, _the_note(event)
    settings = services.settings
    ear = await asyncio.to_thread(transcriber, settings.council_voice_model, services.models, services.config)
    audio = await event.fetch(note)
    async with services.db.write() as tx:  # not the event's commit: after a crash, the note is heard again
        worst, guess = ear.cost(LONGEST), ear.cost(note.seconds)
        paid = await transcriptions.begin(tx, settings, event.place, event.person.id, ear.model.name, worst, guess)
        await lifecycle.tell(tx, paid.run, Post(text=_("🎙 *listening…*"), draft=True), "#listening")
    heard = await _hear(event, ear, paid, note, audio)
    cost, usage = ear.cost(heard.seconds, heard.usage), heard.usage or Usage()
    estimated = not (heard.usage or ear.model.price.free)
    async with event.commit() as tx:
        said = {"assistant_response": heard.text, "input_tokens": usage.input, "output_tokens": usage.output}
        if not await transcriptions.finish(tx, paid, cost, "success", estimated, **said):
            return
        if heard.text:
            event.incoming = event.incoming.model_copy(update={"dictated": paid.run.id})
            await _offer(tx, event, heard.text, cost)
        else:
            await event.say(tx, _("🎙 I heard no speech in that. Record it again, or type it."))


@routes.button("say")
async def go_on(event: Event, draft_id: str, prompt_mark: str) -> None:
    """Handle a confirmed transcription as if its words had been typed."""
    said = await offering.take_up(event, int(draft_id), _("→ Sent"))
    async with event.services.db.read() as tx:
        open_prompt = await chats.prompt(tx, said.place, said.person.id)
    if prompt_mark and said.person.id != event.person.id:
        raise Declined(_("That is for the person who was asked."))
    if prompt_mark and not (open_prompt and _mark(open_prompt) == prompt_mark):
        raise Declined(_("The question that this answers is no longer open. Send its command again."))
    event.incoming = said.model_copy(update={"person": event.person, "place": event.place})
    await talk.hear(event)


@routes.duty
async def close_orphaned_dictations(services: Services) -> None:
    async with services.db.write() as tx:
        for run in await runs.having(tx, ["waiting"]):
            orphaned = run.format == transcriptions.VOICE and tx.now - run.created_at > PRESUMED_DEAD
            if orphaned and await runs.get(tx, run.id, lock=True) == run:
                await lifecycle.cancel(tx, run, "interrupted")


def _the_note(event: Event) -> Attachment:
    note, *others = event.incoming.attachments
    if others:
        raise UserError(_("Send one recording at a time, by itself."))
    if note.seconds > LONGEST:
        lasts = duration(note.seconds)
        raise UserError(_("That lasts {lasts}, and the limit is {n} minutes. Send less.", lasts=lasts, n=LONGEST // 60))
    files.check_limits([(note.name, note.size)])
    return note if note.seconds else note.model_copy(update={"seconds": LONGEST})  # unknown, so never counted as free


async def _hear(event: Event, ear: Transcriber, paid: Dictation, note: Attachment, audio: bytes) -> Heard:
    allowed = LOCAL_SECONDS if ear.model.local else HOSTED_SECONDS

    def too_slow() -> str:
        return _("{model} took over {time}. Send it again, or type it.", model=ear.model.name, time=duration(allowed))

    try:
        async with asyncio.timeout(allowed):
            return await ear.hear(note.name, audio, note.seconds)
    except ModelError as error:
        failure, cost = error, ZERO
    except TimeoutError:
        failure, cost = ModelError(too_slow, status="timeout"), ear.cost(note.seconds)
    db, redact = event.services.db, event.services.settings.redact
    await db.transact(transcriptions.finish, paid, cost, failure.status, bool(cost), error_message=redact(str(failure)))
    raise UserError(_("I could not hear that. {cause}", cause=redact(failure.words())))


async def _offer(tx: Tx, event: Event, words: str, cost: Decimal) -> None:
    quoted = event.incoming.quoted
    if quoted and any(attachment.voice for attachment in quoted.attachments):
        quoted = None
    said = {"text": paragraphs(event.text, words), "attachments": (), "quoted": quoted}
    event.incoming = event.incoming.model_copy(update=said)
    if cost:
        check = _("Tap if that is right, or type it. Hearing it cost {cost}.", cost=dollars(cost))
    else:
        check = _("Tap if that is right, or type it.")
    text = paragraphs(_("🎙 **I heard:**"), quote(literal(event.text)), check)
    if await replies.handler_of(tx, event):
        await offering.offer(tx, event, text, lambda draft: button(_("Send as my reply"), "say", draft, ""))
    elif open_prompt := await chats.prompt(tx, event.place, event.person.id):
        await offering.offer(
            tx, event, text, lambda draft: button(_("Send as my answer"), "say", draft, _mark(open_prompt))
        )
    else:
        await offering.offer(tx, event, text)


def _mark(prompt: Row) -> str:
    """An identifier that tells this prompt from a later one."""
    return f"{prompt.opened_at.timestamp():.6f}"
