"""An outcome's facts as plain sentences, in the language being spoken. Every door says them in these words."""

from collections.abc import Iterable, Sequence

from bot.core.language import N_, _
from bot.core.text import shorten
from bot.formats.outcome import Mark, MarkKind, Option, Outcome, Position

MOST_LISTED = 3  # marks of one kind that get a sentence each

_SIDES = {"for": N_("for"), "against": N_("against"), "conditional": N_("conditional"), "no side": N_("no side given")}
_FATES = {
    "for": N_("The motion “{motion}” carries."),
    "against": N_("The motion “{motion}” falls."),
    "conditional": N_("The motion “{motion}” carries only on a condition."),
}
_OF_THE_COUNT: Sequence[MarkKind] = (
    "split",
    "overruled",
    "chair_unread",
    "contradicted",
    "unreadable",
    "absent",
    "unranked",
    "unsettled",
)
_ONE: dict[MarkKind, str] = {
    "split": N_("The board was split, so this is {name}'s own call."),
    "overruled": N_("{name} went against the board, which chose “{subject}”."),
    "chair_unread": N_("The tick is the board's count: {name} cast no vote that could be read."),
    "contradicted": N_("{name}'s words name “{subject}”, but the vote that counts is for “{result}”."),
    "unsettled": N_("Not settled: {subject}"),
    "unverified_quote": N_("{name}'s quote is unverified, since it is in no source: “{subject}”"),
    "unquoted": N_("{name} gave no quote, so this is unverified: {subject}"),
    "unverified_source": N_("{name}'s link is unverified, since no search returned it: {subject}"),
    "unsearched": N_("{name} could not search the web, so no fact was checked there."),
    "conceded": N_("{name} conceded: {subject}"),
    "miscalculated": N_("{name} miscalculated: “{subject}” comes to {result}."),
}
_MANY: dict[MarkKind, str] = {
    "unreadable": N_("Not counted, since the ballot could not be read: {names}."),
    "absent": N_("Not counted, since no answer came: {names}."),
    "unranked": N_("Not counted, since the ranking could not be read: {names}."),
    "unverified_quote": N_("Quotes that are in no source, and so unverified: {names}."),
    "unquoted": N_("Points with no quote, and so unverified: {names}."),
    "unverified_source": N_("Links that no search returned, and so unverified: {names}."),
    "conceded": N_("Conceded a point: {names}."),
    "cut_off": N_("Cut off at the token limit: {names}."),
    "unstructured": N_("Did not keep to the sections asked for: {names}."),
}


def result(outcome: Outcome) -> str:
    """How a motion fared. It is quoted, since it may have been put as the opposite of the founder's question."""
    if outcome.fate not in _FATES:
        return ""
    fate = _(_FATES[outcome.fate], motion=outcome.question.rstrip("."))
    if outcome.choice in ("", outcome.question):
        return fate
    return " ".join([_("The course that won: “{course}”.", course=outcome.choice.rstrip(".")), fate])


def caveats(outcome: Outcome) -> list[str]:
    return [*count_notes(outcome), *warnings(outcome)]


def count_notes(outcome: Outcome) -> list[str]:
    """The caveats about the count, without which it would mislead."""
    return _in_brief(mark for mark in outcome.marks if mark.kind in _OF_THE_COUNT)


def warnings(outcome: Outcome) -> list[str]:
    """What code found wrong in the seats' words, or could not confirm."""
    return _in_brief(mark for mark in outcome.marks if mark.kind not in _OF_THE_COUNT)


def sentence(mark: Mark, most: int = 400) -> str:
    """Put one mark into a sentence, quoting at most `most` characters."""
    if mark.kind not in _ONE:
        return _(_MANY[mark.kind], names=mark.name)
    if mark.kind == "split" and not mark.subject:
        return _("The board was split, and {chair} cast no vote that could be read.", chair=mark.name)
    return _(_ONE[mark.kind], name=mark.name, subject=shorten(mark.subject, most), result=shorten(mark.result, most))


def side(vote: str) -> str:
    """Translate a vote that is a side. A review's label, or an option, is returned as it is."""
    return _(_SIDES[vote]) if vote in _SIDES else vote


def vote(position: Position) -> str:
    """A seat's vote in words, with its first vote too if it changed."""
    if position.first_vote:
        return _("{vote} (at first {first})", vote=side(position.vote), first=side(position.first_vote))
    return side(position.vote)


def stand(position: Position) -> str:
    """A seat's vote, its rank and its words."""
    facts = [vote(position), _("rank {rank}", rank=position.rank) if position.rank else ""]
    label = " · ".join(filter(None, facts))
    return ": ".join(filter(None, (label[:1].upper() + label[1:], position.words)))


def backers(option: Option) -> str:
    """The advisers who put it first, then the founders who picked it."""
    founders = _("founders: {names}", names=", ".join(option.founders)) if option.founders else ""
    return " · ".join(filter(None, (", ".join(option.backers), founders)))


def crux(outcome: Outcome) -> str:
    return _("The founders differ. What would settle it: {fact}", fact=outcome.crux) if outcome.crux else ""


def picks(outcome: Outcome) -> list[str]:
    """Who chose what, where the founders picked too."""
    if not any(option.founders for option in outcome.options):
        return []
    lines = [f"{option.text}: {backers(option)}" for option in outcome.options if backers(option)]
    return [*lines, crux(outcome)] if outcome.crux else lines


def dissent(outcome: Outcome) -> list[str]:
    return [f"{position.name}: {position.dissent}" for position in outcome.dissenters]


def _in_brief(marks: Iterable[Mark]) -> list[str]:
    """Sum up marks in one line for each kind, so that a card stays short however many there are."""
    by_kind: dict[MarkKind, list[Mark]] = {}
    for mark in marks:
        by_kind.setdefault(mark.kind, []).append(mark)
    return [_of_one_kind(kind, alike) for kind, alike in by_kind.items()]


def _of_one_kind(kind: MarkKind, marks: Sequence[Mark]) -> str:
    if kind in _MANY:
        return _(_MANY[kind], names=", ".join(dict.fromkeys(mark.name for mark in marks)))
    sentences = [sentence(mark, 80) for mark in marks[:MOST_LISTED]]
    more = [_("And {number} more.", number=len(marks) - MOST_LISTED)] if marks[MOST_LISTED:] else []
    return " ".join([*sentences, *more])
