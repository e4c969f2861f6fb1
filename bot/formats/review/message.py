"""The short message: the verdict, blockers first, and what to do."""

from collections import Counter
from collections.abc import Sequence

from bot.core.language import _
from bot.core.posts import paragraphs, quote
from bot.core.text import shorten
from bot.formats import wording
from bot.formats.display import absences, caveats
from bot.formats.outcome import Outcome
from bot.formats.review.conflicts import Conflict
from bot.formats.review.findings import Issue
from bot.formats.review.proceedings import Proceedings
from bot.formats.review.shapes import Investigation
from bot.formats.review.wording import grounds, line, names

SHOWN = 3  # findings, unless more are blocking
LISTED = 5
_MARKS = {
    "🟢": ("APPROVE", "DECIDED", "NO_GAPS", "STATE_MAPPED", "READY_FOR_ACTION", "PLAN_APPROVED", "COMPLIANT"),
    "🔴": ("REQUEST_CHANGES", "GAPS_IDENTIFIED", "PLAN_NEEDS_REVISION", "NON_COMPLIANT"),
}


def message(proceedings: Proceedings, outcome: Outcome) -> str:
    return paragraphs(conclusion(proceedings), _roll(outcome), caveats(outcome), absences(proceedings.absent))


def conclusion(proceedings: Proceedings) -> str:
    """The verdict and the main findings: the part worth recalling later, or appending to the document."""
    label = proceedings.verdict.label
    mark = next((mark for mark, labels in _MARKS.items() if label in labels), "🟡")
    opening = "\n".join([f"{mark} **{label}** · {line(proceedings.request.subject)}", *grounds(proceedings)])
    return paragraphs(opening, findings_in_brief(proceedings))


def findings_in_brief(proceedings: Proceedings) -> str:
    conditions = dict.fromkeys(each for opinion in proceedings.opinions for each in opinion.analysis.conditions)
    conditional = proceedings.verdict.label == "APPROVE_WITH_CONDITIONS"
    return paragraphs(
        _findings(proceedings.open_issues),
        _particulars(proceedings),
        _listed(_("Conditions"), list(conditions)) if conditional else None,
        "\n".join(map(_conflict, proceedings.conflicts)),
    )


def _findings(issues: Sequence[Issue]) -> str:
    shown = max(SHOWN, sum(issue.blocking for issue in issues))
    rest = Counter(issue.severity.lower() for issue in issues[shown:])
    counts = ", ".join(f"{number} {severity}" for severity, number in rest.items())
    more = _("Also in the report: {counts}.", counts=counts)
    return paragraphs(*map(_finding, issues[:shown]), more if rest else None)


def _finding(issue: Issue) -> str:
    finding = issue.lead.finding
    who = line(names(issue.lenses))
    if all(point.unverified for point in issue.standing):
        who = _("{lenses}; unverified", lenses=who)
    return f"**{issue.severity}:** {_brief(finding.title)} ({who})\n→ {_brief(issue.lead.action)}"


def _particulars(proceedings: Proceedings) -> str | None:
    """List what findings alone would not show: the options, the dimensions not passed, or the ailing components."""
    if proceedings.options:
        others = [
            f"{letter}: {text}" for letter, text in proceedings.options.items() if letter != proceedings.verdict.choice
        ]
        return _listed(_("Other options") if proceedings.verdict.choice else _("Options"), others, most=len(others))
    failed = sorted(
        (each for lens, each in proceedings.dimensions if each.status != "PASS"), key=lambda d: not d.critical
    )
    maps = [each.analysis for each in proceedings.opinions if isinstance(each.analysis, Investigation)]
    ailing = [each for one in maps for each in one.components if each.health in ("BAD", "FRAGILE")]
    return paragraphs(
        _listed(_("Not passed"), [f"{each.name} ({each.status}): {each.remedy}" for each in failed]),
        _listed(_("Needs care"), [f"{each.name} ({each.health}): {each.notes}" for each in ailing]),
    )


def _conflict(conflict: Conflict) -> str:
    if conflict.open:
        return _("⚖️ **Still open:** {topic}", topic=_brief(conflict.topic))
    losers = ", ".join(f"{line(side.lens.name)} {side.out}" for side in conflict.sides if side.out)
    return f"⚖️ {_brief(conflict.topic)} {_brief(conflict.standing[0].position)} ({losers})"


def _roll(outcome: Outcome) -> str:
    """List the lenses by their votes, and quote those that end against the verdict."""
    voters: dict[str, list[str]] = {}
    for position in outcome.positions:
        voters.setdefault(wording.vote(position), []).append(position.name)
    roll = (f"{_brief(vote)}: {line(', '.join(lenses))}" for vote, lenses in voters.items())
    title = _("**Why they differ**") if outcome.options and not outcome.choice else _("**Dissent**")
    dissent = "\n".join(f"**{line(each.name)}:** {_brief(each.dissent)}" for each in outcome.dissenters)
    return paragraphs("\n".join([_("**Votes**"), *roll]), dissent and f"{title}\n{quote(dissent)}")


def _listed(title: str, items: Sequence[str], most: int = LISTED) -> str | None:
    more = [_("- and {number} more in the report", number=len(items) - most)] if len(items) > most else []
    return "\n".join([f"**{title}**", *(f"- {_brief(item)}" for item in items[:most]), *more]) if items else None


def _brief(text: str) -> str:
    return line(shorten(text, 280))
