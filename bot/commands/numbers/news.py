"""What a chat is told when its metrics have been read again."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from bot.commands.numbers import wording
from bot.core.language import _, ngettext
from bot.core.metrics import Metric, month_name
from bot.core.posts import Post, button, literal, paragraphs, rows
from bot.core.text import shorten

MOST_CORRECTIONS = 8


def of_changes(before: Sequence[Metric], after: Sequence[Metric], today: date) -> Post | None:
    """The message about metrics that have a new month or a changed past month, or None if there are none.

    A change within the running month is not reported.
    """
    earlier = {metric.id: metric for metric in before}
    advanced = [metric for metric in after if (metric.latest or date.min) > (earlier[metric.id].latest or date.min)]
    corrections = [line for metric in after for line in _corrections(earlier[metric.id], metric, today)]
    if not advanced and not corrections:
        return None
    parts = [_("📈 **New numbers**"), *(wording.standing_of(metric, today) for metric in advanced)]
    if corrections:
        more = ["…"] if corrections[MOST_CORRECTIONS:] else []
        parts.append("\n".join([_("Earlier months have changed:"), *corrections[:MOST_CORRECTIONS], *more]))
    keys = [[button(_("All the numbers"), "numbers")], *([[wording.board_button()]] if advanced else [])]
    return Post(text=paragraphs(*parts), buttons=keys)


def of_errors(metrics: Sequence[Metric], errors: Mapping[int, str]) -> Post | None:
    """The message about metrics whose queries have just stopped working, or None if there are none."""
    if not (broken := [metric for metric in metrics if metric.id in errors]):
        return None
    heading = ngettext(
        "⚠️ **I could not update {names}.** It keeps the months that it has.",
        "⚠️ **I could not update {names}.** They keep the months that they have.",
        len(broken),
        names=literal(", ".join(metric.name for metric in broken)),
    )
    reasons = list(dict.fromkeys(literal(shorten(reason, 300)) for reason in errors.values()))[:3]
    keys = [button(_("Fix {name}", name=shorten(metric.name, 24)), "metric-fix", metric.id) for metric in broken]
    return Post(text=paragraphs(heading, *reasons), buttons=rows(keys, 2), ring=True)


def _corrections(before: Metric, after: Metric, today: date) -> Iterator[str]:
    for month in sorted(before.values.keys() & after.values.keys(), reverse=True):
        old, new = before.written(before.values[month]), after.written(after.values[month])
        if old != new and month < today.replace(day=1):
            yield "- " + literal(f"{after.name}, {month_name(month)}: {old} → {new}")
