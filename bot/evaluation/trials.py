"""What an evaluation will ask: each question, as each format's own handler would put it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bot import __version__
from bot.config.personas import Seat
from bot.core.errors import SettingsError
from bot.core.posts import Place
from bot.evaluation import sandbox
from bot.evaluation.cases import Case
from bot.formats.chamber import Format, Request
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.intake.submission import gather
from bot.routing.event import Event, Incoming, Person, Services
from bot.routing.flags import Parsed
from bot.routing.routes import Routes
from bot.runs.admissions import Admissions
from bot.store.database import Tx
from bot.tools.calculate import CALCULATE

PLAIN = "plain"


def contestants(routes: Routes) -> dict[str, Mapping[str, str]]:
    """The formats that can be evaluated, each with the flags that it needs."""
    return {format.name: format.evaluation for format in routes.formats if format.evaluation is not None}


@dataclass(frozen=True)
class Trial:
    """One question, priced and ready for one contestant."""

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
        intake = self.request.model_dump_json(exclude={"evidence": {"today"}, "estimate": True})
        return hashlib.sha256(f"{__version__} {self.contestant} {intake}".encode()).hexdigest()[:20]


class _Filed(Exception):
    """Carries a request out of the handler that made it."""

    def __init__(self, format: Format[Any], request: Request) -> None:
        self.format, self.request = format, request


class _DryAdmissions(Admissions):
    """Stops a handler at the gates and rolls back what it wrote, so that all is priced before any of it runs."""

    def priced(self, request: Request) -> Request:
        return super().priced(sandbox.blinkered(request))

    async def admit(
        self,
        tx: Tx,
        place: Place,
        user_id: int,
        command: str,
        format: Format[Any],
        request: Request,
        sent_at: object = None,
    ) -> Any:
        raise _Filed(format, request)


async def plan(services: Services, cases: Sequence[Case], formats: Sequence[str]) -> list[Trial]:
    """Case by case, so that the formats have met the same cases wherever it stops."""
    admissions = _DryAdmissions(services.settings, services.models, services.tools)
    services = replace(sandbox.sandboxed(services), admissions=admissions)
    questions = [(case, question) for case in cases for question in case.questions]
    trials = [await _trial(services, *each, contestant) for each in questions for contestant in (PLAIN, *formats)]
    model = services.models.default().name
    if any(seat.model != model for trial in trials for seat in trial.request.cast()):
        raise SettingsError(f"{model} costs more than max_budget allows. Raise that in config.json, or use --model.")
    return trials


async def _trial(services: Services, case: Case, question: str, contestant: str) -> Trial:
    flags = {"preset": "single", **contestants(services.routes).get(contestant, {})}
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
    intake, model = await gather(event), event.services.models.default().name
    brief = "You advise startup founders."
    seat = Seat(id=PLAIN, name="Adviser", role="Generalist", brief=brief, model=model, tools=(CALCULATE.name,))
    task = prompt("evaluation/plain", question=intake.question)
    await intake.submit(SOLO, SoloRequest(**intake.basics, seat=intake.seating.again(seat), task=task))
