"""/debate, /grill, and the button that debates what an earlier run concluded."""

from bot.commands.advocates import advocates, without_tools
from bot.commands.asking import ABOUT_THE_FILES, COMMON_FLAGS, Asked, ask_for_question, gather
from bot.commands.council import COFOUNDER
from bot.commands.event import Event
from bot.commands.flags import Flag, Parsed
from bot.commands.routes import Routes
from bot.commands.seating import CHAIR
from bot.errors import Declined, UserError
from bot.evidence import Document
from bot.formats.chamber import Request
from bot.formats.debate.motion import is_diff
from bot.formats.debate.protocol import DEBATE
from bot.formats.debate.request import DebateRequest
from bot.formats.grill import GRILL, GrillRequest
from bot.runs.lifecycle import REQUEST
from bot.seats import Seat
from bot.store import runs

routes = Routes(formats=[DEBATE, GRILL])

FLAGS = (
    Flag("quick", "One blind round and no cross-review. --budget=low implies it."),
    Flag("seats", "Three to five personas or descriptions, in quotes, with commas between.", "SEATS"),
    *COMMON_FLAGS,
)


@routes.command("debate", "Argue a motion from opposed seats", "motion", FLAGS)
async def debate(event: Event) -> None:
    asked = await gather(event, event.parse(FLAGS))
    request = _request(asked)  # first, so that a slip in --seats is told before the motion is asked for
    if not asked.question:
        return await ask_for_question(event, "What should be debated? Say what you are thinking of doing.")
    attached = [each.text for each in asked.evidence.documents] if asked.question == ABOUT_THE_FILES else []
    if any(map(is_diff, (asked.question, *attached))):
        raise UserError("That is a code diff, and a debate needs a motion. Send it to /review, which reads code.")
    return await asked.submit(DEBATE, request)


@routes.command("grill", "Be interviewed until a worry becomes a motion", "topic", COMMON_FLAGS)
async def grill(event: Event) -> None:
    asked = await gather(event, event.parse(COMMON_FLAGS))
    if not asked.question:
        return await ask_for_question(event, "What is on your mind? It can be vague.")
    return await asked.submit(GRILL, GrillRequest(**asked.basics, interviewer=_interviewer(asked)))


@routes.button("challenge")
async def challenge(event: Event, run_id: str) -> None:
    async with event.services.db.read() as tx:
        run = await event.run(tx, run_id)
        frozen = (await runs.saved(tx, run.id, REQUEST)).get(REQUEST)
    if run.status in runs.OPEN:
        raise Declined("That run is just finishing. Tap again in a moment.")
    if not run.conclusion or not frozen:
        raise Declined("That run has been forgotten. Put the motion to /debate yourself.")
    earlier = Request.model_validate(frozen).evidence
    background = Document(name="what the founder first asked", text=run.question)
    asked = await gather(event, Parsed(run.conclusion), [*earlier.documents, background])
    asked.evidence = asked.evidence.model_copy(update={"images": earlier.images})
    event.spend_button()
    await asked.submit(DEBATE, _request(asked), "debate")


def _request(asked: Asked) -> DebateRequest:
    return DebateRequest(
        **asked.basics,
        advocates=advocates(asked.seating, asked.flags.get("seats")),
        chair=without_tools(asked.seating.seat(asked.event.services.personas["debate"]["chair"], CHAIR)),
        interviewer=_interviewer(asked),
        quick=bool(asked.flags.get("quick", asked.flags.get("budget") == "low")),
    )


def _interviewer(asked: Asked) -> Seat:
    return without_tools(asked.seating.seat(asked.event.services.personas["council"][COFOUNDER], CHAIR))
