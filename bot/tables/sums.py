"""Totals, recognised by their arithmetic."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

# A word settles nothing but a tie: 100, 200 and 300 may be three customers.
WORD = (
    "(grand |sub-? ?)?totals?|sum|(zwischen|gesamt)?summe|gesamt|totale|totaal|razem|"
    "итого|всего|разом|[ву]сього|合[計计]"
)
PHRASE = re.compile(rf"(?i)^({WORD})([ :]|$)| (sub)?total:?$")
_SUBJECT = re.compile(rf"(?i)(?:{WORD}):? (?:(?:for|für|de|por|по) )?(?P<after>.+)|(?P<before>.+) (?:sub)?total:?")
_FURTHEST = 300  # lines that one total can reach back over
_CONVINCING = 5


@dataclass(frozen=True)
class RowFigures:
    """A row's figures, or the sums of a run of rows of which none can be a total."""

    row: int
    values: Sequence[float | None]
    rows: int = 1
    named: bool = False  # it says "total"
    sparse: bool = False  # it lacks the words and dates that most rows have
    possible: bool = True


@dataclass(frozen=True)
class Total:
    """A line that is the sum of others."""

    line: RowFigures
    parts: list[RowFigures]
    convincing: bool  # or it may be a coincidence


def subject(label: str) -> str:
    """What a label says that it is the total of: "Travel", for "Total for Travel"."""
    found = _SUBJECT.fullmatch(label)
    return (found["after"] or found["before"]) if found else ""


def find(lines: Sequence[RowFigures]) -> list[Total]:
    """The totals among the lines. One that a plainer total counts together with its would-be parts is data."""
    plain = _totals([replace(line, possible=line.possible and (line.named or line.sparse)) for line in lines])
    counted = {part.row for total in plain if total.convincing for part in total.parts[2:]}
    data = counted - {total.line.row for total in plain}
    return _totals([replace(line, possible=False) if line.row in data else line for line in lines])


def _totals(lines: Sequence[RowFigures]) -> list[Total]:
    """Find the lines that are sums of others.

    Each total stands in for its parts from there on, so that subtotals add up to a grand total.
    """
    totals = []
    pending: list[RowFigures] = []
    for line in lines:
        total = _total(line, pending, last=line is lines[-1]) if line.possible else None
        if total:
            totals.append(total)
        if total and total.convincing:
            del pending[-len(total.parts) :]
        pending.append(line)
    if len(pending) > 2 and pending[0].possible and (len(pending) > 3 or pending[0].sparse):  # analytics put it first
        total = _total(pending[0], pending[1:], last=True)
        if total and total.convincing and len(total.parts) == len(pending) - 1:
            totals.append(total)
    return totals


def _total(line: RowFigures, above: list[RowFigures], last: bool) -> Total | None:
    stated = {column: value for column, value in enumerate(line.values) if value}
    needed = 1 if line.named or line.sparse else (len(stated) + 1) // 2  # rates and prices do not add up
    sums, rows, found = dict.fromkeys(stated, 0.0), 0, None
    for reach, part in enumerate(reversed(above if last else above[-_FURTHEST:]), 1):
        rows += part.rows
        for column in sums:
            sums[column] += part.values[column] or 0
        equal = [value for column, value in stated.items() if math.isclose(value, sums[column], rel_tol=1e-9)]
        if len(equal) < max(needed, 1) or (rows < 2 and not (line.named and line.sparse)):
            continue
        # The more digits agree, and the more rows it takes, the less it can be chance.
        evidence = sum(map(_digits, equal)) + 4 * (line.named or line.sparse)
        if last and reach == len(above):
            evidence += min(rows - 1, 4)
        parts = above[-reach:]
        multiple = not (line.named or line.sparse) and all(each.values == part.values for each in parts)  # of a price
        found = Total(line, parts, evidence >= _CONVINCING and not (multiple and reach > 1))
        if found.convincing:
            break
    return found


def _digits(value: float) -> int:
    return len(f"{abs(value):.8e}".partition("e")[0].replace(".", "").rstrip("0"))
