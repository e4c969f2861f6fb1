"""The report's tables: one for each mode, and metrics for an epic."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.formats.review.minutes import Minutes
from bot.formats.review.shapes import SEVERITIES, Decision, Gap, Investigation
from bot.formats.review.wording import line, names
from bot.posts import paragraphs


def section(title: str, *parts: str | None) -> str | None:
    return paragraphs(f"## {title}", *parts) if any(parts) else None


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str | None:
    """Cells are Markdown."""
    if not (body := list(rows)):
        return None
    return "\n".join(f"| {' | '.join(row)} |" for row in (columns, ["---"] * len(columns), *body))


def own_tables(minutes: Minutes) -> str:
    return paragraphs(
        section("Decision", *(_option(minutes, letter) for letter in minutes.options)),
        section("Gaps", _gaps(minutes)),
        section("State", _state(minutes)),
        section("Compliance", _compliance(minutes)),
        section("Metrics", _metrics(minutes)) if minutes.request.epic else None,
    )


def _option(minutes: Minutes, letter: str) -> str:
    rows = (
        (line(opinion.lens.name), line("; ".join(each.pros)), line("; ".join(each.cons)), each.risk)
        for opinion in minutes.opinions
        if isinstance(opinion.analysis, Decision)
        for each in opinion.analysis.assessments
        if each.option.upper().removeprefix("OPTION").strip().startswith(letter)
    )
    voters = names(opinion.lens for opinion in minutes.opinions if opinion.vote == letter)
    heading = f"### Option {letter}: {line(minutes.options[letter])}"
    return paragraphs(heading, f"Votes: {line(voters) or 'none'}.", table(("Lens", "Pros", "Cons", "Risk"), rows))


def _gaps(minutes: Minutes) -> str | None:
    rows = (
        (f"F{number}", issue.severity, *map(line, (gap.title, gap.now, gap.wanted, issue.lead.action)))
        for number, issue in enumerate(minutes.open_issues, 1)
        if isinstance(gap := issue.lead.finding, Gap)
    )
    return table(("Finding", "Severity", "Gap", "Now", "Wanted", "Remedy"), rows)


def _state(minutes: Minutes) -> str | None:
    rows = (
        (line(each.name), each.status, each.health, line(each.notes), line(opinion.lens.name))
        for opinion in minutes.opinions
        if isinstance(opinion.analysis, Investigation)
        for each in opinion.analysis.components
    )
    return table(("Component", "Status", "Health", "Notes", "Lens"), sorted(rows, key=lambda row: row[0].lower()))


def _compliance(minutes: Minutes) -> str | None:
    rows = (
        (
            line(each.name),
            f"{each.status} (critical)" if each.critical else each.status,
            *map(line, (each.evidence, each.gap, each.remedy, lens.name)),
        )
        for lens, each in minutes.dimensions
    )
    return table(("Dimension", "Status", "Evidence", "Gap", "Remedy", "Lens"), rows)


def _metrics(minutes: Minutes) -> str | None:
    severities = Counter(issue.severity for issue in minutes.open_issues)
    figures = {
        "Lenses that answered": f"{len(minutes.opinions)} of {len(minutes.request.lenses)}",
        "Findings raised": len(minutes.points),
        "With a verified quote": sum(not point.unverified for point in minutes.points),
        "After merging duplicates": len(minutes.issues),
        **{f"Open, {severity}": severities[severity] for severity in SEVERITIES},
        "Conflicts settled": f"{sum(not each.open for each in minutes.conflicts)} of {len(minutes.conflicts)}",
    }
    return table(("Measure", "Value"), ((name, str(figure)) for name, figure in figures.items()))
