"""/board, and the buttons under its card."""

from collections.abc import Sequence

from bot.commands.deliberate.board_agenda import agenda_of
from bot.commands.deliberate.decide import request_for
from bot.commands.numbers.checks import run_standing_queries
from bot.config.personas import Persona
from bot.core.days import written
from bot.core.errors import Declined
from bot.core.items import Item
from bot.core.language import N_, _
from bot.core.posts import TERMINAL, Post, button
from bot.formats.board.agenda import Agenda
from bot.formats.board.protocol import BOARD, BoardRequest
from bot.formats.board.update import INVESTOR_UPDATE, UpdateRequest
from bot.formats.decide.bench import called_for
from bot.formats.decide.protocol import DECIDE
from bot.formats.outcome import Outcome
from bot.intake import knowledge
from bot.intake.seating import COFOUNDER
from bot.intake.submission import COMMON_FLAGS, gather, read
from bot.routing.event import Event
from bot.routing.flags import Parsed
from bot.routing.incoming import Kept
from bot.routing.routes import Routes
from bot.store import documents, runs
from bot.store.runs import REQUEST, Run

routes = Routes(formats=[BOARD, INVESTOR_UPDATE])

FINANCE = "finance"
USUAL = ("growth", "pm")  # unless the agenda calls for others
ADVISERS = 3


@routes.command("board", N_("Hold the month's meeting over your numbers"), N_("[@persona…] [focus]"), COMMON_FLAGS)
async def board(event: Event) -> None:
    parsed = event.parse(COMMON_FLAGS, names=event.services.personas["council"])
    if event.incoming.attachments and not parsed.flags.get("dry-run"):
        await _keep_files(event)
    await run_standing_queries(event.services)  # so that an export which has only just come is in the numbers
    agenda, sources = await event.services.db.look(agenda_of, event.chat_id)
    if not agenda.metrics:
        return await event.reply(_how_to_get_numbers(event))
    event.sources += sources
    title = _("Board meeting, {day}", day=written(agenda.day))
    question = f"{title}: {parsed.question}" if parsed.question else title
    intake = await gather(event, Parsed(question, parsed.flags), [agenda.as_document()], files=False)
    for note in (note for kept in event.incoming.kept for note in kept.notes):
        intake.note(note)
    advisers = _advisers(event, parsed, agenda)
    request = BoardRequest(
        **intake.basics,
        agenda=agenda,
        advisers=[intake.seating.seat(persona, position) for position, persona in enumerate(advisers)],
        chair=intake.seating.cofounder(),
    )
    return await intake.submit(BOARD, request, "board")


@routes.button("board")
async def hold_the_meeting(event: Event) -> None:
    event.spend_button()
    await board(event)


@routes.button("board-decide")
async def put_to_a_vote(event: Event, run_id: str, number: str) -> None:
    run, _agenda, outcome = await _meeting(event, run_id)
    intake = await gather(event, Parsed(outcome.to_decide[int(number) - 1]), after=run)
    await intake.submit(DECIDE, request_for(intake), "decide")


@routes.button("investor-update")
async def draft_update(event: Event, run_id: str) -> None:
    run, agenda, outcome = await _meeting(event, run_id)
    minutes = outcome.speeches[-1].text  # the run itself has no conclusion until its pack is made
    intake = await gather(event, Parsed(_("Investor update")), after=run)
    seat = intake.seating.cofounder().without_tools()
    request = UpdateRequest(**intake.basics, agenda=agenda, minutes=minutes, seat=seat)
    await intake.submit(INVESTOR_UPDATE, request, "board")


async def _keep_files(event: Event) -> None:
    """Store the message's files before the run, so that the agenda can use them.

    The message is not marked handled, since keeping the same files again changes nothing.
    """
    reading = await read(event, event.incoming.attachments)
    async with event.services.db.write() as tx:
        files = await knowledge.keep(tx, event, reading)
        # Or they would be the run's, which is forgotten with any of its numbers.
        await documents.stop_waiting(tx, event.place, sender_id=event.person.id)
    uploads = [version.id for version in files.versions]
    kept = Kept(documents=list(files.ids.values()), uploads=uploads, notes=reading.notes)
    event.incoming = event.incoming.model_copy(update={"attachments": (), "kept": [kept]})


async def _meeting(event: Event, run_id: str) -> tuple[Run, Agenda, Outcome]:
    """Load the run, agenda and outcome of the meeting behind a button, and spend the button.

    The meeting becomes a source of the event, so what is asked for next is forgotten with it.
    """
    async with event.services.db.read() as tx:
        run = await event.run(tx, run_id)
        saved = await runs.saved(tx, run.id)
    if not (outcome := Outcome.of(saved)):
        raise Declined(_("That run has been forgotten. Ask afresh with /{command}.", command="board"))
    event.spend_button()
    event.sources.append(Item("run", run.id))
    return run, Agenda.model_validate(saved[REQUEST]["agenda"]), outcome


def _advisers(event: Event, parsed: Parsed, agenda: Agenda) -> Sequence[Persona]:
    """The meeting's advisers: finance, whoever is named, then those whom the focus and the tripped wires call for."""
    personas = {name: each for name, each in event.services.personas["council"].items() if name != COFOUNDER}
    matters = " ".join([parsed.question, *(f"{each.topic} {each.wire}" for each in agenda.wires)])
    named = list(dict.fromkeys([FINANCE, *(name for name in parsed.names if name in personas)]))
    ranked = dict.fromkeys([*named, *called_for(matters, list(personas.values())), *USUAL])
    return [personas[name] for name in ranked][: max(ADVISERS, len(named))]


def _how_to_get_numbers(event: Event) -> Post:
    if event.chat_id == TERMINAL:
        return Post(
            text="The board meets over numbers, and the terminal keeps its own. To get some, run "
            '`council ask finance "Track our revenue" --file export.csv`, and approve what it proposes.'
        )
    text = _(
        "The board meets over your numbers, and this chat has none yet. Send an export and let me set them up, "
        "or type one in: /numbers cash 789k"
    )
    return Post(text=text, buttons=[[button(_("Set up the usual numbers"), "numbers-setup")]])
