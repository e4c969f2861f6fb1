"""Reads the audit page's form, in the words that the page itself prints: advisers' names, and its own dates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from datetime import UTC, datetime

from babel.dates import get_month_names

from bot.config.personas import Personas
from bot.core.errors import UserError
from bot.core.language import LANGUAGES, N_, _, speaking, translated
from bot.store import audit
from bot.web.dashboard.problems import Problem
from bot.web.dashboard.visit import Visit

# Of turns and of runs.
STATUS_WORDS = {
    "success": N_("Answered"),
    "completed": N_("Completed"),
    "queued": N_("Queued"),
    "running": N_("Running"),
    "waiting": N_("Waiting for a reply"),
    audit.FAILED: N_("Failed"),
    "error": N_("Error"),
    "timeout": N_("Timed out"),
    "interrupted": N_("Interrupted"),
    "budget_exceeded": N_("Over budget"),
    "iteration_cap": N_("Too many tool calls"),
    "cancelled": N_("Cancelled"),
    "refused": N_("Refused"),
}
STATUSES = [status for status in STATUS_WORDS if status in (*audit.STATUSES, audit.FAILED)]

_TIME = re.compile(r",? (\d\d?):(\d\d)$")
_DOTTED = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})?")


@dataclass(frozen=True)
class Form:
    """The audit page's filter fields, as they were typed."""

    run: str
    persona: str
    status: str
    since: str

    @classmethod
    def of(cls, visit: Visit) -> "Form":
        return cls(*(visit.text(field.name) for field in fields(cls)))


def read(visit: Visit, form: Form) -> audit.Filter:
    """Turn the form into a filter of the chat's turns. Raises a Problem that names the field that cannot be read."""
    db, run = visit.services.db, form.run.lstrip("#")
    if run and not re.fullmatch(r"[0-9]{1,16}", run):
        raise _unreadable(_("Run"), form.run, _("A run is named by its number, such as 12."))
    return audit.Filter(
        run_id=int(run) if run else None,
        chat_id=visit.chat_id,
        seats=_seats(form.persona, visit.services.personas) if form.persona else None,
        status=_status(form.status) if form.status else None,
        since=_moment(form.since, db.clock().astimezone(db.zone)) if form.since else None,
    )


def _seats(typed: str, personas: Personas) -> audit.Seats:
    """The seats that an id, or a name in any language, stands for. A guest is found by the name on its rows."""
    wanted = typed.lstrip("@/").casefold()
    known = [persona for seats in personas.values() for persona in seats.values()]
    ids = {persona.id for persona in known if wanted in (persona.id, *_spellings(persona.name))}
    if ids:
        return audit.Seats(tuple(ids))
    return audit.Seats((wanted,), name=typed, besides=tuple({persona.id for persona in known}))


def _status(typed: str) -> str:
    for status in STATUSES:
        if typed.casefold() in (status, *_spellings(STATUS_WORDS[status])):
            return status
    choices = ", ".join(_(STATUS_WORDS[status]) for status in STATUSES)
    raise _unreadable(_("Status"), typed, _("Choose one of these: {choices}.", choices=choices))


def _moment(typed: str, now: datetime) -> datetime:
    days = {word: day for day in (N_("today"), N_("yesterday")) for word in _spellings(day)}
    try:
        return _as_printed(typed, now) or audit.moment(days.get(typed.casefold(), typed), now)
    except (UserError, ValueError, OverflowError):
        remedy = _("Write a date as the table does, or 2026-12-01, today, or an age such as 7d.")
        raise _unreadable(_("Since"), typed, remedy) from None


def _as_printed(typed: str, now: datetime) -> datetime | None:
    """Parse a date such as `Dec 30, 14:05`, `30. Dez. 2026` or `30.12.2026`. With no year, it is the last such day."""
    text = " ".join(typed.casefold().split())
    clock = _TIME.search(text)
    text = _TIME.sub("", text)
    if dotted := _DOTTED.fullmatch(text):
        day, month, year = dotted.groups()
    else:
        months = [number for word in re.findall(r"[^\W\d]{3,}", text) for number in _months_called(word)]
        numbers = sorted(re.findall(r"\d+", text), key=len)
        if len(set(months)) != 1 or [len(each) > 2 for each in numbers] not in ([False], [False, True]):
            return None
        day, month, year = numbers[0], str(months[0]), "".join(numbers[1:])
    hour, minute = map(int, clock.groups()) if clock else (0, 0)
    is_ahead = (int(month), int(day)) > (now.month, now.day)
    moment = datetime(int(year or now.year - is_ahead), int(month), int(day), hour, minute, tzinfo=now.tzinfo)
    return moment.astimezone(UTC)


def _months_called(word: str) -> Iterator[int]:
    for language in LANGUAGES:
        for width in ("abbreviated", "wide"):
            names = get_month_names(width, locale=language)
            yield from (number for number, name in names.items() if name.casefold().rstrip(".") == word)


def _spellings(words: str) -> Iterator[str]:
    for language in LANGUAGES:
        with speaking(language):
            spelling = translated(words)
        yield spelling.casefold()


def _unreadable(field: str, typed: str, remedy: str) -> Problem:
    complaint = _("{field}: “{typed}” cannot be read. {remedy}", field=field, typed=typed[:60], remedy=remedy)
    return Problem(400, _("That filter cannot be read"), complaint)
