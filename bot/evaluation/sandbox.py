"""Isolates an evaluation: it shares the database, gates and budget, but neither reads nor adds to company data."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.config.file import Defaults
from bot.config.personas import Persona
from bot.core.evidence import Evidence, Frozen
from bot.core.posts import EVALUATION, TERMINAL, Place
from bot.formats.chamber import Chamber, Format, Request
from bot.routing.event import Services
from bot.routing.incoming import Person
from bot.runs.admissions import Admissions
from bot.store import outbox
from bot.store.database import Tx
from bot.store.runs import Run
from bot.tools.toolbox import Toolbox, allows

PLACE = Place(chat=TERMINAL)  # other terminals have a thread
PLACE_WITH_FILES = Place(chat=EVALUATION)  # the terminal's chat has the founder's own tables
EXAMINER = Person(id=-1, name="eval")  # as a user of its own, an evaluation uses up nobody's rate limit
CONCLUSION = "#conclusion"

# Every other tool reads the founder's data, writes, or searches a web that differs from one run to the next.
CALCULATOR = ("calculate",)
FILE_TOOLS = (*CALCULATOR, "query_tables", "read")
SCRIPT_TOOLS = (*FILE_TOOLS, "run_python")


class Conclusion(Frozen):
    """What a format returned, kept where only the evaluation looks."""

    text: str


def sandboxed(services: Services, tools: Sequence[str]) -> Services:
    """A copy of the services for trials, with no rate limit, no records kept, and only these tools.

    The toolbox is cut down too, since a seat that may query tables would otherwise get scripts as well.
    """
    toolbox = Toolbox([tool for tool in services.tools.offered(tools) if tool.name in tools])
    settings = services.settings.model_copy(update={"council_rate_limit_seconds": 0})
    defaults = Defaults(max_budget=services.config.defaults.max_budget)
    personas = {
        name: {id: _bare(each, tools) for id, each in seats.items()} for name, seats in services.personas.items()
    }
    return replace(
        services,
        settings=settings,
        config=services.config.model_copy(update={"defaults": defaults}),
        tools=toolbox,
        admissions=Admissions(settings, services.models, toolbox),
        personas=personas,
        formats={name: _unremembered(format) for name, format in services.formats.items()},
        keepers=defaultdict(lambda: _discard, {Conclusion: _checkpoint}),
    )


def blinkered(request: Request, place: Place) -> Request:
    """Cut a request's evidence down to the date and the case's own text and files.

    It names what to keep, so any new field of Evidence is left out too.
    """
    whole = request.evidence
    evidence = Evidence(today=whole.today, documents=whole.documents)
    if place == PLACE_WITH_FILES and whole.references:
        no_past = {"last_fact": 0, "since": whole.references.as_of}  # neither the brief nor earlier trials
        of_files = {field: getattr(whole, field) for field in ("images", "receipt", "models", "tables")}
        evidence = evidence.model_copy(update={**of_files, "references": whole.references.model_copy(update=no_past)})
    return request.model_copy(update={"evidence": evidence})


async def discard_messages(tx: Tx) -> None:
    for entry in await outbox.pending_in(tx, PLACE):
        await outbox.delivered(tx, entry)


def _bare(persona: Persona, tools: Sequence[str]) -> Persona:
    allowed = tuple(name for name in tools if allows(persona.tools, name))
    return persona.model_copy(update={"tools": allowed, "model": None})


def _unremembered(format: Format[Any]) -> Format[Any]:
    """Wrap a format so that its conclusion goes to a checkpoint, where neither /recall nor a later review finds it."""

    async def run(chamber: Chamber, request: Request) -> str:
        await chamber.keep(CONCLUSION, Conclusion(text=await format.run(chamber, request)))
        return ""

    return replace(format, run=run)


async def _checkpoint(tx: Tx, run: Run, conclusion: Conclusion) -> str:
    return conclusion.text  # a receipt is stored with its run


async def _discard(tx: Tx, run: Run, record: Frozen) -> str:
    return "not kept"
