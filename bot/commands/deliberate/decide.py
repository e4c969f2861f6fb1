"""/decide, and the button that puts a council's question to a vote."""

from contextlib import suppress

from bot.commands.deliberate import sealed_picks
from bot.config.personas import Seat, in_order
from bot.core.errors import UserError
from bot.core.language import N_, _
from bot.formats.decide.bench import called_for
from bot.formats.decide.protocol import DECIDE, DecideRequest
from bot.intake.seating import COFOUNDER
from bot.intake.submission import COMMON_FLAGS, Intake, ask_for_question, gather, gather_again
from bot.routing.event import Event
from bot.routing.flags import Flag
from bot.routing.routes import Routes

routes = Routes(formats=[DECIDE])
routes.include(sealed_picks.routes)

FLAGS = (Flag("together", N_("In a group: each member first picks an option, sealed.")), *COMMON_FLAGS)


@routes.command("decide", N_("Choose among options, by blind ballots"), N_("choice"), FLAGS)
async def decide(event: Event) -> None:
    parsed = event.parse(FLAGS)
    if parsed.flags.get("together") and event.place.private:
        raise UserError(_("--together works in a group, where each founder can pick. Ask there, or leave it out."))
    intake = await gather(event, parsed)
    if not intake.question:
        return await ask_for_question(event, _("What are you choosing between? Give the options and what you know."))
    return await intake.submit(DECIDE, request_for(intake))


@routes.button("decide")
async def put_to_a_vote(event: Event, run_id: str) -> None:
    intake = await gather_again(event, run_id, "decide")
    await intake.submit(DECIDE, request_for(intake), "decide")


def request_for(intake: Intake) -> DecideRequest:
    advisers = [each for each in intake.event.services.personas["council"].values() if each.id != COFOUNDER]
    specialists = [intake.seating.seat(persona, position) for position, persona in enumerate(in_order(advisers))]
    others: list[Seat] = []
    for position, persona in enumerate(each for each in advisers if each.order is None):
        with suppress(UserError):  # its file names a model that cannot be used, so it is not offered
            others.append(intake.seating.seat(persona, position))
    return DecideRequest(
        **intake.basics,
        chair=intake.seating.cofounder(),
        specialists=specialists,
        others=others,
        fitting=called_for(intake.question, advisers),
        parallel=intake.defaults.parallel,
        brief=intake.defaults.brief,
        together=bool(intake.flags.get("together")),
    )
