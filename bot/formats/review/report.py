"""The full report, in Markdown. Findings are labelled F1, F2, … from the gravest down."""

from collections.abc import Iterable, Sequence

from bot.core.evidence import shown_name
from bot.core.language import _
from bot.core.posts import paragraphs
from bot.formats.display import absences
from bot.formats.review.conflicts import Conflict, Remark
from bot.formats.review.findings import Issue, Point
from bot.formats.review.proceedings import Proceedings
from bot.formats.review.shapes import Quoting
from bot.formats.review.tables import own_tables, section, table
from bot.formats.review.wording import NO_SIGN_OFF, grounds, line, names, vote

Labelled = Sequence[tuple[str, Issue]]


def report(proceedings: Proceedings) -> str:
    """Write the report without its title, which needs the name that the report gets when it is filed."""
    issues = [(f"F{number}", issue) for number, issue in enumerate(proceedings.issues, 1)]
    standing = [(label, issue) for label, issue in issues if issue.open]
    return paragraphs(
        _header(proceedings),
        section(
            _("Verdict: {label}", label=proceedings.verdict.label), _bullets(grounds(proceedings)), _votes(proceedings)
        ),
        section(_("Missing from the board"), *(absences([each]) for each in proceedings.absent)),
        section(
            _("Findings by severity"), *(_finding(*each) for each in standing), None if standing else _("None is open.")
        ),
        section(_("Findings set aside"), *(_finding(*each) for each in issues[len(standing) :])),
        section(_("Consensus"), _consensus(standing)),
        own_tables(proceedings),
        section(_("Risks"), _risks(proceedings)),
        section(_("Resolved conflicts"), *(_conflict(each) for each in proceedings.conflicts if not each.escalated)),
        section(_("Escalated conflicts"), *(_conflict(each) for each in proceedings.conflicts if each.escalated)),
        section(_("Stories from blockers"), *(_story(*each) for each in standing if each[1].blocking)),
        section(_("Action plan"), _actions(standing), _conditions(proceedings)),
        f"---\n\n*{_(NO_SIGN_OFF)}*\n",
    )


def _header(proceedings: Proceedings) -> str:
    request = proceedings.request
    facts = {
        _("Date"): str(request.evidence.today),
        _("Mode"): request.lineup.mode,
        _("Material"): ", ".join(
            [*(each.name for each in request.sources), *(each.name for each in request.evidence.images)]
        ),
        _("Question"): request.focus,
        _("Directive"): request.directive,
        _("Models"): ", ".join(dict.fromkeys(seat.model for seat in request.cast())),
    }
    return _bullets(f"**{name}:** {line(value)}" for name, value in facts.items() if value)


def _votes(proceedings: Proceedings) -> str | None:
    rows = (
        (line(each.lens.name), vote(each), f"{each.analysis.score:g}/10", line(each.analysis.summary))
        for each in proceedings.opinions
    )
    return table((_("Lens"), _("Verdict"), _("Own score"), _("In its words")), rows)


def _finding(label: str, issue: Issue) -> str:
    lead = issue.lead
    others = [point for point in issue.points if point is not lead]
    return paragraphs(
        f"### {label} · {issue.severity} · {line(lead.finding.title)}",
        f"{_raised_by(lead)} {line(lead.finding.detail)}",
        f"> {quoted(lead.finding, lead.source)}" if lead.finding.quote else _("*Unverified: no quote was given.*"),
        _("**Recommendation:** {action}", action=line(lead.action)),
        _("Also raised by:") if others else None,
        _bullets(map(_duplicate, others)),
    )


def _duplicate(point: Point) -> str:
    """Write out a duplicate finding in full, since the moderator may have merged two different problems."""
    finding = point.finding
    words = f"{line(finding.title)}. {line(finding.detail)} → {line(point.action)}"
    return f"{_raised_by(point)} {words} {quoted(finding, point.source)}".strip()


def _raised_by(point: Point) -> str:
    regraded = point.severity != point.finding.severity and _("at first {severity}", severity=point.finding.severity)
    notes = ", ".join(note for note in (point.severity, regraded, point.closed) if note)
    return f"**{line(point.lens.name)}** ({notes}):"


def quoted(quoting: Quoting, source: str | None) -> str:
    where = line(shown_name(source)) if source else _("**unverified**: not found in the text")
    return quoting.quote and f"“{line(quoting.quote)}” ({where})"


def _consensus(issues: Labelled) -> str:
    shared = [(label, issue) for label, issue in issues if len(issue.lenses) > 1]
    unique = ", ".join(label for label, issue in issues if len(issue.lenses) == 1)
    lines = (f"{label}, {line(issue.lead.finding.title)}: {line(names(issue.lenses))}" for label, issue in shared)
    return paragraphs(_bullets(lines), unique and _("Seen by one lens only: {findings}.", findings=unique))


def _risks(proceedings: Proceedings) -> str | None:
    rows = (
        (line(each.risk), each.probability, each.impact, line(each.mitigation), line(opinion.lens.name))
        for opinion in proceedings.opinions
        for each in opinion.analysis.risks
    )
    return table((_("Risk"), _("Probability"), _("Impact"), _("Mitigation"), _("Lens")), rows)


def _conflict(conflict: Conflict) -> str:
    stands = _("still held") if conflict.open else _("upheld")
    sides = (f"**{line(side.lens.name)}** ({side.out or stands}): {line(side.position)}" for side in conflict.sides)
    ending = _("Open: the founder has not ruled.") if conflict.open else conflict.ruling or _("Settled by concession.")
    return paragraphs(
        _("### Conflict {number} · {topic}", number=conflict.number, topic=line(conflict.topic)),
        _bullets(sides),
        line(ending),
        table((_("Round"), _("Lens"), _("Move"), _("Evidence")), map(_remark, conflict.remarks)),
    )


def _remark(remark: Remark) -> Sequence[str]:
    reply = remark.reply
    said = (reply.move, f"{line(reply.evidence)} {quoted(reply, remark.source)}") if reply else (_("no answer"), "")
    return str(remark.round), line(remark.lens.name), *said


def _story(label: str, issue: Issue) -> str:
    finding = issue.lead.finding
    checks = dict.fromkeys(point.finding.done_when for point in issue.standing if point.finding.done_when)
    facts = [
        _("Why: {problem} ({label})", problem=line(finding.title), label=label),
        _("Owner: {owner}", owner=_owner(issue)),
        *(_("Done when: {check}", check=line(each)) for each in checks),
    ]
    return paragraphs(f"**{line(issue.lead.action)}**", _bullets(facts))


def _actions(issues: Labelled) -> str | None:
    rows = ((label, _when(issue), line(issue.lead.action), _owner(issue)) for label, issue in issues)
    return table((_("Finding"), _("When"), _("Action"), _("Owner")), rows)


def _when(issue: Issue) -> str:
    if issue.blocking:
        return _("Before going ahead")
    return _("Soon") if issue.severity == "HIGH" else _("In due course")


def _owner(issue: Issue) -> str:
    return line(issue.lead.finding.owner) or _("the founders")


def _conditions(proceedings: Proceedings) -> str:
    set_by = (
        f"{line(each)} ({line(one.lens.name)})" for one in proceedings.opinions for each in one.analysis.conditions
    )
    listed = _bullets(set_by)
    return listed and paragraphs(_("Conditions that the lenses set:"), listed)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {each}" for each in lines)
