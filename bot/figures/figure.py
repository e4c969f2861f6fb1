"""What the check found of one figure. It is stored with the answer."""

from collections.abc import Iterable
from typing import Literal

from bot.core.evidence import Frozen
from bot.core.items import Item

# In place of a source's name.
A_SUM = "a sum"
SEVERAL = "several places"
NO_ONE_PLACE = "no one place"  # a number of the sources rounds to it, as one might by chance

Kind = Literal["quoted", "computed", "assumed", "untraced", "miscalculated"]


class Citation(Frozen):
    """A cell or a sentence that has a figure."""

    source: str
    excerpt: str


class Figure(Frozen):
    """A figure of an answer, and what it rests on."""

    written: str  # as the answer has it; for a wrong sum in prose, the whole sum
    source: str | None = None
    citations: tuple[Citation, ...] = ()
    sources: tuple[Item, ...] = ()  # the items that its source and citations are taken from
    working: str = ""
    assumed: bool = False
    rests_on: tuple[str, ...] = ()  # the guesses and unsourced numbers that make it so
    should_be: str | None = None  # the right result of a wrong sum
    follows: str = ""  # the words before a wrong figure, which tell it from a right one of the same digits

    @property
    def kind(self) -> Kind:
        if self.should_be:
            return "miscalculated"
        if self.assumed:
            return "assumed"
        if self.source == A_SUM:
            return "computed"
        return "quoted" if self.source else "untraced"

    @property
    def is_traced(self) -> bool:
        return self.kind in ("quoted", "computed")


def untraced(figures: Iterable[Figure]) -> list[str]:
    return [figure.written for figure in figures if figure.kind == "untraced"]


def miscalculated(figures: Iterable[Figure]) -> list[Figure]:
    return [figure for figure in figures if figure.kind == "miscalculated"]


def distinct(figures: Iterable[Figure]) -> list[Figure]:
    """Each figure once, with the most that is known of it. A right figure never hides a wrong one."""
    best: dict[tuple[str, str | None], Figure] = {}
    for figure in figures:
        key = (figure.written, figure.should_be)
        best[key] = max(best.get(key, figure), figure, key=_how_much_is_known)
    return list(best.values())


def _how_much_is_known(figure: Figure) -> tuple[bool, ...]:
    return figure.is_traced, bool(figure.working), figure.assumed, len(figure.citations) == 1
