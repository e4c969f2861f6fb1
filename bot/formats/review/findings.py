"""Findings are numbered, checked and merged by code, so none can go missing in a summary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.config.personas import Seat
from bot.core.evidence import Document
from bot.core.language import _
from bot.formats.quotes import occurs
from bot.formats.review.shapes import BLOCKING, SEVERITIES, Analysis, Finding, Quoting, Severity


@dataclass(frozen=True)
class Opinion:
    """A lens's analysis, and its vote."""

    lens: Seat
    analysis: Analysis
    vote: str  # the analysis's verdict, unless a debate changed it


@dataclass(frozen=True)
class Point:
    """One lens's finding, and what became of it."""

    number: int
    lens: Seat
    finding: Finding
    source: str | None  # the file in which its quote was found
    severity: Severity
    revised: str = ""  # its lens's position after a debate, if that moved
    closed: str = ""  # why it no longer stands

    @property
    def unverified(self) -> bool:
        return not self.source

    @property
    def action(self) -> str:
        revision = self.revised and _("Revised in debate: {position}", position=self.revised)
        return f"{self.finding.recommendation} {revision}".strip()


@dataclass(frozen=True)
class Issue:
    """One problem, with every finding that describes it. It stands while any of them does."""

    points: Sequence[Point]

    @property
    def open(self) -> bool:
        return any(not point.closed for point in self.points)

    @property
    def standing(self) -> Sequence[Point]:
        return [point for point in self.points if not point.closed] or self.points

    @property
    def lead(self) -> Point:
        """The standing finding with the most detail, which represents the issue."""
        return max(self.standing, key=lambda point: len(point.finding.detail + point.finding.recommendation))

    @property
    def severity(self) -> Severity:
        return min((point.severity for point in self.standing), key=SEVERITIES.index)

    @property
    def blocking(self) -> bool:
        return self.open and self.severity in BLOCKING

    @property
    def lenses(self) -> list[Seat]:
        return list(dict.fromkeys(point.lens for point in self.standing))


def source_of(quoting: Quoting, sources: Sequence[Document]) -> str | None:
    """The name of the file that has the quote, even if the lens named another, or None."""
    likeliest_first = sorted(sources, key=lambda source: source.name != quoting.file)
    return next((source.name for source in likeliest_first if occurs(quoting.quote, source.text)), None)


def numbered(opinions: Iterable[Opinion], sources: Sequence[Document]) -> list[Point]:
    found = ((opinion.lens, finding) for opinion in opinions for finding in opinion.analysis.findings)
    return [
        Point(number, lens, finding, source_of(finding, sources), finding.severity)
        for number, (lens, finding) in enumerate(found, 1)
    ]


def merged(points: Sequence[Point], duplicates: Iterable[Iterable[int]]) -> list[Issue]:
    """Group duplicate findings into issues, gravest first.

    Each point is in exactly one issue, whatever the moderator left out, repeated or made up.
    """
    left = {point.number: point for point in points}
    groups = [[left.pop(number) for number in group if number in left] for group in duplicates]
    issues = [Issue(group) for group in groups if group] + [Issue([point]) for point in left.values()]
    return sorted(issues, key=lambda issue: (not issue.open, SEVERITIES.index(issue.severity), -len(issue.lenses)))
