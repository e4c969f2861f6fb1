"""/council."""

from collections.abc import Sequence

from bot.commands.deliberate import wizard
from bot.config.personas import in_order
from bot.core.errors import UserError
from bot.core.language import N_, _
from bot.formats.council import COUNCIL, CouncilRequest
from bot.intake.seating import COFOUNDER
from bot.intake.submission import COMMON_FLAGS, Intake, ask_for_question, gather
from bot.routing.event import Event
from bot.routing.flags import Flag
from bot.routing.routes import Routes

routes = Routes(formats=[COUNCIL])

FLAGS = (
    Flag("parallel", N_("The specialists answer at once, and are still shown in order.")),
    Flag("brief", N_("One progress message and one card, with the six answers behind buttons.")),
    *COMMON_FLAGS,
)


@routes.command("council", N_("Ask five specialists, then the cofounder"), N_("[@persona…] question"), FLAGS)
async def council(event: Event) -> None:
    if await wizard.subcommand(event, FLAGS):
        return None
    parsed = event.parse(FLAGS, names=event.services.personas["council"])
    intake = await gather(event, parsed)
    if not intake.question:
        return await ask_for_question(event, _("What should the council consider? One sentence is enough."))
    return await convene(intake, parsed.names)


async def convene(intake: Intake, names: Sequence[str] = ()) -> None:
    personas = intake.event.services.personas["council"]
    attending = [personas[name] for name in dict.fromkeys(names)] or in_order(personas.values())
    if not (specialists := [persona for persona in attending if persona.id != COFOUNDER]):
        raise UserError(_("The cofounder closes every council. Name a specialist too, or ask /cofounder alone."))
    request = CouncilRequest(
        **intake.basics,
        specialists=[intake.seating.seat(persona, position) for position, persona in enumerate(specialists)],
        chair=intake.seating.cofounder(),
        parallel=bool(intake.flags.get("parallel", intake.defaults.parallel)),
        brief=bool(intake.flags.get("brief", intake.defaults.brief)),
    )
    await intake.submit(COUNCIL, request, "council")
