"""A review's outcome: the verdict by code, and each lens's findings and moves written out."""

from collections.abc import Iterator, Sequence

from bot.core.language import _
from bot.core.posts import paragraphs
from bot.formats.display import bullets
from bot.formats.outcome import Mark, Option, Outcome, Position, Speech
from bot.formats.review import report
from bot.formats.review.findings import Opinion, Point
from bot.formats.review.message import findings_in_brief
from bot.formats.review.proceedings import Proceedings
from bot.formats.review.shapes import Audit, Gap, Investigation, OptionVote
from bot.formats.review.wording import grounds, line, names
from bot.formats.speeches import marks_of


def outcome_of(proceedings: Proceedings, report_name: str) -> Outcome:
    verdict, request = proceedings.verdict, proceedings.request
    choice = proceedings.options[verdict.choice] if verdict.choice else ""
    options = [
        Option(
            text=text,
            backers=[each.lens.name for each in proceedings.opinions if each.vote == letter],
            chosen=letter == verdict.choice,
        )
        for letter, text in proceedings.options.items()
    ]
    return Outcome(
        question=request.question,
        conclusion=f"{verdict.label}: {choice or request.subject}",
        reasons=paragraphs("\n".join(grounds(proceedings)), findings_in_brief(proceedings)),
        step=f"consolidation/{request.moderator.id}",
        choice=choice,
        options=options,
        positions=[_position(proceedings, opinion) for opinion in proceedings.opinions],
        speeches=[*_lenses_alone(proceedings), *_consolidation(proceedings), *_debate(proceedings)],
        marks=[
            *marks_of(proceedings.answers, proceedings.absent),
            *_on_findings(proceedings),
            *_on_conflicts(proceedings),
        ],
        report=report_name,
    )


def _position(proceedings: Proceedings, opinion: Opinion) -> Position:
    """Where a lens ended. If it changed its vote, its words are those that explain the change, not its first ones."""
    first, words = opinion.analysis.verdict, opinion.analysis.summary
    changed = first != opinion.vote and first in proceedings.ballot
    if changed:
        remarks = (each for conflict in proceedings.conflicts for each in conflict.remarks if each.lens == opinion.lens)
        latest_first = sorted(remarks, key=lambda remark: -remark.round)
        moves = (each.reply.evidence for each in latest_first if each.reply and each.reply.move != "MAINTAIN")
        words = next(moves, "") or _("At first: {words}", words=words)
    words = " ".join(words.split())
    return Position(
        step=f"analysis/{opinion.lens.id}",
        name=opinion.lens.name,
        vote=proceedings.options.get(opinion.vote, opinion.vote),
        first_vote=proceedings.options.get(first, first) if changed else "",
        words=words,
        dissent="" if opinion.vote in proceedings.verdict.backing else words or _("No reason was given."),
    )


def _lenses_alone(proceedings: Proceedings) -> Iterator[Speech]:
    moderator = proceedings.request.moderator
    if proceedings.options:
        listed = bullets(_("Options"), list(proceedings.options.values()))
        yield Speech(step=f"options/{moderator.id}", name=moderator.name, text=listed)
    for lens, exhibits in proceedings.exhibits.items():
        seen = (f"**{line(e.dimension)}:** {line(e.observation)} {report.quoted(e, source)}" for e, source in exhibits)
        yield Speech(step=f"evidence/{lens.id}", name=lens.name, text=paragraphs(*seen))
    for opinion in proceedings.opinions:
        yield Speech(step=f"analysis/{opinion.lens.id}", name=opinion.lens.name, text=_analysis(proceedings, opinion))


def _consolidation(proceedings: Proceedings) -> Iterator[Speech]:
    moderator = proceedings.request.moderator
    if any(failure.seat == moderator for failure in proceedings.absent):
        return
    shared = [issue for issue in proceedings.issues if len(issue.lenses) > 1]
    compared = paragraphs(
        bullets(_("Consensus"), [f"{issue.lead.finding.title}: {names(issue.lenses)}" for issue in shared]),
        bullets(_("Conflicts"), [conflict.topic for conflict in proceedings.conflicts]),
    )
    nothing = _("No findings repeat or contradict each other.")
    yield Speech(step=f"consolidation/{moderator.id}", name=moderator.name, text=compared or nothing)


