"""All that a format can do: ask a seat, show something, wait for a person, keep a record.

Every effect has a name and is stored under it. Run again from the top, a format gets its stored
results back at once and goes on from the first thing not yet done. So a format has no clock or
dice of its own, and gives each effect a name that no other effect of the run has.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Generic, Protocol, TypeVar

from pydantic import BaseModel

from bot.evidence import Evidence, Frozen
from bot.models.calls import Source
from bot.money import ZERO
from bot.posts import Post, literal
from bot.seats import Seat

Shape = TypeVar("Shape", bound=BaseModel)


class Estimate(Frozen):
    cost: Decimal = ZERO
    one_answer: Decimal = ZERO


class Request(Frozen):
    """Everything a run needs, frozen when it is admitted. A stored one must still load, so new fields need defaults."""

    question: str
    evidence: Evidence
    confirm: bool = False
    estimate: Estimate = Estimate()

    def cast(self) -> Sequence[Seat]:
        """The seat of each turn that the run is expected to take."""
        raise NotImplementedError

    def outline(self) -> str:
        """What would happen, for `--dry-run`."""
        seats = {seat.id: seat for seat in self.cast()}.values()
        return "\n".join(f"- {literal(seat.title)}: {literal(seat.model)}" for seat in seats)


class ToolUse(Frozen):
    name: str
    arguments: Any
    result: str
    failed: bool = False


class Answer(Frozen):
    step: str
    seat: Seat
    text: str
    cut_off: bool = False
    tool_uses: Sequence[ToolUse] = ()
    found: Sequence[Source] = ()  # every page that a search returned
    cited: Sequence[Source] = ()

    def read(self, shape: type[Shape]) -> Shape:
        """The answer to an `Ask` with this shape, which was validated before it was stored."""
        return shape.model_validate_json(self.text)


class Failure(Frozen):
    step: str
    seat: Seat
    status: str
    cause: str  # plain text, with the remedy

    @property
    def excuse(self) -> str:
        return "timed out" if self.status == "timeout" else "could not answer"


Outcome = Answer | Failure


@dataclass(frozen=True)
class Ask:
    """One turn. The seat's persona and the run's evidence go with the task."""

    step: str
    seat: Seat
    task: str
    heading: str | None = None  # with one, the answer streams into a message of its own
    frame: Callable[[Answer], str] | None = None  # that message's finished text, below the heading
    ring: bool = False
    shape: type[BaseModel] | None = None  # for what only code reads
    calls: int = 3
    seconds: float = 90  # unless COUNCIL_SEAT_TIMEOUT_SECONDS says otherwise
    audit: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    """For the asker or an owner."""

    text: str
    options: Mapping[str, str] = field(default_factory=dict)  # what `wait` returns → the button's label
    hint: str | None = None  # with one, a typed reply is an answer too
    cancel: str | None = "Cancel"  # the label of the button that ends the run
    width: int = 2  # buttons in a row
    apart: int = 0  # how many of the first options get a row each


class Bill(Frozen):
    cost: Decimal
    seconds: float


class Aborted(Exception):
    """Fails the run with this Markdown, and a Resume button that asks the given turns again."""

    def __init__(self, text: str, failures: Sequence[Failure] = ()) -> None:
        super().__init__(text)
        self.failures = failures


class TurnFailed(Aborted):
    def __init__(self, failure: Failure) -> None:
        super().__init__(f"**{literal(failure.seat.name)} {failure.excuse}.** {literal(failure.cause)}", [failure])
        self.failure = failure


class Chamber(Protocol):
    @property
    def run_id(self) -> int:
        """Also the seed of any shuffle."""

    async def ask(self, ask: Ask) -> Answer:
        """Raises TurnFailed."""

    async def ask_all(self, asks: Sequence[Ask], progress: str | None = None) -> list[Outcome]:
        """All at once, returned in order. With a `progress` title, the run's one progress message follows them."""

    async def show(self, name: str, post: Post) -> None: ...

    async def wait(self, name: str, question: Question, over: str | None = None) -> str:
        """The option chosen or the text typed. Questions asked `over` the same name share one message."""

    async def keep(self, name: str, record: Frozen) -> str:
        """Hand a record, once, to the keeper routed for its type, and return that keeper's receipt."""

    async def bill(self) -> Bill: ...


R = TypeVar("R", bound=Request)


@dataclass(frozen=True)
class Format(Generic[R]):
    name: str
    request: type[R]
    run: Callable[[Chamber, R], Awaitable[str]]  # returns the conclusion, which the chat can later recall
    multi_seat: bool = True


def split(outcomes: Sequence[Outcome]) -> tuple[list[Answer], list[Failure]]:
    return [o for o in outcomes if isinstance(o, Answer)], [o for o in outcomes if isinstance(o, Failure)]
