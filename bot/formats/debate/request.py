"""Who takes part in a debate."""

from collections.abc import Sequence

from bot.config.personas import Seat
from bot.core.evidence import Frozen
from bot.core.language import ngettext
from bot.core.posts import literal, paragraphs
from bot.core.text import shorten
from bot.formats.chamber import Request


class Advocate(Frozen):
    """A seat in a debate."""

    seat: Seat
    angle: str = ""  # a free description. It is outside text, so it cannot be the name that a prompt calls the seat.

    @property
    def name(self) -> str:
        return shorten(self.angle, 40) or self.seat.name


class DebateRequest(Request):
    """What is to be argued, and by whom."""

    advocates: Sequence[Advocate]
    chair: Seat
    interviewer: Seat  # sits only if the founder asks to be grilled
    quick: bool = False

    def cast(self) -> Sequence[Seat]:
        seats = [advocate.seat for advocate in self.advocates]
        return [self.chair, *seats * (1 if self.quick else 2), self.chair]

    def outline(self) -> str:
        seats = [*((each.name, each.seat) for each in self.advocates), (self.chair.name, self.chair)]
        roll = "\n".join(f"- {literal(name)}: {literal(seat.model)}" for name, seat in seats)
        if self.quick:
            return paragraphs(roll, ngettext("One round, {n} turn.", "One round, {n} turns.", len(self.cast())))
        return paragraphs(roll, ngettext("Two rounds, {n} turn.", "Two rounds, {n} turns.", len(self.cast())))
