"""What code prints under the Captain's words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot import __version__
from bot.core.language import N_, _
from bot.core.posts import literal, paragraphs, quote
from bot.formats.chamber import Answer, Failure
from bot.formats.display import absences, words
from bot.formats.roundtable.sections import FIRST, SECOND, level_in, read_sections
from bot.formats.roundtable.sources import merged_sources
from bot.formats.stances import stance_of

_AGREEMENT = {"for": N_("{name} agrees"), "conditional": N_("{name} agrees in part"), "against": N_("{name} disagrees")}
_NOTHING = re.compile(r"\W*(none|n/a|no dissent|keiner?|ningun[oa]|немає)?\W*", re.IGNORECASE)


@dataclass(frozen=True)
class SeatView:
    """One seat, through both rounds."""

    first: Answer
    second: Answer | None

    @property
    def name(self) -> str:
        return literal(self.first.seat.name)

    @property
    def last(self) -> Answer:
        return self.second or self.first

    @property
    def sections(self) -> dict[str, str]:
        later = read_sections(self.second.text, SECOND) if self.second else {}
        return read_sections(self.first.text, FIRST[self.first.seat.id]) | later

    @property
    def unstructured(self) -> bool:
        return len(self.sections) < len(FIRST[self.first.seat.id]) + (len(SECOND) if self.second else 0)

    @property
    def side(self) -> str | None:
        return stance_of(self.position).side

    @property
    def position(self) -> str:
        return self.sections.get("Updated Position", "")

    @property
    def confidence(self) -> str:
        stated = (self.sections.get(name) for name in ("Confidence", "Updated Confidence"))
        levels = [level_in(text) for text in stated if text]
        return literal(" → ".join(dict.fromkeys(levels))) or _("not stated")

    @property
    def dissent(self) -> str:
        """The seat's dissent, if any. One from the first round stands unless round 2 took a side."""
        if self.side in _AGREEMENT:
            return "" if self.side == "for" else self.position
        return "" if _NOTHING.fullmatch(stated := self.sections.get("Dissent", "")) else stated


@dataclass(frozen=True)
class Rounds:
    """What the seats said before the Captain."""

    first: Sequence[Answer]
    absent: Sequence[Failure]
    round2: str  # performed or skipped, and why
    second: Sequence[Answer] = ()
    absent_later: Sequence[Failure] = ()  # from round 2

    @property
    def views(self) -> list[SeatView]:
        later = {answer.seat.id: answer for answer in self.second}
        return [SeatView(answer, later.get(answer.seat.id)) for answer in self.first]


def layout(rounds: Rounds, searched: bool, captain: Answer) -> str:
    views = rounds.views
    sides = [_(_AGREEMENT[view.side], name=view.name) for view in views if view.side in _AGREEMENT]
    dissent = [f"{view.name}:\n{quote(view.dissent)}" for view in views if view.dissent]
    agreement = ", ".join(sides) or (_("not stated") if rounds.second else _("untested, as no seat saw the others"))
    levels = ", ".join(f"{view.name} {view.confidence}" for view in views)
    return paragraphs(
        words(captain),
        merged_sources([*rounds.first, *rounds.second, captain]),
        absences(rounds.absent),
        None if searched else _("⚠️ The Scholar's model cannot search the web, so no fact was checked there."),
        _("**Confidence:** {levels}\n**Agreement:** {agreement}", levels=levels, agreement=agreement),
        _("**Dissent:** {dissent}", dissent=paragraphs(*dissent) or _("none stated")),
        _("**Round 2:** {outcome}", outcome=rounds.round2),
        _footer(rounds, captain),
    )


def _footer(rounds: Rounds, captain: Answer) -> str:
    marks = {view.first.seat.id: " " + _("[unstructured response]") for view in rounds.views if view.unstructured}
    seats = [*(each.seat for each in rounds.first), *(each.seat for each in rounds.absent), captain.seat]
    lines = [f"{seat.title}: {seat.model}{marks.get(seat.id, '')}" for seat in seats] + [f"Council {__version__}"]
    return "\n".join(f"*{literal(line)}*" for line in lines)