def _analysis(proceedings: Proceedings, opinion: Opinion) -> str:
    analysis = opinion.analysis
    vote = proceedings.options.get(analysis.verdict, analysis.verdict)
    points = (point for issue in proceedings.issues for point in issue.points if point.lens == opinion.lens)
    return paragraphs(
        f"**{line(vote)}** · {analysis.score:g}/10\n{line(analysis.summary)}",
        *map(_finding, points),
        _modes_own(proceedings, opinion),
        bullets(_("Risks"), [f"{each.risk} ({each.impact}) → {each.mitigation}" for each in analysis.risks]),
        bullets(_("Conditions"), analysis.conditions),
    )


def _finding(point: Point) -> str:
    finding = point.finding
    lines = [
        f"**{point.severity}: {line(finding.title)}**" + (f" ({point.closed})" if point.closed else ""),
        line(finding.detail),
        line(f"{_('Now')}: {finding.now} {_('Wanted')}: {finding.wanted}") if isinstance(finding, Gap) else "",
        report.quoted(finding, point.source) or _("*Unverified: no quote was given.*"),
        f"→ {line(point.action)}",
    ]
    return "\n".join(filter(None, lines))


def _modes_own(proceedings: Proceedings, opinion: Opinion) -> str:
    match opinion.analysis:
        case OptionVote(assessments=weighed):
            return paragraphs(
                *(_weighed(proceedings.options.get(each.option, each.option), each.pros, each.cons) for each in weighed)
            )
        case Investigation(components=parts):
            return bullets(_("State"), [f"{each.name} ({each.status}, {each.health}): {each.notes}" for each in parts])
        case Audit(dimensions=judged):
            rows = [f"{each.name} ({each.status}): {each.evidence} {each.gap} {each.remedy}" for each in judged]
            return bullets(_("Compliance"), rows)
    return ""


def _weighed(option: str, pros: Sequence[str], cons: Sequence[str]) -> str:
    sides = {_("Pros"): pros, _("Cons"): cons}
    return bullets(option, [f"{side}: {'; '.join(points)}" for side, points in sides.items() if points])


def _debate(proceedings: Proceedings) -> Iterator[Speech]:
    said: dict[tuple[str, str], list[str]] = {}
    for conflict in proceedings.conflicts:
        for remark in conflict.remarks:
            if reply := remark.reply:
                words = f"{reply.move}: {line(reply.evidence)} {line(reply.position)}"
                lines = [f"**{line(conflict.topic)}**", words, report.quoted(reply, remark.source)]
                said.setdefault((remark.step, remark.lens.name), []).append("\n".join(lines).strip())
    for (step, name), moves in said.items():
        yield Speech(step=step, name=name, text=paragraphs(*moves))


def _on_findings(proceedings: Proceedings) -> Iterator[Mark]:
    for lens, exhibits in proceedings.exhibits.items():
        for quote in (exhibit.quote for exhibit, source in exhibits if exhibit.quote and not source):
            yield Mark(kind="unverified_quote", step=f"evidence/{lens.id}", name=lens.name, subject=quote)
    for point in (point for point in proceedings.points if point.unverified):
        step, name, finding = f"analysis/{point.lens.id}", point.lens.name, point.finding
        if finding.quote:
            yield Mark(kind="unverified_quote", step=step, name=name, subject=finding.quote)
        else:
            yield Mark(kind="unquoted", step=step, name=name, subject=finding.title)


def _on_conflicts(proceedings: Proceedings) -> Iterator[Mark]:
    for conflict in proceedings.conflicts:
        if conflict.open:
            yield Mark(kind="unsettled", subject=conflict.topic)
        lost = [side.lens for side in conflict.sides if side.out]
        last_remarks = {remark.lens: remark for remark in conflict.remarks}.values()
        for remark in last_remarks:
            if remark.reply and remark.reply.move == "CONCEDE" and remark.lens in lost:
                yield Mark(kind="conceded", step=remark.step, name=remark.lens.name, subject=conflict.topic)
        for remark in conflict.remarks:
            if remark.reply and remark.reply.quote and not remark.source:
                yield Mark(kind="unverified_quote", step=remark.step, name=remark.lens.name, subject=remark.reply.quote)
