"""A debate as the chat shows it. The headings, the votes and the dissent are code's, whatever the chair wrote."""

from collections import Counter

from bot.core.language import N_, _
from bot.core.markup import plain
from bot.core.posts import Post, literal, paragraphs, quote
from bot.core.text import shorten
from bot.formats import summary as brief
from bot.formats.debate.record import Position, Record, Review, Ruling
from bot.formats.debate.request import DebateRequest
from bot.formats.display import CUT_OFF, absences
from bot.formats.excerpts import headline
from bot.formats.stances import MARKS, OPPOSITES

VERDICT = N_("**Verdict**")

_SIDES: dict[str | None, str] = {"for": N_("for"), "against": N_("against"), "conditional": N_("conditional")}
_FATES: dict[str | None, str] = {
    "for": N_("The motion carries."),
    "against": N_("The motion falls."),
    "conditional": N_("It carries on a condition."),
}


def opening(request: DebateRequest, motion: str) -> Post:
    names = literal(", ".join(each.name + (f" ({each.seat.name})" if each.angle else "") for each in request.advocates))
    if request.quick:
        plan = _("{names}: one blind round.", names=names)
    else:
        plan = _("{names}: a blind round, then an anonymous cross-review.", names=names)
    return Post(text=paragraphs(_("⚖️ **The motion**\n{motion}", motion=literal(motion)), plan))


def clashes(record: Record) -> Post:
    exchanges = (_clash(record, reviewer, review) for reviewer, review in record.reviews.items())
    return Post(text=paragraphs(_("🎯 **Where they clashed**"), *exchanges), answer=True)


def sections(record: Record, ruling: Ruling, *, cut_off: bool = False) -> str:
    """All that follows the first heading."""
    return paragraphs(
        ruling.verdict or _("The chair gave no verdict."),
        _(CUT_OFF) if cut_off else None,
        _("**Consensus**"),
        ruling.consensus or _("The chair named no common ground."),
        _("**Dissent worth weighing**"),
        _dissent(record, ruling),
        _("**Vote table**"),
        _votes(record),
        absences(record.absent),
        _("**What would change the verdict**"),
        ruling.would_change or _("The chair named nothing. Start with the objections above."),
    )


def summary(motion: str, record: Record, ruling: Ruling) -> brief.Summary:
    opposite = OPPOSITES.get(ruling.side or "")
    positions = [
        brief.Position(
            step=f"position/{each.seat}",
            name=each.name,
            words=_stand(record.last_word(each).side, record.last_word(each).claim or each.text),
            dissents=bool(opposite) and record.last_word(each).side == opposite,
        )
        for each in record.positions
    ]
    return brief.Summary(question=motion, conclusion=headline(ruling.verdict), step="verdict", positions=positions)


def outcome(summary: brief.Summary, record: Record, ruling: Ruling) -> str:
    """What the phone shows when it rings."""
    fate = _(_FATES.get(ruling.side, N_("The debate is over.")))
    sides = Counter(record.last_word(position).side for position in record.positions)
    count = ", ".join(f"{number} {_side(side)}" for side, number in sides.most_common())
    if len(sides.keys() - {None}) > 1:
        seats = _("The seats still disagree: {count}.", count=count)
    else:
        seats = _("The seats: {count}.", count=count)
    return paragraphs(f"**{fate}** {literal(summary.conclusion)}", seats)


def _stand(side: str | None, claim: str) -> str:
    return f"{_side(side).capitalize()}: {headline(claim)}"


def _side(side: str | None) -> str:
    return _(_SIDES.get(side, N_("no side given")))


def _clash(record: Record, reviewer: str, review: Review) -> str:
    name = literal(record.name(reviewer))
    lines = [f"**{name}**"]
    if review.target:
        lines = [_("**{name}** against **{other}**", name=name, other=literal(record.name(review.target)))]
    if review.quote:
        lines.append(quote(_excerpt(review.quote, 160)) + "\n")
    if review.quote and not review.verified:
        lines.append(_("*[quote not found, so this defeats nothing]*"))
    elif not review.verified:
        lines.append(_("*[no quote, so this defeats nothing]*"))
    lines.append(_excerpt(review.rebuttal, 240))
    if review.concession:
        lines.append(f"🤝 {_excerpt(review.concession, 160)}")
    return "\n".join(filter(None, lines))


def _dissent(record: Record, ruling: Ruling) -> str:
    standing = record.standing(ruling)
    settled = ", ".join(literal(position.name) for position in record.positions if position not in standing)
    objections = (_objection(record, position, ruling) for position in standing)
    return paragraphs(*objections, settled and _("Defeated in cross-review, the chair finds: {names}.", names=settled))


def _objection(record: Record, position: Position, ruling: Ruling) -> str:
    rebutters = ", ".join(literal(record.name(seat)) for seat in record.rebutters(position.seat))
    last, name = record.last_word(position), literal(position.name)
    agrees = last.side == ruling.side and last.side in OPPOSITES
    claim = "" if agrees or (last is position and not position.risk) else last.claim
    # With no risk marked, code cannot tell which part is the objection, so all of it stays.
    words = paragraphs(claim, position.risk or position.text)
    fate = _("stands after a rebuttal by {names}", names=rebutters) if rebutters else _("unanswered")
    who = _("**{name}**, who shares the verdict", name=name) if agrees else f"**{name}**"
    return f"{who} · {fate}\n{quote(words)}"


def _votes(record: Record) -> str:
    ranks = record.ranks()
    best_first = sorted(record.positions, key=lambda position: ranks.get(position.seat, len(ranks) + 1))
    if ranks:
        note = _("Ranked by the other seats, blind.")
    elif record.reviews:
        note = _("No ranks: no ranking could be read.")
    else:
        note = _("No ranks: there was no cross-review.")
    return "\n".join([*(_vote(record, position, ranks) for position in best_first), f"*{note}*"])


def _vote(record: Record, position: Position, ranks: dict[str, int]) -> str:
    side, review, rank = record.last_word(position).side, record.reviews.get(position.seat), ranks.get(position.seat)
    facts = [f"{MARKS.get(side, '▫️')} {literal(position.name)}", _side(side)]
    if position.side not in (side, None):
        facts[-1] = _("{side} (was {earlier})", side=_side(side), earlier=_side(position.side))
    if rank:
        tied = list(ranks.values()).count(rank) > 1
        facts.append(_("rank {rank} (tied)", rank=rank) if tied else _("rank {rank}", rank=rank))
    if review and not review.ranking:
        facts.append(_("its ranking was unreadable and is not counted"))
    if position.cut_off or (review and review.cut_off):
        facts.append(_("cut off"))
    return " · ".join(facts)


def _excerpt(markdown: str, most: int) -> str:
    return literal(shorten(plain(markdown), most))
