"""Asking one adviser: a command for each of the council's personas, and the button that asks the council too."""

from functools import partial

from bot.commands.deliberate.council import convene
from bot.config.personas import Persona, Personas, Seat
from bot.core.language import N_, _, translated
from bot.core.posts import literal
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.intake import sample
from bot.intake.seating import CHAIR
from bot.intake.submission import COMMON_FLAGS, Intake, ask_for_question, gather, gather_again
from bot.routing.event import Event
from bot.routing.flags import Parsed
from bot.routing.routes import Command, Routes
from bot.runs.answers import answer_in
from bot.store import outbox, runs

routes = Routes(formats=[SOLO])


def command_for(persona: Persona) -> Command:
    name = persona.id.replace("-", "_")  # Telegram allows no hyphen in a command
    who = {"name": persona.name, "role": persona.role}
    return Command(name, N_("Ask {name} ({role})"), partial(ask_alone, persona), N_("question"), COMMON_FLAGS, who)


async def ask_alone(persona: Persona, event: Event) -> None:
    intake = await _gather(event, event.parse(COMMON_FLAGS))
    if not intake.question:
        name = literal(translated(persona.name))
        return await ask_for_question(event, _("What do you want to ask {name}?", name=name))
    return await intake.submit(SOLO, request_to(intake.seating.seat(persona, CHAIR), intake))


def addressed(event: Event) -> Persona | None:
    """The adviser whose `@id` opens a typed question."""
    first, *question = event.incoming.text.split(maxsplit=1) or [""]
    named = first.startswith("@") and question
    return event.services.personas["council"].get(first[1:].rstrip(",:").lower()) if named else None


async def ask_by_name(persona: Persona, event: Event) -> None:
    question = event.incoming.text.split(maxsplit=1)[1]
    event.incoming = event.incoming.model_copy(update={"command": f"@{persona.id}", "text": question})
    await ask_alone(persona, event)


async def _gather(event: Event, parsed: Parsed) -> Intake:
    """Gather the question and its evidence. If it replies to an answer, this adviser joins that conversation."""
    quoted = event.incoming.quoted
    if not (quoted and parsed.question):
        return await gather(event, parsed)
    async with event.services.db.read() as tx:
        origin = await outbox.origin_of(tx, event.chat_id, quoted.message_id)
        run = await runs.get(tx, origin.run_id) if origin and origin.run_id else None
        answer = await answer_in(tx, run, origin.name) if origin and run else None
    if not answer:
        return await gather(event, parsed)
    return await gather(event, parsed, after=run, step=answer.step, quote=quoted.text if quoted.excerpt else "")


def request_to(seat: Seat, intake: Intake, *, concludes: bool = False, notes_facts: bool = True) -> SoloRequest:
    """Build the request for one seat's answer.

    The seat is asked to point out new facts only where an owner can tap them into the brief.
    """
    event, follows = intake.event, bool(intake.evidence.conversation)
    notes_facts = notes_facts and (event.owner or not event.place.private)
    if intake.evidence.sample:
        seat, notes_facts = seat.model_copy(update={"tools": sample.TOOLS}), False
    task = prompt("solo", question=intake.question, follows=follows, notes_facts=notes_facts)
    forwards = bool(event.incoming.forwarded)
    return SoloRequest(**intake.basics, seat=seat, task=task, concludes=concludes, forwards=forwards)


@routes.button("convene")
async def ask_the_council(event: Event, run_id: str) -> None:
    await convene(await gather_again(event, run_id, "council"))


def in_help_order(personas: Personas) -> list[Persona]:
    return sorted(personas["council"].values(), key=lambda persona: (persona.order is None, persona.order or 0))
