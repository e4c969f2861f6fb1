"""Words that the memo and the dashboard share."""

from datetime import date

from babel.dates import format_date

from bot.core.language import _, spoken
from bot.store.decisions import Decision


def long_date(day: date) -> str:
    return format_date(day, "long", spoken())


def outcome_of(decision: Decision) -> str | None:
    if decision.outcome is None:
        return None
    if decision.forecast:
        return _("It came true") if decision.outcome else _("It did not come true")
    return _("It worked out") if decision.outcome else _("It did not work out")
