"""Totals, recognised by their arithmetic."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

# A word settles nothing but a tie: 100, 200 and 300 may be three customers.
WORD = (
    "(grand |sub-? ?)?totals?|sum|(zwischen|gesamt)?summe|gesamt|totale|totaal|razem|"
    "итого|всего|разом|[ву]сього|合[計计]"
)
PHRASE = re.compile(rf"(?i)^({WORD})([ :]|$)| (sub)?total:?$")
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


def find(lines: Sequence[RowFigures]) -> list[Total]:
    """Each total stands in for its parts from there on, so that subtotals add up to a grand total."""
    totals = []
    pending: list[RowFigures] = []
    for line in lines:
        total = _total(line, pending, last=line is lines[-1]) if line.possible else None
        if total:
            totals.append(total)
        if total and total.convincing:
            del pending[-len(total.parts) :]
        pending.append(line)
    if len(pending) > 3 and pending[0].possible:  # analytics put it first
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
        found = Total(line, above[-reach:], evidence >= _CONVINCING)
        if found.convincing:
            break
    return found


def _digits(value: float) -> int:
    return len(f"{abs(value):.8e}".partition("e")[0].replace(".", "").rstrip("0"))
