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
from bot.evaluation.cases import Case, FileCase
from bot.evaluation.library import CaseLibrary, fingerprint
from bot.formats.chamber import Format, Request
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.intake.submission import gather
from bot.routing.event import Event, Services
from bot.routing.flags import Parsed
from bot.routing.incoming import Incoming, Kept
from bot.routing.routes import Routes
from bot.runs.admissions import Admissions
from bot.store.database import Tx

PLAIN = "plain"
ADVISER = "adviser"  # the plain answer's seat, with scripts


def contestants(routes: Routes) -> dict[str, Mapping[str, str]]:
    """The formats that can be evaluated, each with the flags that it needs."""
    formats = {format.name: format.evaluation for format in routes.formats if format.evaluation is not None}
    return {ADVISER: {}, **formats}


@dataclass(frozen=True)
class Trial:
    """One question, priced and ready for one contestant."""

    case: Case
    question: str
    contestant: str  # plain, adviser, or a format's command
    format: Format[Any]
    request: Request
    place: Place
    tools: tuple[str, ...]

    @property
    def command(self) -> str:
        """The trial's command, as the audit table names it."""
        return f"eval:{self.contestant}"

    @cached_property
    def key(self) -> str:
        """A hash that identifies the trial until a model, a persona, the question, a file or the version changes."""
        if isinstance(self.case, FileCase):  # its evidence has ids, which differ each time that the files are kept
            request = self.request.model_dump_json(exclude={"evidence", "estimate"})
            intake = f"{request} {self.question} {fingerprint(self.case.files)}"
        else:
            intake = self.request.model_dump_json(exclude={"evidence": {"today"}, "estimate": True})
        return hashlib.sha256(f"{__version__} {self.contestant} {intake}".encode()).hexdigest()[:20]


class _Filed(Exception):
    """Carries a request out of the handler that made it."""

    def __init__(self, format: Format[Any], request: Request) -> None:
        self.format, self.request = format, request


class _DryAdmissions(Admissions):
    """Stops a handler at the gates and rolls back what it wrote, so that all is priced before any of it runs."""

    def __init__(self, services: Services, place: Place) -> None:
        super().__init__(services.settings, services.models, services.tools)
        self._place = place

    def priced(self, request: Request) -> Request:
        return super().priced(sandbox.blinkered(request, self._place))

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


async def plan(services: Services, library: CaseLibrary, cases: Sequence[Case], formats: Sequence[str]) -> list[Trial]:
    """Build and price every trial, case by case, so that all formats have met the same cases wherever it stops."""
    trials = []
    for case in cases:
        kept = [await library.stock(case.files)] if isinstance(case, FileCase) else []
        names = [name for name in (PLAIN, *formats) if kept or name != ADVISER]  # with no files, it would be plain
        trials += [await put(services, case, question, name, kept) for question in case.questions for name in names]
    model = services.models.default().name
    if any(seat.model != model for trial in trials for seat in trial.request.cast()):
        raise SettingsError(f"{model} costs more than max_budget allows. Raise that in config.json, or use --model.")
    return trials


async def put(services: Services, case: Case, question: str, contestant: str, kept: Sequence[Kept]) -> Trial:
    """Put the question to the contestant's handler, with the case's files as they are `kept` now."""
    tools, place = _tools(case, contestant), sandbox.PLACE_WITH_FILES if kept else sandbox.PLACE
    services = sandbox.sandboxed(services, tools)
    services = replace(services, admissions=_DryAdmissions(services, place))
    flags = {"preset": "single", **contestants(services.routes).get(contestant, {})}
    incoming = Incoming(place=place, person=sandbox.EXAMINER, command=contestant, text=question, kept=kept)
    event = Event(services, incoming, parsed=Parsed(question, flags))
    try:
        if contestant in (PLAIN, ADVISER):
            await _answer_alone(event, contestant, tools)
        else:
            await services.routes.commands[contestant].handler(event)
    except _Filed as filed:
        return Trial(case, question, contestant, filed.format, filed.request, place, tools)
    raise AssertionError(f"/{contestant} asked for no run")


def _tools(case: Case, contestant: str) -> tuple[str, ...]:
    if not isinstance(case, FileCase):
        return sandbox.CALCULATOR
    return sandbox.FILE_TOOLS if contestant == PLAIN else sandbox.SCRIPT_TOOLS


async def _answer_alone(event: Event, contestant: str, tools: tuple[str, ...]) -> None:
    """Submit the question to one generalist, under the seats' rules, so that only deliberation or scripts differ."""
    intake, model = await gather(event), event.services.models.default().name
    brief = "You advise startup founders."
    seat = Seat(id=contestant, name="Adviser", role="Generalist", brief=brief, model=model, tools=tools)
    task = prompt("evaluation/plain", question=intake.question)
    await intake.submit(SOLO, SoloRequest(**intake.basics, seat=intake.seating.again(seat), task=task))
