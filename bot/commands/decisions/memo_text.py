"""What a memo says, as Markdown for one page. Nothing in it is a warning: those go in the message that carries it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TypeVar

from bot.core.language import _, ngettext
from bot.core.markup import spans
from bot.core.posts import literal, paragraphs
from bot.core.spans import text_of, with_addresses
from bot.decisions.wording import long_date, outcome_of
from bot.figures.figure import Figure, distinct
from bot.figures.wording import source_name
from bot.formats import wording
from bot.formats.chamber import Answer
from bot.formats.minutes import CAVEAT
from bot.formats.outcome import Option, Outcome, Position
from bot.store.decisions import Decision

T = TypeVar("T")

ROWS = 12  # of any one list
PROSE = 1800  # characters
_BULLET = re.compile(r"^(\d+[.)]|[-•]) +")


@dataclass
class Memo:
    """A memo of the board's outcome, of the founders' decision, or of both. The founders' record comes first."""

    day: date
    outcome: Outcome | None = None
    answers: Sequence[Answer] = ()
    decision: Decision | None = None
    replaced_by: Decision | None = None
    # Known once it is written.
    shortened: bool = field(default=False, init=False)
    figures: Sequence[Figure] = field(default=(), init=False)

    def markdown(self) -> str:
        board = self.outcome or Outcome(question="", conclusion="")
        title = _("Decision memo") if self.decision else _("The advisers' recommendation")
        opening = self._opening(board)
        sections = {
            _("Why"): self._prose(self.decision.rationale if self.decision else _plain(board.reasons)),
            _("What the advisers said"): self._advice(board),
            _("Options and the count") if board.options else _("Where the advisers stand"): self._count(board),
            _("Turned down"): self._prose(self.decision.alternatives if self.decision and not board.options else ""),
            _("Dissent"): paragraphs(*(self._line(line, 500) for line in self._few(self._dissent(board)))),
            _("What the founders added"): self._table((each.question, each.reply) for each in board.replies),
            _("Next steps"): self._steps(board),
            _("How it will be judged"): self._table(_tests(self.decision)) if self.decision else "",
        }
        self.figures = self._figures_in(_plain(paragraphs(opening, *sections.values())), board)
        sourced = [(each.written, _source(each)) for each in self.figures if each.is_traced]
        sections[_("Figures and their sources")] = self._table(sourced)
        foot = [_("Shortened to fit one page.")] if self.shortened else []
        foot.append(_("Prepared with Council, whose advisers are language models."))
        body = (f"## {heading}\n\n{text}" for heading, text in sections.items() if text)
        return paragraphs(f"# {title}", literal(long_date(self.day)), opening, *body, f"*{' '.join(foot)}*")

    def _opening(self, board: Outcome) -> str:
        question = _("Motion: {motion}", motion=board.question) if board.fate else board.question
        conclusion, later = board.conclusion, None
        if self.decision:
            question, conclusion = question or self.decision.topic, self.decision.decision
        if self.replaced_by:
            later = _("A later decision has replaced this one: {decision}", decision=self.replaced_by.decision)
        return paragraphs(self._line(question, 600), f"> {self._bold(conclusion, 700)}", self._bold(later or "", 500))

    def _advice(self, board: Outcome) -> str:
        """The advisers' conclusion and reasons, for a decision's memo, without what the decision only copies."""
        if not self.decision:
            return ""
        reasons, rationale = _plain(board.reasons), self.decision.rationale
        is_copied = rationale and rationale[:60] in " ".join(reasons.split())
        conclusion = "" if self._follows(board) else board.conclusion
        return self._prose(f"{conclusion}\n{'' if is_copied else reasons}")

    def _count(self, board: Outcome) -> str:
        if board.options:
            table = self._table(((self._option(each), _votes(each)) for each in board.options), named=False)
        else:
            table = self._table((each.name, self._stand(each, board)) for each in board.positions)
        return paragraphs(table, *(self._line(note, 500) for note in _count_notes(board)))

    def _option(self, option: Option) -> str:
        """An option's label, marked if the board chose it.

        On a decision's memo the mark is not a tick, since the founders may have taken another course.
        """
        if not option.chosen:
            return option.text
        return _("{option} (the board's choice)", option=option.text) if self.decision else f"✓ {option.text}"

    def _stand(self, seat: Position, board: Outcome) -> str:
        is_quoted = seat.dissent and any(seat.dissent in line for line in self._dissent(board))
        if not is_quoted:
            return wording.stand(seat)
        return wording.stand(seat.model_copy(update={"words": ""})) or _("Dissents, as below.")

    def _dissent(self, board: Outcome) -> list[str]:
        if not self.decision:
            return wording.dissent(board)
        return [line for line in _lines(self.decision.dissent) if not line.startswith(CAVEAT)]

    def _steps(self, board: Outcome) -> str:
        """A numbered list of the decision's next steps, else the board's, unless the founders took another course."""
        steps = _lines(self.decision.next_steps) if self.decision else []
        steps = steps or list(board.next_steps if self._follows(board) else ())
        return "\n".join(f"{number}. {self._line(step, 400)}" for number, step in enumerate(self._few(steps), 1))

    def _follows(self, board: Outcome) -> bool:
        return not self.decision or self.decision.decision in (board.conclusion, board.choice)

    def _figures_in(self, page: str, board: Outcome) -> list[Figure]:
        """The answers' figures that the page mentions, those of the concluding turn first."""
        answers = sorted(self.answers, key=lambda answer: answer.step != board.step)
        figures = distinct(figure for answer in answers for figure in answer.figures)
        return [each for each in figures if re.search(rf"(?<![\d.,]){re.escape(each.written)}(?![.,]?\d)", page)]

    # Plain text becomes Markdown that shows it exactly, within bounds.

    def _table(self, rows: Iterable[tuple[str, str]], *, named: bool = True) -> str:
        """A two-column Markdown table. With `named` every first cell is bold, and otherwise only a chosen option."""
        lines = []
        for first, second in self._few(list(rows)):
            label = self._bold(first, 300) if named or first.startswith("✓") else self._line(first, 300)
            lines.append(f"| {label} | {self._line(second, 300)} |")
        return "\n".join(["| | |", "|---|---|", *lines]) if lines else ""

    def _prose(self, text: str | None) -> str:
        lines = self._few(
            [line.strip() for line in self._cut(text or "", PROSE).splitlines() if line.strip()], 2 * ROWS
        )
        marks = (found[0].replace("•", "-") if (found := _BULLET.match(line)) else "" for line in lines)
        return paragraphs(*(mark + literal(line[len(mark) :]) for mark, line in zip(marks, lines, strict=True)))

    def _bold(self, text: str, most: int) -> str:
        return f"**{self._line(text, most)}**" if text.strip() else ""

    def _line(self, text: str, most: int) -> str:
        return literal(self._cut(" ".join(text.split()), most))

    def _cut(self, text: str, most: int) -> str:
        """Shorten text to `most` characters, at a space, so that no figure is left with half its digits."""
        if len(text) <= most:
            return text
        self.shortened = True
        return (text[:most].rpartition(" ")[0] or text[:most]) + " …"

    def _few(self, items: Sequence[T], most: int = ROWS) -> Sequence[T]:
        self.shortened |= len(items) > most
        return items[:most]


def _source(figure: Figure) -> str:
    return _("Calculated from the company's figures") if figure.kind == "computed" else source_name(figure.source or "")


def _votes(option: Option) -> str:
    votes = ngettext("{n} vote", "{n} votes", len(option.backers))
    return " · ".join(filter(None, (votes, wording.backers(option))))


def _count_notes(outcome: Outcome) -> list[str]:
    return list(filter(None, [wording.result(outcome), *wording.count_notes(outcome), wording.crux(outcome)]))


def _tests(decision: Decision) -> list[tuple[str, str]]:
    facts = {
        _("Forecast"): decision.forecast,
        _("Tripwire, tripped") if decision.tripped_at else _("Tripwire"): decision.tripwire,
        _("Review date"): long_date(decision.review_on) if decision.review_on and decision.outcome is None else None,
        _("Outcome"): outcome_of(decision),
        _("Lesson"): decision.lesson,
    }
    return [(label, words) for label, words in facts.items() if words]


def _plain(markdown: str) -> str:
    return text_of(with_addresses(spans(markdown, room=0)))


def _lines(text: str | None) -> list[str]:
    return [_BULLET.sub("", line.strip()) for line in (text or "").splitlines() if line.strip()]
