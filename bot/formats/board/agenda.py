"""What code lays before the board. The card's and the pack's numbers come from here, and never from a model."""

from collections.abc import Sequence
from datetime import date

from bot.core.evidence import Document, Frozen
from bot.core.language import _, speaking
from bot.core.metrics import Metric
from bot.formats.prompting import prompt


class TrippedWire(Frozen):
    """A decision's tripwire that stands tripped."""

    topic: str
    wire: str  # empty if it is only a query
    since: date


class DueDecision(Frozen):
    """A decision whose review is due, or was held lately."""

    topic: str
    decision: str
    forecast: str
    review_on: date
    came_true: bool | None


class NextStep(Frozen):
    """A decision's step that is open, or was closed lately."""

    topic: str
    text: str
    overdue: bool = False
    outcome: str | None = None  # done or dropped


class Agenda(Frozen):
    """The company as it stands on the day of the meeting."""

    day: date
    metrics: Sequence[Metric]  # each has a value
    wires: Sequence[TrippedWire] = ()
    decisions: Sequence[DueDecision] = ()
    steps: Sequence[NextStep] = ()

    @property
    def standing(self) -> list[tuple[Metric, date]]:
        """Each metric with its own latest month, since an old value must never pass for this month's."""
        return [(metric, max(metric.values)) for metric in self.metrics]

    def is_running(self, month: date) -> bool:
        return month == self.day.replace(day=1)

    def as_document(self) -> Document:
        """The agenda as a document of the seats' evidence, so that a figure taken from it has a source."""
        name = _("the board's agenda")
        with speaking("en"):
            return Document(name=name, text=prompt("board/agenda", agenda=self))
