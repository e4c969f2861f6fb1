"""All that a format can do: ask a seat, show something, wait for a person, keep a record.

Every effect has a name and is stored under it. Run again from the top, a format gets its stored
results back at once and goes on from the first thing not yet done. So a format has no clock or
dice of its own, and gives each effect a name that no other effect of the run has.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Generic, Protocol, TypeVar

from pydantic import BaseModel, Field

from bot.config.personas import Seat
from bot.core.evidence import Evidence, Frozen
from bot.core.items import Item
from bot.core.language import N_, _, spoken
from bot.core.money import ZERO
from bot.core.posts import AttachedFile, Button, Post, literal
from bot.figures.figure import Figure
from bot.formats.outcome import Outcome
from bot.models.calls import Source

Shape = TypeVar("Shape", bound=BaseModel)


class Estimate(Frozen):
    """What a run is likely to cost, beside one answer to the same question."""

    cost: Decimal = ZERO
    one_answer: Decimal = ZERO


class Request(Frozen):
    """Everything a run needs, frozen when it is admitted. A stored one must still load, so new fields need defaults."""

    question: str
    evidence: Evidence
    confirm: bool = False
    estimate: Estimate = Estimate()
    language: str = Field(default_factory=spoken)  # of the bot's own words in this run

    def cast(self) -> Sequence[Seat]:
        """The seat of each turn that the run is expected to take."""
        raise NotImplementedError

    def outline(self) -> str:
        """Describe what the run would do, for `--dry-run`."""
        seats = {seat.id: seat for seat in self.cast()}.values()
        return "\n".join(f"- {literal(seat.title)}: {literal(seat.model)}" for seat in seats)


class ToolUse(Frozen):
    """One call of a tool, with what it returned."""

    name: str
    arguments: Any
    result: str
    failed: bool = False
    sources: tuple[Item, ...] = Field((), exclude_if=lambda sources: not sources)  # the items that it read


class Answer(Frozen):
    """What a seat said in a turn, and what it rests on."""

    step: str
    seat: Seat
    text: str
    cut_off: bool = False
    tool_uses: Sequence[ToolUse] = ()
    found: Sequence[Source] = ()  # every page that a search returned
    cited: Sequence[Source] = ()
    figures: Sequence[Figure] = ()  # each with what it rests on; the text has lost their workings

    def read(self, shape: type[Shape]) -> Shape:
        """Parse the answer to an `Ask` that had this shape. It was validated before it was stored."""
        return shape.model_validate_json(self.text)


class Failure(Frozen):
    """A turn that gave no answer. It is stored like one, until Resume clears it."""

    step: str
    seat: Seat
    status: str
    cause: str  # plain text, with the remedy

    @property
    def excuse(self) -> str:
        return "timed out" if self.status == "timeout" else "could not answer"

    @property
    def notice(self) -> str:
        name = self.seat.name
        return (
            _("{name} timed out.", name=name) if self.status == "timeout" else _("{name} could not answer.", name=name)
        )


TurnResult = Answer | Failure


@dataclass(frozen=True)
class Ask:
    """A request for one turn. The seat's persona and the run's evidence go with the task."""

    step: str
    seat: Seat
    task: str
    heading: str | None = None  # with one, the answer streams into a message of its own
    frame: Callable[[Answer], str] | None = None  # that message's finished text, below the heading
    buttons: Callable[[Answer], Sequence[Sequence[Button]]] | None = None  # under that finished text
    ring: bool = False
    shape: type[BaseModel] | None = None  # for what only code reads
    objection: Callable[[Any], str | None] | None = None  # to a valid shape: worth the one retry, but no failure
    blind: bool = False  # to the founder's own words, in this run and earlier ones
    calls: int = 3
    seconds: float = 90  # unless COUNCIL_SEAT_TIMEOUT_SECONDS says otherwise
    audit: Mapping[str, Any] = field(default_factory=dict)
    findings: Callable[[Answer], Mapping[str, Any]] | None = None  # more for the audit row, read from the answer


@dataclass(frozen=True)
class Question:
    """A question that pauses the run until the asker or an owner answers."""

    text: str
    options: Mapping[str, str] = field(default_factory=dict)  # what `wait` returns → the button's label
    hint: str | None = None  # with one, a typed reply is an answer too
    cancel: str | None = N_("Cancel")  # the label of the button that ends the run
    width: int = 2  # buttons in a row
    apart: int = 0  # how many of the first options get a row each
    for_everyone: Sequence[Sequence[Button]] = ()  # above the options, with handlers of their own
    about: str = ""  # what is asked, in plain words; with them, the reply is part of the outcome


class Bill(Frozen):
    """What a run has cost and taken so far."""

    cost: Decimal
    seconds: float


class Aborted(Exception):
    """Fails the run with this Markdown, and a Resume button that asks the given turns again."""

    def __init__(self, text: str, failures: Sequence[TurnResult] = ()) -> None:
        super().__init__(text)
        self.failures = failures


class TurnFailed(Aborted):
    """The one seat that was asked gave no answer."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(f"**{literal(failure.notice)}** {literal(failure.cause)}", [failure])
        self.failure = failure


class Chamber(Protocol):
    """The interface through which a format asks seats, posts messages, waits for people and keeps records."""

    @property
    def run_id(self) -> int:
        """The run's id, which is also the seed of any shuffle."""

    async def ask(self, ask: Ask, progress: str | None = None) -> Answer:
        """Run one turn and return its answer. Raises TurnFailed."""

    async def ask_all(self, asks: Sequence[Ask], progress: str | None = None) -> list[TurnResult]:
        """Run turns concurrently and return their results in order.

        With a `progress` title, the run's one progress message follows them.
        """

    async def show(self, name: str, post: Post) -> None: ...

    async def attach(self, name: str, attached: AttachedFile) -> None:
        """Send a file of the format's own, and keep it with the run."""

    async def conclude(self, outcome: Outcome) -> None:
        """Store the run's outcome, with the founder's replies added."""

    async def close(self, post: Post, outcome: Outcome | None) -> None:
        """Conclude, and show the run's last message."""

    async def wait(self, name: str, question: Question, over: str | None = None) -> str:
        """Ask a person, and return the option chosen or the text typed.

        Questions asked `over` the same name share one message.
        """

    async def keep(self, name: str, record: Frozen) -> str:
        """Hand a record, once, to the keeper routed for its type, and return that keeper's receipt."""

    async def bill(self) -> Bill: ...


R = TypeVar("R", bound=Request)


@dataclass(frozen=True)
class Format(Generic[R]):
    """A way to deliberate, and all that the rest of the bot needs to know of it."""

    name: str
    request: type[R]
    run: Callable[[Chamber, R], Awaitable[str]]  # returns the conclusion, which the chat can later recall
    multi_seat: bool = True
    fixed_headroom: bool = False  # it holds COUNCIL_HEADROOM_USD, not twice its estimate
    terminal: str | None = None  # `council <this>` does what /<name> does
    needs_question: bool = True
    reads_paths: bool = False  # there, its arguments are files and not a question
    evaluation: Mapping[str, str] | None = None  # with these flags, `council eval` sets it beside one answer


def step_of(seat: Seat) -> str:
    """The name of a seat's step: its id, with a prefix if that would clash with one of the formats' own effects."""
    return f"seat/{seat.id}" if seat.id in ("opening", "synthesis", "closing") else seat.id


def split(results: Sequence[TurnResult]) -> tuple[list[Answer], list[Failure]]:
    return [r for r in results if isinstance(r, Answer)], [r for r in results if isinstance(r, Failure)]
