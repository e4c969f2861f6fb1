"""/review: works out what is to be reviewed and by which lenses, and submits the run."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace

from bot.commands.deliberate import reports
from bot.config.personas import Persona, Personas, Seat
from bot.core.errors import UserError
from bot.core.evidence import Document, shown_name
from bot.core.language import N_, _, ngettext
from bot.core.text import shorten
from bot.formats.review import modes
from bot.formats.review.protocol import REVIEW
from bot.formats.review.request import ReviewRequest
from bot.formats.review.selection import Lineup, are_titled, select, title_of
from bot.intake import seating
from bot.intake.submission import ABOUT_THE_FILES, CONFIRM, DRY_RUN, Intake, ask_for_question, gather
from bot.routing.event import Event
from bot.routing.flags import Flag, Parsed
from bot.routing.routes import Routes
from bot.store import runs

routes = Routes(formats=[REVIEW])

MODERATOR = "moderator"
RECENT_RUNS = 5
SHORT = 300  # characters: a longer text is itself the subject, whatever it links to
PRESETS = tuple(modes.PRESETS)
FLAGS = (
    Flag(
        "mode",
        N_("What to produce: review, decision, gap_analysis, investigation, strategic, audit."),
        "MODE",
        tuple(modes.MODES),
    ),
    Flag("agents", N_("The lenses that sit, as in @architect,@qa."), "LENSES"),
    Flag("preset", N_("A ready-made board, or a set of models."), "NAME", (*PRESETS, *seating.PRESETS)),
    Flag("directive", N_("A constraint that every lens must work within."), "TEXT"),
    Flag("fast", N_("A board of 2 to 5 lenses.")),
    Flag("extended", N_("A board of 5 to 12 lenses.")),
    Flag("no-confirm", N_("Begin at once, without the Start button.")),
    Flag("annotate", N_("In the terminal, append the summary and a link to the reviewed Markdown file.")),
    seating.BUDGET,
    seating.ALL,
    replace(CONFIRM, about=N_("Wait for Start, even with --no-confirm.")),
    DRY_RUN,
)

_ADDRESS = re.compile(r"(?:https?:|[A-Za-z]:|[~.]*)[/\\]\S+|[\w./\\-]+\.[A-Za-z]\w{0,4}")


@routes.command("review", N_("Have a board examine a document"), N_("file or text"), FLAGS)
async def review(event: Event) -> None:
    personas = event.services.personas["review"]
    lenses = _lenses(event.services.personas)
    parsed = _parsed(event, lenses)
    intake = await gather(event, parsed, links=len(parsed.question) <= SHORT)
    flags, in_terminal = intake.flags, event.in_terminal
    if flags.get("annotate") and not in_terminal:
        raise UserError(_("--annotate changes a file on disk, so it works only in the terminal. Leave it out here."))
    if subject := _subject(intake):
        focus = "" if intake.question == _(ABOUT_THE_FILES) else intake.question
    elif intake.question:
        subject, focus = _take_pasted(intake), ""
    elif subject := await _take_recent_runs(intake):
        focus = ""
    elif in_terminal:
        raise UserError("There are no earlier runs to review. Name a file or a folder, as in: council review plan.md")
    else:
        return await ask_for_question(event, _("What should the board review? Send a file, or paste the text."))

    documents = intake.reading.documents
    tables = [Document(name=table.name, text=table.summary) for table in intake.reading.datasets]
    lineup = await asyncio.to_thread(select, lenses, [*documents, *tables], focus, flags)
    bench = _bench(intake, lenses, lineup)
    wait_for_start = bool(flags.get("confirm") or not flags.get("no-confirm"))
    request = ReviewRequest(
        question=_("Review {subject}. {focus}", subject=subject, focus=focus).strip(),
        evidence=intake.evidence.model_copy(update={"documents": documents}),
        subject=subject,
        lineup=lineup.model_copy(update={"order": [seat.id for seat in bench]}),
        bench=bench,
        moderator=intake.seating.seat(personas[MODERATOR], seating.CHAIR),
        focus=focus,
        directive=flags.get("directive", ""),
        epic=flags.get("preset") == "epic_review" or are_titled(["epic"], documents),
        wait_for_start=wait_for_start,
        attended=wait_for_start or not in_terminal,
    )
    return await intake.submit(REVIEW, request)


routes.include(reports.routes)


def _lenses(personas: Personas) -> list[Persona]:
    """The personas that can sit in a review: its own lenses, then the council's advisers.

    An adviser whose id a lens has too becomes `council-<id>`.
    """
    own = [persona for persona in personas["review"].values() if persona.id != MODERATOR]
    own.sort(key=lambda lens: (lens.order is None, lens.order or 0))
    taken = {*personas["review"], *(alias for lens in own for alias in lens.aliases)}
    advisers = personas["council"].values()
    return [
        *own,
        *(each.model_copy(update={"id": f"council-{each.id}"}) if each.id in taken else each for each in advisers),
    ]


def _parsed(event: Event, lenses: Sequence[Persona]) -> Parsed:
    """Parse the flags, adding leading lens names to --agents, which is often typed with spaces for commas."""
    parsed = event.parse(FLAGS, names=[name for lens in lenses for name in (lens.id, *lens.aliases)])
    if parsed.names:
        parsed.flags["agents"] = " ".join([parsed.flags.get("agents", ""), *parsed.names])
    return parsed


def _bench(intake: Intake, lenses: Sequence[Persona], lineup: Lineup) -> list[Seat]:
    """A seat for every lens whose model can be used. A preset's models are dealt first to the lenses that sit."""
    dealt, bench = [*lineup.ids, *lineup.order], []
    for lens in lenses:
        try:
            bench.append(intake.seating.seat(lens, dealt.index(lens.id)))
        except UserError:  # its file names a model that cannot be used, which matters only if it sits
            if lens.id in lineup.sitting:
                raise
    return bench


