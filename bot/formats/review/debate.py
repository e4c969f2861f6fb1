"""Conflicts go to the lenses involved for up to three rounds, and then to the founder."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

from bot.config.personas import Seat
from bot.core.language import _
from bot.core.posts import paragraphs
from bot.formats.chamber import Ask, Chamber, Question, split
from bot.formats.review.analysis import turn
from bot.formats.review.conflicts import Conflict, Remark
from bot.formats.review.findings import Opinion, source_of
from bot.formats.review.proceedings import Proceedings
from bot.formats.review.shapes import Replies
from bot.formats.review.wording import line, names

ROUNDS = 3
LEAVE_OPEN = "open"


async def debate(chamber: Chamber, proceedings: Proceedings) -> Proceedings:
    for round in range(1, ROUNDS + 1):
        involved = [each for each in proceedings.opinions if any(c.involves(each.lens) for c in proceedings.conflicts)]
        if not involved:
            break
        asks = [_rebuttal(proceedings, round, opinion) for opinion in involved]
        answers = split(await chamber.ask_all(asks, _("Debate, round {round}", round=round)))[0]
        said = {answer.seat: answer.read(Replies) for answer in answers}
        proceedings = await asyncio.to_thread(_after_round, proceedings, round, said)
        proceedings = replace(proceedings, answers=[*proceedings.answers, *answers])
    return replace(proceedings, conflicts=[replace(each, escalated=each.open) for each in proceedings.conflicts])


async def escalate(chamber: Chamber, proceedings: Proceedings) -> Proceedings:
    conflicts = []
    for conflict in proceedings.conflicts:
        choice = LEAVE_OPEN
        if conflict.open:
            choice = await chamber.wait(f"ruling/{conflict.number}", _question(proceedings, conflict))
        conflicts.append(conflict if choice == LEAVE_OPEN else conflict.ruled(int(choice)))
    return replace(proceedings, conflicts=conflicts)


def _rebuttal(proceedings: Proceedings, round: int, opinion: Opinion) -> Ask:
    own = [conflict for conflict in proceedings.conflicts if conflict.involves(opinion.lens)]
    values = {"opinion": opinion, "conflicts": own, "round": round, "rounds": ROUNDS}
    return turn(proceedings, f"round{round}", opinion.lens, "rebuttal", Replies, **values)


def _after_round(proceedings: Proceedings, round: int, said: Mapping[Seat, Replies]) -> Proceedings:
    def remark(conflict: Conflict, lens: Seat) -> Remark:
        replies = said[lens].replies if lens in said else ()
        reply = next((reply for reply in replies if reply.conflict == conflict.number), None)
        return Remark(round, lens, reply, source_of(reply, proceedings.request.sources) if reply else None)

    conflicts = [
        each.after([remark(each, side.lens) for side in each.standing]) if each.open else each
        for each in proceedings.conflicts
    ]
    votes = {lens: each.verdict for lens, each in said.items() if each.verdict and each.verdict in proceedings.ballot}
    opinions = [replace(each, vote=votes.get(each.lens, each.vote)) for each in proceedings.opinions]
    return replace(proceedings, conflicts=conflicts, opinions=opinions)


def _question(proceedings: Proceedings, conflict: Conflict) -> Question:
    points = {point.number: point for issue in proceedings.issues for point in issue.points}
    positions = []
    for side in conflict.standing:
        stakes = (
            _("At stake, {severity}: {finding}", severity=points[n].severity, finding=line(points[n].finding.title))
            for n in sorted(side.findings)
        )
        argued = [each.reply.evidence for each in conflict.remarks if each.reply and each.lens == side.lens]
        words = line(" ".join([side.position, *argued[-1:]]))
        positions.append("\n".join([f"**{line(side.lens.name)}:** {words}", *stakes]))
    text = paragraphs(
        _("⚖️ **ESCALATED: your call**\nThree rounds did not settle this. {topic}", topic=line(conflict.topic)),
        *positions,
        _("The side that you rule against loses what it has at stake. /reports has the report so far."),
    )
    camps = {
        str(camp): _("Side with {names}", names=names(side.lens for side in sides))
        for camp, sides in conflict.camps.items()
    }
    return Question(text, camps | {LEAVE_OPEN: _("Leave it open")}, cancel=None, width=1, about=conflict.topic)
