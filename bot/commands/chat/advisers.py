"""One adviser alone: a command for each of the council's personas, and the way from its answer to the council."""

from bot.commands.deliberate.council import convene
from bot.config.personas import Persona, Personas, Seat
from bot.core.language import N_, _, translated
from bot.core.posts import literal
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.intake.seating import CHAIR
from bot.intake.submission import COMMON_FLAGS, Intake, ask_for_question, gather, gather_again
from bot.routing.event import Event
from bot.routing.flags import Parsed
from bot.routing.routes import Command, Routes
from bot.runs.answers import answer_in
from bot.store import outbox, runs

routes = Routes(formats=[SOLO])


def routes_of(persona: Persona) -> Routes:
    async def ask_alone(event: Event) -> None:
        intake = await _gather(event, event.parse(COMMON_FLAGS))
        if not intake.question:
            return await ask_for_question(
                event, _("What do you want to ask {name}?", name=literal(translated(persona.name)))
            )
        return await intake.submit(SOLO, request_to(intake.seating.seat(persona, CHAIR), intake))

    name, who = command_of(persona), {"name": persona.name, "role": persona.role}
    return Routes(
        commands={name: Command(name, N_("Ask {name} ({role})"), ask_alone, N_("question"), COMMON_FLAGS, who)}
    )


async def _gather(event: Event, parsed: Parsed) -> Intake:
    """A question that replies to an answer brings this adviser into that conversation."""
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
    """A fact is worth pointing out only where an owner can tap it into the brief."""
    event, follows = intake.event, bool(intake.evidence.conversation)
    notes_facts = notes_facts and (event.owner or not event.place.private)
    task = prompt("solo", question=intake.question, follows=follows, notes_facts=notes_facts)
    forwards = bool(event.incoming.forwarded)
    return SoloRequest(**intake.basics, seat=seat, task=task, concludes=concludes, forwards=forwards)


@routes.button("convene")
async def ask_the_council(event: Event, run_id: str) -> None:
    await convene(await gather_again(event, run_id, "council"))


def command_of(persona: Persona) -> str:
    return persona.id.replace("-", "_")  # Telegram allows no hyphen in a command


def in_menu_order(personas: Personas) -> list[Persona]:
    return sorted(personas["council"].values(), key=lambda persona: (persona.order is None, persona.order or 0))