def _subject(intake: Intake) -> str:
    """What to call the files that came. Empty if none did."""
    reading = intake.reading
    names = [*(shown_name(each.name) for each in reading.documents), *(each.name for each in reading.datasets)]
    names += [each.name for each in reading.images]
    first = shorten(names[0].rpartition("/")[2], 80) if names else ""
    return _("{name} and {number} more", name=first, number=len(names) - 1) if len(names) > 1 else first


def _take_pasted(intake: Intake) -> str:
    if _ADDRESS.fullmatch(intake.question):
        raise UserError(
            " ".join(intake.reading.notes) or _("A review opens no paths. Attach the file, or paste its text.")
        )
    _take(intake, [Document(name=_("pasted text"), text=intake.question)])
    return f"“{shorten(title_of(intake.question), 50)}”"


async def _take_recent_runs(intake: Intake) -> str:
    """Make the chat's latest runs the documents to review, and return what to call them, or "" if there are none.

    Earlier reviews are left out, or each bare /review would examine the one before.
    """
    completed = await intake.event.services.db.look(runs.recent, intake.event.chat_id, 50, concluded=True)
    recent = [run for run in completed if run.format != REVIEW.name][:RECENT_RUNS]
    documents = [
        Document(
            name=f"run {run.id}",
            run=run.id,
            text=f"/{run.command}, {run.created_at:%Y-%m-%d}\n\nAsked: {run.question}\n\nAnswered: {run.conclusion}",
        )
        for run in reversed(recent)
    ]
    _take(intake, documents)
    if len(recent) < 2:
        return _("this chat's last run") if recent else ""
    return ngettext("this chat's last {n} run", "this chat's last {n} runs", len(recent))


def _take(intake: Intake, documents: Sequence[Document]) -> None:
    intake.reading = replace(intake.reading, documents=tuple(documents))
