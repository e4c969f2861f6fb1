"""The meeting's one message."""

from datetime import date

from bot.core.language import _, ngettext
from bot.core.metrics import Metric
from bot.core.posts import literal, paragraphs
from bot.formats.board.agenda import Agenda
from bot.formats.board.sections import period
from bot.formats.display import caveats, verdict_within
from bot.formats.excerpts import first_words
from bot.formats.outcome import Outcome

PROSE_WORDS = 130
MOST_NUMBERS = 6
MOST_WIRES = 3


def text(agenda: Agenda, outcome: Outcome) -> str:
    return paragraphs(
        verdict_within(outcome, PROSE_WORDS), _numbers(agenda), _alarms(agenda), _to_decide(outcome), caveats(outcome)
    )


def _numbers(agenda: Agenda) -> str:
    """List the metrics under their months, latest first. If not all fit, show those furthest from plan."""
    shown = sorted(agenda.standing, key=lambda standing: -_off_plan(*standing))[:MOST_NUMBERS]
    blocks = []
    for month in sorted({month for metric, month in shown}, reverse=True):
        lines = [_number(metric, month) for metric in agenda.metrics if (metric, month) in shown]
        blocks.append("\n".join([f"**{period(agenda, month)}**", *lines]))
    more = len(agenda.metrics) - len(shown)
    return paragraphs(*blocks, _("And {number} more.", number=more) if more else None)


def _off_plan(metric: Metric, month: date) -> float:
    plan = metric.plan.get(month)
    return float(abs(metric.values[month] / plan - 1)) if plan else 0


def _number(metric: Metric, month: date) -> str:
    value = " ".join(filter(None, (metric.written(metric.values[month]), _bracketed(metric.change(month)))))
    parts = [f"{metric.name}: {value}"]
    if gap := metric.against_plan(month):
        parts.append(_("{gap} against plan", gap=gap))
    if metric.stale_since:
        parts.append(_("no longer updated"))
    return literal(" · ".join(parts))


def _bracketed(words: str) -> str:
    return words and f"({words})"


def _alarms(agenda: Agenda) -> str:
    lines = [f"🚨 {literal(first_words(each.wire or each.topic, 15))}" for each in agenda.wires[:MOST_WIRES]]
    if late := sum(each.came_true is None and each.review_on <= agenda.day for each in agenda.decisions):
        lines.append(ngettext("🔮 {n} decision is due for review.", "🔮 {n} decisions are due for review.", late))
    if overdue := sum(step.overdue for step in agenda.steps):
        lines.append(ngettext("⏰ {n} step is overdue.", "⏰ {n} steps are overdue.", overdue))
    return "\n".join(lines)


def _to_decide(outcome: Outcome) -> str | None:
    lines = [f"{n}. {literal(first_words(question, 35))}" for n, question in enumerate(outcome.to_decide, 1)]
    return "\n".join([f"**{_('To decide')}**", *lines]) if lines else None
