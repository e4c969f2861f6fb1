"""What an evaluation will ask: each question, as each format's own handler would put it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bot import __version__
from bot.commands.asking import gather
from bot.commands.event import Event, Incoming, Person, Services
from bot.commands.flags import Parsed
from bot.errors import SettingsError
from bot.formats.chamber import Format, Request
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.posts import Place
from bot.runs.desk import Desk
from bot.seats import Seat
from bot.store.database import Tx
from bot.terminal.evaluation import sandbox
from bot.terminal.evaluation.cases import Case
from bot.tools.calculate import CALCULATE

PLAIN = "plain"
FORMATS = ("council", "roundtable", "debate", "review")


@dataclass(frozen=True)
class Trial:
    case: Case
    question: str
    contestant: str  # plain, or a format's command
    format: Format[Any]
    request: Request

    @property
    def command(self) -> str:
        """Its name in the audit table."""
        return f"eval:{self.contestant}"

    @cached_property
    def key(self) -> str:
        """The same from day to day, until a model, a persona, the question or the version changes."""
        asked = self.request.model_dump_json(exclude={"evidence": {"today"}, "estimate": True})
        return hashlib.sha256(f"{__version__} {self.contestant} {asked}".encode()).hexdigest()[:20]


class _Filed(Exception):
    def __init__(self, format: Format[Any], request: Request) -> None:
        self.format, self.request = format, request


class _Clerk(Desk):
    """Stops a handler at the gates and rolls back what it wrote, so that all is priced before any of it runs."""

    def priced(self, request: Request) -> Request:
        return super().priced(sandbox.blinkered(request))

    async def admit(
        self, tx: Tx, place: Place, user_id: int, command: str, format: Format[Any], request: Request
    ) -> Any:
        raise _Filed(format, request)


async def plan(services: Services, cases: Sequence[Case], formats: Sequence[str]) -> list[Trial]:
    """Case by case, so that the formats have met the same cases wherever it stops."""
    services = replace(sandbox.sandboxed(services), desk=_Clerk(services.settings, services.models))
    questions = [(case, question) for case in cases for question in case.questions]
    trials = [await _trial(services, *each, contestant) for each in questions for contestant in (PLAIN, *formats)]
    model = services.models.default().name
    if any(seat.model != model for trial in trials for seat in trial.request.cast()):
        raise SettingsError(f"{model} costs more than max_budget allows. Raise that in config.json, or use --model.")
    return trials


async def _trial(services: Services, case: Case, question: str, contestant: str) -> Trial:
    flags = {"preset": "single"} | ({"no-confirm": "yes"} if contestant == "review" else {})
    person = Person(id=sandbox.EXAMINER, name="eval")
    incoming = Incoming(place=sandbox.PLACE, person=person, command=contestant, text=question)
    handler = _answer_plainly if contestant == PLAIN else services.routes.commands[contestant].handler
    try:
        await handler(Event(services, incoming, parsed=Parsed(question, flags)))
    except _Filed as filed:
        return Trial(case, question, contestant, filed.format, filed.request)
    raise AssertionError(f"/{contestant} asked for no run")


async def _answer_plainly(event: Event) -> None:
    """The baseline has the seats' rules and their calculator, so that only the deliberation differs."""
    asked, model = await gather(event), event.services.models.default().name
    brief = "You advise startup founders."
    seat = Seat(id=PLAIN, name="Adviser", role="Generalist", brief=brief, model=model, tools=(CALCULATE.name,))
    task = prompt("evaluation/plain", question=asked.question)
    await asked.submit(SOLO, SoloRequest(**asked.basics, seat=asked.seating.again(seat), task=task))
