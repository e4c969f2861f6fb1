"""/debate, /grill, and the button that debates what an earlier run concluded."""

from bot.commands.deliberate.advocates import advocates
from bot.core.errors import Declined, UserError
from bot.core.language import N_, _
from bot.formats.debate.grill import GRILL, GrillRequest
from bot.formats.debate.motion import is_diff
from bot.formats.debate.protocol import DEBATE
from bot.formats.debate.request import DebateRequest
from bot.intake.seating import CHAIR
from bot.intake.submission import ABOUT_THE_FILES, COMMON_FLAGS, Intake, ask_for_question, gather
from bot.routing.event import Event
from bot.routing.flags import Flag, Parsed
from bot.routing.routes import Routes
from bot.store import runs

routes = Routes(formats=[DEBATE, GRILL])

FLAGS = (
    Flag("quick", N_("One blind round and no cross-review. --budget=low implies it.")),
    Flag("seats", N_("Three to five personas or descriptions, in quotes, with commas between."), "SEATS"),
    *COMMON_FLAGS,
)


@routes.command("debate", N_("Argue a motion from opposed seats"), N_("motion"), FLAGS)
async def debate(event: Event) -> None:
    intake = await gather(event, event.parse(FLAGS))
    request = _request(intake)  # first, so that a slip in --seats is told before the motion is asked for
    if not intake.question:
        return await ask_for_question(event, _("What should be debated? Say what you are thinking of doing."))
    attached = [each.text for each in intake.evidence.documents] if intake.question == _(ABOUT_THE_FILES) else []
    if any(map(is_diff, (intake.question, *attached))):
        raise UserError(_("That is a code diff, and a debate needs a motion. Send it to /review, which reads code."))
    return await intake.submit(DEBATE, request)


@routes.command("grill", N_("Be interviewed until a worry becomes a motion"), N_("topic"), COMMON_FLAGS)
async def grill(event: Event) -> None:
    intake = await gather(event, event.parse(COMMON_FLAGS))
    if not intake.question:
        return await ask_for_question(event, _("What is on your mind? It can be vague."))
    return await intake.submit(
        GRILL, GrillRequest(**intake.basics, interviewer=intake.seating.cofounder().without_tools())
    )


@routes.button("challenge")
async def challenge(event: Event, run_id: str) -> None:
    async with event.services.db.read() as tx:
        run = await event.run(tx, run_id)
    if run.status in runs.OPEN:
        raise Declined(_("That run is just finishing. Tap again in a moment."))
    if not run.conclusion:
        raise Declined(_("That run has been forgotten. Put the motion to /debate yourself."))
    intake = await gather(event, Parsed(run.conclusion), after=run)
    event.spend_button()
    await intake.submit(DEBATE, _request(intake), "debate")


def _request(intake: Intake) -> DebateRequest:
    return DebateRequest(
        **intake.basics,
        advocates=advocates(intake.seating, intake.flags.get("seats")),
        chair=intake.seating.seat(intake.event.services.personas["debate"]["chair"], CHAIR).without_tools(),
        interviewer=intake.seating.cofounder().without_tools(),
        quick=bool(intake.flags.get("quick", intake.flags.get("budget") == "low")),
    )
