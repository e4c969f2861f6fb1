"""The parts of an outcome that every format makes from its turns in the same way."""

from collections.abc import Iterable

from bot.figures.figure import miscalculated
from bot.figures.wording import as_equation
from bot.formats.chamber import Answer, Failure, TurnResult
from bot.formats.outcome import Mark, MarkKind, Speech


def speech_of(answer: Answer, text: str | None = None) -> Speech:
    """Make a Speech of an answer, with `text` in place of its own if that is given."""
    return Speech(step=answer.step, name=answer.seat.name, text=(answer.text if text is None else text).strip())


def mark_on(turn: TurnResult, kind: MarkKind, subject: str = "", result: str = "") -> Mark:
    return Mark(kind=kind, step=turn.step, name=turn.seat.name, subject=subject, result=result)


def marks_of(answers: Iterable[Answer], absent: Iterable[Failure] = ()) -> list[Mark]:
    """The marks for seats that gave no answer, for wrong figures, and for answers that were cut off."""
    marks = [mark_on(failure, "absent") for failure in absent]
    for answer in answers:
        for wrong in miscalculated(answer.figures):
            marks.append(mark_on(answer, "miscalculated", as_equation(wrong), wrong.should_be or ""))
        if answer.cut_off:
            marks.append(mark_on(answer, "cut_off"))
    return marks
