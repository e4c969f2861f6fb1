"""The report's tables: one for each mode, and metrics for an epic."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.core.language import _
from bot.core.posts import paragraphs
from bot.formats.review.proceedings import Proceedings
from bot.formats.review.shapes import SEVERITIES, Gap, Investigation, OptionVote
from bot.formats.review.wording import line, names


def section(title: str, *parts: str | None) -> str | None:
    return paragraphs(f"## {title}", *parts) if any(parts) else None


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str | None:
    """A Markdown table, or None if there are no rows. The cells must already be Markdown."""
    if not (body := list(rows)):
        return None
    return "\n".join(f"| {' | '.join(row)} |" for row in (columns, ["---"] * len(columns), *body))


def own_tables(proceedings: Proceedings) -> str:
    return paragraphs(
        section(_("Decision"), *(_option(proceedings, letter) for letter in proceedings.options)),
        section(_("Gaps"), _gaps(proceedings)),
        section(_("State"), _state(proceedings)),
        section(_("Compliance"), _compliance(proceedings)),
        section(_("Metrics"), _metrics(proceedings)) if proceedings.request.epic else None,
    )


def _option(proceedings: Proceedings, letter: str) -> str:
    rows = (
        (line(opinion.lens.name), line("; ".join(each.pros)), line("; ".join(each.cons)), each.risk)
        for opinion in proceedings.opinions
        if isinstance(opinion.analysis, OptionVote)
        for each in opinion.analysis.assessments
        if each.option.upper().removeprefix("OPTION").strip().startswith(letter)
    )
    voters = names(opinion.lens for opinion in proceedings.opinions if opinion.vote == letter)
    heading = "### " + _("Option {letter}: {option}", letter=letter, option=line(proceedings.options[letter]))
    votes = _("Votes: {votes}.", votes=line(voters)) if voters else _("No votes were cast.")
    return paragraphs(heading, votes, table((_("Lens"), _("Pros"), _("Cons"), _("Risk")), rows))


def _gaps(proceedings: Proceedings) -> str | None:
    rows = (
        (f"F{number}", issue.severity, *map(line, (gap.title, gap.now, gap.wanted, issue.lead.action)))
        for number, issue in enumerate(proceedings.open_issues, 1)
        if isinstance(gap := issue.lead.finding, Gap)
    )
    return table((_("Finding"), _("Severity"), _("Gap"), _("Now"), _("Wanted"), _("Remedy")), rows)


def _state(proceedings: Proceedings) -> str | None:
    rows = (
        (line(each.name), each.status, each.health, line(each.notes), line(opinion.lens.name))
        for opinion in proceedings.opinions
        if isinstance(opinion.analysis, Investigation)
        for each in opinion.analysis.components
    )
    return table(
        (_("Component"), _("Status"), _("Health"), _("Notes"), _("Lens")), sorted(rows, key=lambda row: row[0].lower())
    )


def _compliance(proceedings: Proceedings) -> str | None:
    rows = (
        (
            line(each.name),
            _("{status} (critical)", status=each.status) if each.critical else each.status,
            *map(line, (each.evidence, each.gap, each.remedy, lens.name)),
        )
        for lens, each in proceedings.dimensions
    )
    return table((_("Dimension"), _("Status"), _("Evidence"), _("Gap"), _("Remedy"), _("Lens")), rows)


def _metrics(proceedings: Proceedings) -> str | None:
    severities = Counter(issue.severity for issue in proceedings.open_issues)
    figures = {
        _("Lenses that answered"): f"{len(proceedings.opinions)}/{len(proceedings.request.lenses)}",
        _("Findings raised"): len(proceedings.points),
        _("With a verified quote"): sum(not point.unverified for point in proceedings.points),
        _("After merging duplicates"): len(proceedings.issues),
        **{_("Open, {severity}", severity=severity): severities[severity] for severity in SEVERITIES},
        _("Conflicts settled"): f"{sum(not each.open for each in proceedings.conflicts)}/{len(proceedings.conflicts)}",
    }
    return table((_("Measure"), _("Value")), ((name, str(figure)) for name, figure in figures.items()))
