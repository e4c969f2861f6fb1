"""A debate as the chat shows it. The headings, the votes and the dissent are code's, whatever the chair wrote."""

from collections import Counter

from bot.core.markup import plain
from bot.core.posts import Post, literal, paragraphs, quote
from bot.core.text import shorten
from bot.formats.debate.record import Position, Record, Review, Ruling
from bot.formats.debate.request import DebateRequest
from bot.formats.display import CUT_OFF, absences
from bot.formats.stances import SIDES

VERDICT = "**Verdict**"
NO_SIDE = "no side given"
_MARKS: dict[str | None, str] = {side: mark for mark, side in SIDES.items()}


def opening(request: DebateRequest, motion: str) -> Post:
    names = ", ".join(each.name + (f" ({each.seat.name})" if each.angle else "") for each in request.advocates)
    plan = "one blind round" if request.quick else "a blind round, then an anonymous cross-review"
    return Post(text=f"⚖️ **The motion**\n{literal(motion)}\n\n{literal(names)}: {plan}.")


def clashes(record: Record) -> Post:
    exchanges = (_clash(record, reviewer, review) for reviewer, review in record.reviews.items())
    return Post(text=paragraphs("🎯 **Where they clashed**", *exchanges), answer=True)


def sections(record: Record, ruling: Ruling, *, cut_off: bool = False) -> str:
    """All that follows the first heading."""
    return paragraphs(
        ruling.verdict or "The chair gave none.",
        CUT_OFF if cut_off else None,
        "**Consensus**",
        ruling.consensus or "The chair named none.",
        "**Dissent worth weighing**",
        _dissent(record, ruling),
        "**Vote table**",
        _votes(record),
        absences(record.absent),
        "**What would change the verdict**",
        ruling.would_change or "The chair named nothing. Start with the objections above.",
    )


def outcome(record: Record, ruling: Ruling) -> str:
    """The line that the phone shows when it rings."""
    fates = {"for": "The motion carries", "against": "The motion falls", "conditional": "It carries on a condition"}
    sides = Counter(record.last_word(position).side for position in record.positions)
    count = ", ".join(f"{number} {side or 'with no side given'}" for side, number in sides.most_common())
    split = "The seats still disagree" if len(sides.keys() - {None}) > 1 else "The seats"
    return f"**{fates.get(ruling.side or '', 'The debate is over')}.** {split}: {count}."


def _clash(record: Record, reviewer: str, review: Review) -> str:
    whom = f" against **{literal(record.name(review.target))}**" if review.target else ""
    lines = [f"**{literal(record.name(reviewer))}**{whom}"]
    if review.quote:
        lines.append(quote(_excerpt(review.quote, 160)) + "\n")
    if not review.verified:
        lines.append(f"*[{'quote not found' if review.quote else 'no quote'}, so this defeats nothing]*")
    lines.append(_excerpt(review.rebuttal, 240))
    if review.concession:
        lines.append(f"🤝 {_excerpt(review.concession, 160)}")
    return "\n".join(filter(None, lines))


def _dissent(record: Record, ruling: Ruling) -> str:
    standing = record.standing(ruling)
    settled = ", ".join(literal(position.name) for position in record.positions if position not in standing)
    objections = (_objection(record, position, ruling) for position in standing)
    return paragraphs(*objections, settled and f"Defeated in cross-review, the chair finds: {settled}.")


def _objection(record: Record, position: Position, ruling: Ruling) -> str:
    rebutters = ", ".join(literal(record.name(seat)) for seat in record.rebutters(position.seat))
    last = record.last_word(position)
    agrees = last.side == ruling.side and last.side in ("for", "against")
    claim = "" if agrees or (last is position and not position.risk) else last.claim
    # With no risk marked, code cannot tell which part is the objection, so all of it stays.
    words = paragraphs(claim, position.risk or position.text)
    fate = f"stands after a rebuttal by {rebutters}" if rebutters else "unanswered"
    who = f"**{literal(position.name)}**" + (", who shares the verdict" if agrees else "")
    return f"{who} · {fate}\n{quote(words)}"


def _votes(record: Record) -> str:
    ranks = record.ranks()
    best_first = sorted(record.positions, key=lambda position: ranks.get(position.seat, len(ranks) + 1))
    note = "Ranked by the other seats, blind." if ranks else "No ranks: " + _why_no_ranks(record)
    return "\n".join([*(_vote(record, position, ranks) for position in best_first), f"*{note}*"])


def _why_no_ranks(record: Record) -> str:
    return "no ranking could be read." if record.reviews else "there was no cross-review."


def _vote(record: Record, position: Position, ranks: dict[str, int]) -> str:
    side, review, rank = record.last_word(position).side, record.reviews.get(position.seat), ranks.get(position.seat)
    facts = [
        f"{_MARKS.get(side, '▫️')} {literal(position.name)}",
        (side or NO_SIDE) + (f" (was {position.side})" if position.side not in (side, None) else ""),
        rank and f"rank {rank}{' (tied)' if list(ranks.values()).count(rank) > 1 else ''}",
        "its ranking was unreadable and is not counted" if review and not review.ranking else None,
        "cut off" if position.cut_off or (review and review.cut_off) else None,
    ]
    return " · ".join(str(fact) for fact in facts if fact)


def _excerpt(markdown: str, most: int) -> str:
    return literal(shorten(plain(markdown), most))
