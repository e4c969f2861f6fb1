"""The state of a disagreement between lenses, and what each reply or ruling does to it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.config.personas import Seat
from bot.core.language import _
from bot.formats.review.findings import Point
from bot.formats.review.shapes import BLOCKING, Clash, Move, Ruling, Severity


@dataclass(frozen=True)
class Side:
    """One lens's part in a conflict."""

    lens: Seat
    camp: int  # shared by lenses that hold the same position
    position: str
    findings: frozenset[int]  # those of its own that fall with the position
    severity: Severity | None = None  # their new one
    revised: bool = False
    out: str = ""  # how it lost


@dataclass(frozen=True)
class Remark:
    """What a lens said about a conflict in one round."""

    round: int
    lens: Seat
    reply: Move | None  # None if it gave none
    source: str | None = None  # the file in which its quote was found

    @property
    def step(self) -> str:
        return f"round{self.round}/{self.lens.id}"


@dataclass(frozen=True)
class Conflict:
    """A point on which lenses disagree."""

    number: int
    topic: str
    sides: Sequence[Side]
    remarks: Sequence[Remark] = ()
    ruling: str = ""  # who ended it and why, if the lenses did not
    escalated: bool = False

    @property
    def standing(self) -> list[Side]:
        return [side for side in self.sides if not side.out]

    @property
    def camps(self) -> dict[int, list[Side]]:
        return {side.camp: [ally for ally in self.standing if ally.camp == side.camp] for side in self.standing}

    @property
    def open(self) -> bool:
        return len(self.camps) > 1

    def involves(self, lens: Seat) -> bool:
        return self.open and any(side.lens == lens for side in self.standing)

    def ruled(self, camp: int, moderator: Ruling | None = None) -> "Conflict":
        """The conflict as settled for `camp`, by the moderator's ruling or, with none, by the founder."""
        if moderator:
            out = _("overruled by the moderator")
            ruling = _("Settled by the moderator. {reason}", reason=moderator.reason).strip()
        else:
            out, ruling = _("overruled by the founder"), _("Settled by the founder.")
        sides = [side if side.out or side.camp == camp else replace(side, out=out) for side in self.sides]
        return replace(self, sides=sides, ruling=ruling)

    def after(self, remarks: Sequence[Remark]) -> "Conflict":
        """The conflict after a round of remarks.

        Silence maintains a position. So does everyone conceding at once, which only swaps the sides.
        """
        replies = {remark.lens.id: remark.reply for remark in remarks}
        sides = [_moved(side, replies.get(side.lens.id)) for side in self.sides]
        everyone_conceded = all(side.out for side in sides)
        return replace(self, sides=self.sides if everyone_conceded else sides, remarks=[*self.remarks, *remarks])


def _moved(side: Side, reply: Move | None) -> Side:
    if side.out or not reply or reply.move == "MAINTAIN":
        return side
    if reply.move == "CONCEDE":
        return replace(side, out=_("conceded"))
    return replace(
        side, position=reply.position or side.position, severity=reply.severity or side.severity, revised=True
    )


def conflicts_in(clashes: Iterable[Clash], lenses: Sequence[Seat], points: Sequence[Point]) -> list[Conflict]:
    """Turn the moderator's clashes into conflicts, keeping only lenses that answered and findings that are theirs."""
    seats, conflicts = {seat.id: seat for seat in lenses}, list[Conflict]()
    blocking = {point.number for point in points if point.severity in BLOCKING}
    for clash in clashes:
        sides = _sides(clash, seats, points)
        conflict = Conflict(len(conflicts) + 1, clash.topic, list(sides.values()))
        if not conflict.open:
            continue
        if clash.ruling and (upheld := sides.get(_id(clash.ruling.upheld))):
            settled = conflict.ruled(upheld.camp, clash.ruling)
            # Only its own lens or the founder can set a blocker aside.
            if not any(side.out and side.findings & blocking for side in settled.sides):
                conflict = settled
        conflicts.append(conflict)
    return conflicts


def _sides(clash: Clash, seats: Mapping[str, Seat], points: Sequence[Point]) -> dict[str, Side]:
    sides: dict[str, Side] = {}
    for index, camp in enumerate(clash.camps):
        for lens in filter(seats.__contains__, map(_id, camp.lenses)):
            own = frozenset(point.number for point in points if point.lens.id == lens) & set(camp.findings)
            sides.setdefault(lens, Side(seats[lens], index, camp.position, own))
    return sides


def _id(name: str) -> str:
    return name.strip().lower().removeprefix("@").replace(" ", "-")


def after_conflicts(point: Point, conflicts: Sequence[Conflict]) -> Point:
    """Apply the conflicts' results to a finding. It is closed only if it lost everywhere that it was at stake."""
    stakes = [(each, side) for each in conflicts for side in each.sides if point.number in side.findings]
    for _conflict, side in stakes:
        if side.revised:
            point = replace(point, severity=side.severity or point.severity, revised=side.position)
    if stakes and all(side.out for _conflict, side in stakes):
        conflict, side = stakes[0]
        return replace(point, closed=_("{how} in conflict {number}", how=side.out, number=conflict.number))
    return point
