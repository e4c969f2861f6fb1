"""A metric as the chat shows it. A value never appears without its month."""

from datetime import date

from bot.core.days import written
from bot.core.language import _
from bot.core.metrics import Metric
from bot.core.posts import Button, button, literal


def standing_of(metric: Metric, today: date) -> str:
    """Describe a metric: its latest value, with its change and its distance from plan."""
    name, month = f"**{literal(metric.name)}**", metric.latest
    if month:
        lines = [f"{name} {literal(metric.written(metric.values[month]))} · {metric.period(month, today)}"]
        lines.append(literal(" · ".join(metric.comparisons(month))))
    else:
        lines = [_("{name} has no value yet.", name=name)]
    if metric.stale_since:
        lines.append(_("⚠️ Not updated since {day}: its query or its link is broken.", day=written(metric.stale_since)))
    return "\n".join(filter(None, lines))


def board_button() -> Button:
    return button(_("Hold the board meeting"), "board")
