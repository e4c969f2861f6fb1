"""A memo as one A4 page. reportlab is slow to import and to draw, so both belong in a thread."""

import io
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Frame, HRFlowable, Spacer, Table

from bot.core.language import _, ngettext, spoken
from bot.decisions.wording import long_date, outcome_of
from bot.figures.wording import source_of
from bot.formats import wording
from bot.formats.outcome import Position
from bot.memo import typesetting as style
from bot.memo.contents import Memo
from bot.memo.typesetting import Typesetter
from bot.store.decisions import Decision

T = TypeVar("T")

MARGIN = 54  # points
ROWS = 12  # of any one list
PROSE = 1800  # characters
_drawing = threading.Lock()  # reportlab's fonts keep state


@dataclass(frozen=True)
class Page:
    """The PDF, and what it had to leave out."""

    pdf: bytes
    shortened: bool
    lost_letters: bool


def draw(memo: Memo) -> Page:
    """Smaller each time, until it fits. reportlab's own shrinking leaves tables at their first width."""
    scale = 1.0
    with _drawing:
        while not (page := _at_scale(memo, scale)):
            scale *= 0.93
    return page


def _at_scale(memo: Memo, scale: float) -> Page | None:
    out, text = io.BytesIO(), Typesetter()
    canvas = Canvas(out, A4, lang=spoken())
    canvas.scale(scale, scale)
    parts = [*_head(memo, text), *_body(memo, text), *_foot(text)]
    margin, width, height = (points / scale for points in (MARGIN, *A4))
    Frame(margin, margin, width - 2 * margin, height - 2 * margin, 0, 0, 0, 0).addFromList(parts, canvas)
    if parts:  # it leaves those that did not fit
        return None
    canvas.setTitle(text.cut(memo.decision, 500))
    canvas.setAuthor("Council")
    canvas.save()
    return Page(out.getvalue(), text.shortened, text.lost_letters)


def _head(memo: Memo, text: Typesetter) -> Iterator[Flowable]:
    title = _("Decision memo") if memo.recorded else _("The advisers' recommendation")
    yield text(f"{title.upper()}  ·  {long_date(memo.day)}", style.LABEL)
    yield HRFlowable("100%", 1.5, color=style.ACCENT, spaceBefore=2, spaceAfter=14)
    yield text(memo.question, style.QUESTION, 600)
    look: list[Any] = [("BACKGROUND", (0, 0), (0, 0), style.TINT), ("LINEBEFORE", (0, 0), (0, 0), 3, style.ACCENT)]
    look += [(f"{side}PADDING", (0, 0), (0, 0), 11) for side in ("LEFT", "RIGHT", "TOP", "BOTTOM")]
    yield Table([[text(memo.decision, style.DECISION, 500)]], ["100%"], style=look, spaceBefore=8, spaceAfter=4)
    if later := memo.replaced_by:
        yield text(_("A later decision has replaced this one: {decision}", decision=later.decision), style.STRONG)


def _body(memo: Memo, text: Typesetter) -> Iterator[Flowable]:
    figures = [(text(each.written, style.STRONG), text(source_of(each), most=160)) for each in _few(memo.figures, text)]
    steps = enumerate(_few(memo.next_steps, text), 1)
    sections: dict[str, Sequence[Flowable]] = {
        _("Why"): _prose(memo.reasons, text),
        _("What the advisers said"): _prose(memo.advice, text),
        _("Options and the count") if memo.options else _("Where the advisers stand"): [
            *_count(memo, text),
            *(text(note, style.STRONG, 500) for note in memo.count_notes),
        ],
        _("Turned down"): _turned_down(memo, text),
        _("Figures and their sources"): _table(figures, 26),
        _("Dissent"): [text(line, most=500) for line in _few(memo.dissent, text)],
        _("Next steps"): [text(step, style.STEP, bullet=f"{number}.") for number, step in steps],
        _("How it will be judged"): _table(_tests(memo.recorded, text), 26) if memo.recorded else [],
    }
    for title, parts in sections.items():
        if parts:
            yield text(title.upper(), style.LABEL)
            yield from parts


def _prose(words: str, text: Typesetter) -> list[Flowable]:
    lines = [line for line in text.cut(words, PROSE).splitlines() if line.strip()]
    return [text(line, most=len(line)) for line in _few(lines, text, 2 * ROWS)]


def _count(memo: Memo, text: Typesetter) -> list[Flowable]:
    if not memo.options:
        return _table([_stand(seat, memo, text) for seat in _few(memo.positions, text)], 26)
    rows = []
    for option in _few(memo.options, text):
        votes = ngettext("{n} vote", "{n} votes", len(option.backers))
        # The founders may have recorded another course, so on their memo the board's gets no tick.
        chosen = _("{option} (the board's choice)", option=option.text) if memo.recorded else f"✓ {option.text}"
        name = text(chosen, style.STRONG) if option.chosen else text(option.text)
        rows.append((name, text(" · ".join(filter(None, (votes, ", ".join(option.backers)))), style.ASIDE)))
    return _table(rows, 58)


def _stand(seat: Position, memo: Memo, text: Typesetter) -> tuple[Flowable, Flowable]:
    quoted = seat.dissent and any(seat.dissent in line for line in memo.dissent)
    stand = wording.stand(seat.model_copy(update={"words": _("Dissents, as below.")}) if quoted else seat)
    return text(seat.name, style.STRONG), text(stand, most=220)


def _turned_down(memo: Memo, text: Typesetter) -> list[Flowable]:
    alternatives = memo.recorded.alternatives if memo.recorded else None
    return [text(alternatives, most=500)] if alternatives and not memo.options else []


def _tests(decision: Decision, text: Typesetter) -> list[tuple[Flowable, Flowable]]:
    facts = {
        _("Forecast"): decision.forecast,
        _("Tripwire, tripped") if decision.tripped_at else _("Tripwire"): decision.tripwire,
        _("Review date"): long_date(decision.review_on) if decision.review_on and decision.outcome is None else None,
        _("Outcome"): outcome_of(decision),
        _("Lesson"): decision.lesson,
    }
    return [(text(label, style.STRONG), text(words)) for label, words in facts.items() if words]


def _foot(text: Typesetter) -> Iterator[Flowable]:
    yield Spacer(0, 16)
    if text.shortened:
        yield text(_("Shortened to fit one page."), style.SMALL)
    yield text(_("Prepared with Council, whose advisers are language models."), style.SMALL)


def _table(rows: Sequence[tuple[Flowable, Flowable]], percent: int) -> list[Flowable]:
    everywhere = ((0, 0), (-1, -1))
    look: list[Any] = [
        ("VALIGN", *everywhere, "TOP"),
        ("LEFTPADDING", *everywhere, 0),
        ("LINEBELOW", *everywhere, 0.4, style.RULE),
    ]
    return [Table(rows, [f"{percent}%", f"{100 - percent}%"], style=look)] if rows else []


def _few(items: Sequence[T], text: Typesetter, most: int = ROWS) -> Sequence[T]:
    text.shortened |= len(items) > most
    return items[:most]
