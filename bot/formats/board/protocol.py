"""The meeting: three advisers examine the agenda at once, and the cofounder concludes."""

import re
from collections.abc import Sequence

from bot.config.personas import Seat
from bot.core.language import _
from bot.core.posts import button, paragraphs
from bot.core.text import shorten
from bot.formats.board import card, pack
from bot.formats.board.agenda import Agenda
from bot.formats.chamber import Aborted, Answer, Ask, Chamber, Failure, Format, Request, split
from bot.formats.display import absences, close, reasoning_buttons
from bot.formats.outcome import Outcome
from bot.formats.prompting import prompt
from bot.formats.sentences import plain_line
from bot.formats.speeches import marks_of, speech_of
from bot.formats.verdict import verdict_in

MOST_TO_DECIDE = 3
_MARKED = re.compile(r"^[^\w\n]*(?:\d[.)] *|[\w ]{1,30}:\W*?)?👉[🏻-🏿]?(.+[?？؟].*)\n?", re.MULTILINE)
_LEAD_IN = re.compile(r"(?:\n+(?:#+ .*|\*\*[^*\n.:\d]{1,40}\*\*:?|[^.\n]+:[*_]*|-{3,})){1,2}$")
_LISTED_QUESTION = re.compile(r"^ *(?:\d[.)]|[-*•]) +(.+\?[*_]*) *$\n?", re.MULTILINE)  # if the mark was forgotten


class BoardRequest(Request):
    """An agenda, and who is to examine it. The first adviser gives the runway."""

    agenda: Agenda
    advisers: Sequence[Seat]
    chair: Seat

    def cast(self) -> Sequence[Seat]:
        return [*self.advisers, self.chair]


async def board(chamber: Chamber, request: BoardRequest) -> str:
    asks = [_examination(request, seat) for seat in request.advisers]
    examinations, absent = split(await chamber.ask_all(asks, _("Examining the numbers")))
    if not examinations:
        raise Aborted(paragraphs(_("**The board could not meet.**"), absences(absent)), absent)
    task = prompt("board/conclusion", question=request.question, examinations=examinations)
    conclusion = await chamber.ask(Ask("synthesis", request.chair, task, calls=4), _("The conclusion"))

    outcome = _outcome(request, examinations, absent, conclusion)
    choices = [
        button(f"⚖️ {number}. {shorten(question, 50)}", "board-decide", chamber.run_id, number)
        for number, question in enumerate(outcome.to_decide, 1)
    ]
    update = button(_("Investor update"), "investor-update", chamber.run_id)
    seats = reasoning_buttons(chamber, [*examinations, conclusion])
    text = card.text(request.agenda, outcome)
    await close(chamber, text, outcome, [update], first=choices, more=seats, answer=True, recordable=False)
    await pack.send(chamber, request.agenda, outcome, examinations, conclusion)
    return conclusion.text


def _examination(request: BoardRequest, seat: Seat) -> Ask:
    task = prompt("board/examination", question=request.question, gives_runway=seat == request.advisers[0])
    return Ask(f"examination/{seat.id}", seat, task, blind=True, calls=4)


def _outcome(request: BoardRequest, examinations: list[Answer], absent: list[Failure], conclusion: Answer) -> Outcome:
    prose, to_decide = to_decide_in(conclusion.text)
    answers = [*examinations, conclusion]
    return Outcome(
        question=request.question,
        step=conclusion.step,
        **verdict_in(prose or conclusion.text, steps_expected=False)._asdict(),
        to_decide=to_decide,
        speeches=[speech_of(answer) for answer in answers],
        marks=marks_of(answers, absent),
    )


def to_decide_in(conclusion: str) -> tuple[str, list[str]]:
    """Split a conclusion into its prose and its first three questions to decide, dropping any label above them."""
    pattern = _MARKED if _MARKED.search(conclusion) else _LISTED_QUESTION
    questions = [question for found in pattern.findall(conclusion) if (question := plain_line(found).strip("* "))]
    prose = pattern.sub("", conclusion).strip()
    if questions:
        prose = _LEAD_IN.sub("", prose)
    return prose, questions[:MOST_TO_DECIDE]


BOARD = Format("board", BoardRequest, board, terminal="board", needs_question=False)
