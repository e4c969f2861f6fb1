"""A time zone after a typed time. The installation has one, and another must not pass for the reminder's text."""

import re
from datetime import datetime
from functools import cache
from zoneinfo import available_timezones

from bot.core.errors import UserError
from bot.core.language import _

_PLAINLY = (
    r"(?i:(?:UTC|GMT)(?:[+-][\d:]+)?|[ECMP][SD]T|[CE]ES?T)|[ECMP]T|WES?T|[BIJ]ST|(?:A[ECW]|NZ)[SD]T|SGT|HKT"
    r"|Pacific|Eastern|(?:Central|Mountain|UK)(?= time\b)|^Z|^\+\d\d:?\d\d"
)
_PLACE = r"[A-Z][a-z]+(?:/[A-Z]\w+)+|[A-Z]\w+(?: [A-Z]\w+)?(?= time\b)"  # Europe/Kyiv, or New York time
_ZONE = re.compile(rf" *\(?((?:{_PLAINLY})(?!/)|(?P<place>{_PLACE}))\b(?: time\b)?\)?")


def without_zone(rest: str, now: datetime) -> str:
    """Strip the installation's time zone from the start of `rest`. Raises UserError if another zone stands there."""
    zone = _ZONE.match(rest)
    if not zone or (zone["place"] and zone[1] not in _places()):
        return rest  # as in "Sales/Marketing sync"
    ours = (now.tzname(), str(now.tzinfo), _city(str(now.tzinfo)), now.isoformat()[-6:])
    if zone[1] not in ours and ("UTC" if zone[1] == "Z" else zone[1].upper()) not in ours:
        raise UserError(_("I keep time in {zone}, so nothing is set. What time is that there?", zone=now.tzinfo))
    return rest[zone.end() :]


@cache
def _places() -> set[str]:
    return {name for zone in available_timezones() for name in (zone, _city(zone))}


def _city(zone: str) -> str:
    return zone.rpartition("/")[2].replace("_", " ")
