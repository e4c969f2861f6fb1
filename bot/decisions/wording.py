"""Words that the memo and the dashboard share."""

from datetime import date

from babel.dates import format_date

from bot.core.evidence import shown_name
from bot.core.language import N_, _, spoken
from bot.figures.check import A_SUM, Figure
from bot.store.decisions import Decision

# What the check of figures stores. Any other source is a file's name, a tool's, or an address.
_SOURCES = {
    A_SUM: N_("A written sum, checked by code"),
    "calculate": N_("Computed by code"),
    "query_tables": N_("A query of the company's tables"),
    "recall_memory": N_("The company's records"),
    "read": N_("A document or a web page"),
    "the founder": N_("The question"),
    "an earlier question": N_("An earlier question"),
    "the brief": N_("The company brief"),
    "a decision": N_("An earlier decision"),
    "a note": N_("A note"),
}


def long_date(day: date) -> str:
    return format_date(day, "long", spoken())


def outcome_of(decision: Decision) -> str | None:
    if decision.outcome is None:
        return None
    if decision.forecast:
        return _("It came true") if decision.outcome else _("It did not come true")
    return _("It worked out") if decision.outcome else _("It did not work out")


def source_of(figure: Figure) -> str:
    if figure.should_be:
        return _("Miscalculated: the result is {result}", result=figure.should_be)
    if not figure.source:
        return _("Not from the company's data or a sum")
    return _(_SOURCES[figure.source]) if figure.source in _SOURCES else shown_name(figure.source)
