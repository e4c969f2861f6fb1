"""The installation's own database, gates and budget, with all that the company knows shut out, both ways."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from bot.config.file import Defaults
from bot.config.personas import Persona
from bot.core.evidence import Evidence, Frozen
from bot.core.posts import TERMINAL, Place
from bot.formats.chamber import Chamber, Format, Request
from bot.routing.event import Services
from bot.runs.admissions import Admissions
from bot.store import outbox
from bot.store.database import Tx
from bot.store.runs import Run
from bot.tools.calculate import CALCULATE
from bot.tools.toolbox import allows

PLACE = Place(chat=TERMINAL)  # other terminals have a thread
EXAMINER = -1  # as a user of its own, an evaluation uses up nobody's rate limit
CONCLUSION = "#conclusion"


class Conclusion(Frozen):
    """What a format returned, kept where only the evaluation looks."""

    text: str


def sandboxed(services: Services) -> Services:
    settings = services.settings.model_copy(update={"council_rate_limit_seconds": 0})
    defaults = Defaults(max_budget=services.config.defaults.max_budget)
    personas = {name: {id: _bare(each) for id, each in seats.items()} for name, seats in services.personas.items()}
    return replace(
        services,
        settings=settings,
        config=services.config.model_copy(update={"defaults": defaults}),
        admissions=Admissions(settings, services.models, services.tools),
        personas=personas,
        formats={name: _unremembered(format) for name, format in services.formats.items()},
        keepers=defaultdict(lambda: _discard, {Conclusion: _checkpoint}),
    )


def blinkered(request: Request) -> Request:
    """Only the date and the case's own text. A field that Evidence gains later is left out too."""
    evidence = Evidence(today=request.evidence.today, documents=request.evidence.documents)
    return request.model_copy(update={"evidence": evidence})


async def discard_messages(tx: Tx) -> None:
    for entry in await outbox.pending_in(tx, PLACE):
        await outbox.delivered(tx, entry)


def _bare(persona: Persona) -> Persona:
    """Every other tool reads the founder's data, or a web that differs from one run to the next."""
    tools = (CALCULATE.name,) if allows(persona.tools, CALCULATE.name) else ()
    return persona.model_copy(update={"tools": tools, "model": None})


def _unremembered(format: Format[Any]) -> Format[Any]:
    """A run that returns no conclusion leaves nothing for /recall or a later review to find."""

    async def run(chamber: Chamber, request: Request) -> str:
        await chamber.keep(CONCLUSION, Conclusion(text=await format.run(chamber, request)))
        return ""

    return replace(format, run=run)


async def _checkpoint(tx: Tx, run: Run, conclusion: Conclusion) -> str:
    return conclusion.text  # a receipt is stored with its run


async def _discard(tx: Tx, run: Run, record: Frozen) -> str:
    return "not kept"
