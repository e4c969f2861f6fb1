"""The check of figures."""

from bot.core.evidence import Frozen


class Figure(Frozen):
    """A figure in an answer, and where code found it."""

    written: str  # as the answer has it; for a wrong sum, the whole sum
    source: str | None = None  # none if it is untraced
    should_be: str | None = None  # the right result of a wrong sum
