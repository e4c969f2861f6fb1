"""/council, and a command for each of its personas."""

from bot.commands.deliberate import wizard
from bot.config.personas import in_order
from bot.core.errors import UserError
from bot.formats.council import COUNCIL, CouncilRequest
from bot.routing.event import Event
from bot.routing.flags import Flag
from bot.routing.intake import COMMON_FLAGS, ask_for_question, gather
from bot.routing.routes import Routes
from bot.routing.seating import COFOUNDER

routes = Routes(formats=[COUNCIL])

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
