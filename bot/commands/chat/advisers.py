"""A command for each of the council's personas, to ask that one alone."""

from bot.config.personas import Persona, Personas
from bot.core.posts import literal
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.routing.event import Event
from bot.routing.intake import COMMON_FLAGS, ask_for_question, gather
from bot.routing.routes import Routes
from bot.routing.seating import CHAIR

routes = Routes(formats=[SOLO])


def routes_of(persona: Persona) -> Routes:
    own = Routes()

    @own.command(command_of(persona), f"Ask {persona.name} ({persona.role})", "question", COMMON_FLAGS)
    async def ask_alone(event: Event) -> None:
        intake = await gather(event, event.parse(COMMON_FLAGS))
        if not intake.question:
            return await ask_for_question(event, f"What do you want to ask {literal(persona.name)}?")
        task = prompt("council/opinion", question=intake.question)
        return await intake.submit(
            SOLO, SoloRequest(**intake.basics, seat=intake.seating.seat(persona, CHAIR), task=task)
        )

    return own


def command_of(persona: Persona) -> str:
    return persona.id.replace("-", "_")  # Telegram allows no hyphen in a command


def in_menu_order(personas: Personas) -> list[Persona]:
    return sorted(personas["council"].values(), key=lambda persona: (persona.order is None, persona.order or 0))
