"""/council, and a command for each of its personas."""

from bot.commands.deliberate import wizard
from bot.config.personas import Persona, Personas, in_order
from bot.core.errors import UserError
from bot.core.posts import literal
from bot.formats.council import COUNCIL, CouncilRequest
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.routing.event import Event
from bot.routing.flags import Flag
from bot.routing.intake import COMMON_FLAGS, ask_for_question, gather
from bot.routing.routes import Routes
from bot.routing.seating import CHAIR, COFOUNDER

routes = Routes(formats=[COUNCIL, SOLO])

FLAGS = (Flag("parallel", "The specialists answer at once, and are still shown in order."), *COMMON_FLAGS)


@routes.command("council", "Ask five specialists, then the cofounder", "[@persona…] question", FLAGS)
async def council(event: Event) -> None:
    if await wizard.subcommand(event, FLAGS):
        return None
    personas = event.services.personas["council"]
    parsed = event.parse(FLAGS, names=personas)
    intake = await gather(event, parsed)
    if not intake.question:
        return await ask_for_question(event, "What should the council consider? One sentence is enough.")
    attending = [personas[name] for name in dict.fromkeys(parsed.names)] or in_order(personas.values())
    if not (specialists := [persona for persona in attending if persona.id != COFOUNDER]):
        raise UserError("The cofounder closes every council. Name a specialist too, or ask /cofounder alone.")
    request = CouncilRequest(
        **intake.basics,
        specialists=[intake.seating.seat(persona, position) for position, persona in enumerate(specialists)],
        chair=intake.seating.cofounder(),
        parallel=bool(intake.flags.get("parallel", intake.defaults.parallel)),
    )
    return await intake.submit(COUNCIL, request)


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
