"""The parts of the pack and the investor update that code fills in, as Markdown."""

import re
from collections.abc import Sequence
from datetime import date

from bot.core.charts import Chart
from bot.core.days import written
from bot.core.language import N_, _
from bot.core.metrics import month_name
from bot.core.posts import literal, paragraphs
from bot.formats.board.agenda import Agenda, DueDecision, NextStep

MONTHS_SHOWN = 6
MOST_CHARTS = 6
NONE = "—"
_STEP_STATES = {"done": N_("Done"), "dropped": N_("Dropped"), None: N_("Not yet done")}


def section(title: str, *parts: str | None) -> str | None:
    """A Markdown section under a title, or None if it would be empty."""
    return paragraphs(f"## {literal(title)}", *parts) if any(parts) else None


def period(agenda: Agenda, month: date) -> str:
    return _("{month} so far", month=month_name(month)) if agenda.is_running(month) else month_name(month)


def latest_numbers(agenda: Agenda) -> str:
    """A table of each metric's latest value, plan and change, without empty columns, and a note on stale metrics."""
    heads = [_("Metric"), _("Month"), _("Actual"), _("Planned"), _("Against plan"), _("Change in a month")]
    rows = []
    for metric, month in agenda.standing:
        plan = metric.written(metric.plan[month]) if month in metric.plan else ""
        figures = [metric.written(metric.values[month]), plan, metric.against_plan(month), metric.change(month)]
        rows.append([metric.name, period(agenda, month), *figures])
    columns = [column for column in zip(heads, *rows, strict=True) if any(column[1:])]
    stale = [
        _("{name} has not been updated since {day}.", name=literal(metric.name), day=written(metric.stale_since))
        for metric in agenda.metrics
        if metric.stale_since
    ]
    return paragraphs(_table(list(zip(*columns, strict=True))), " ".join(stale))


def history(agenda: Agenda) -> str | None:
    months = sorted({month for metric in agenda.metrics for month in metric.values})[-MONTHS_SHOWN:]
    rows = [[_("Metric"), *(period(agenda, month) for month in months)]]
    for metric in agenda.metrics:
        named = {metric.name: metric.values, _("{name}, plan", name=metric.name): metric.plan}
        for name, known in named.items():
            if known.keys() & months:
                rows.append([name, *(metric.written(known.get(month)) for month in months)])
    return _table(rows) if len(months) > 1 else None


def charts(agenda: Agenda, most: int = MOST_CHARTS) -> list[Chart]:
    """Charts of the metrics that have more than one month to draw."""
    return [chart for metric in agenda.metrics if len(metric.values) > 1 and (chart := metric.chart())][:most]


def placed(drawn: Sequence[Chart]) -> str:
    """The placeholders that a document puts the charts in."""
    return paragraphs(*(f"![{literal(chart.title)}](chart)" for chart in drawn))


def tripped_wires(agenda: Agenda) -> str | None:
    rows = [[each.topic, each.wire, written(each.since)] for each in agenda.wires]
    return _table([[_("Decision"), _("Sign"), _("Seen since")], *rows]) if rows else None


def decisions_due(agenda: Agenda) -> str | None:
    rows = [[each.decision, each.forecast, _result(each)] for each in agenda.decisions]
    return _table([[_("Decision"), _("Forecast"), _("Result")], *rows]) if rows else None


def steps(agenda: Agenda) -> str | None:
    rows = [[step.topic, step.text, _state(step)] for step in agenda.steps]
    return _table([[_("Decision"), _("Step"), _("Status")], *rows]) if rows else None


def prose(markdown: str) -> str:
    """A seat's words as a page takes them: with no code, and no heading that would pass for one of the page's."""
    markdown = re.sub(r"(?ms)^ *```.*?(?:^ *```.*?$|\Z)", "", markdown)
    return re.sub(r"(?m)^#+ +\**(.+?)\** *$", r"**\1**\n", markdown).strip()


def _result(due: DueDecision) -> str:
    if due.came_true is None:
        return _("Review on {day}", day=written(due.review_on))
    return _("Met") if due.came_true else _("Missed")


def _state(step: NextStep) -> str:
    return _("Overdue") if step.overdue else _(_STEP_STATES[step.outcome])


def _table(rows: Sequence[Sequence[str]]) -> str:
    """Write rows as a Markdown table, with the first as its heading."""
    heading, *lines = (
        "| " + " | ".join(literal(" ".join(cell.split())) or NONE for cell in row) + " |" for row in rows
    )
    return "\n".join([heading, "|" + " --- |" * len(rows[0]), *lines])
