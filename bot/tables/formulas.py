"""Formulas that were saved without their results. QuickBooks writes each amount as one, with 0 for its result."""

import io
import re
import zipfile
from collections import defaultdict
from datetime import date, datetime, time, timedelta

from bot.tables.appearance import Address, Appearance, Values
from bot.tables.numbers import UNIT

Results = dict[Address, object]  # None for a formula that cannot be computed

_FORMULA = rb"(?:</f>|<f [^>]*/>)"
_UNSAVED = re.compile(_FORMULA + rb"\s*(<v ?/>|<v></v>)?\s*</c>")
_EMPTY_TEXT = re.compile(rb'<c [^>]*t="str"[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>)</c>')
_SAVED = re.compile(_FORMULA + rb"\s*<v>(?!0(\.0*)?<)[^<]")
_DAY_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001


def missing_results(data: bytes) -> dict[str, Results]:
    """Compute the results that a workbook was saved without, by sheet. An ordinary workbook is only glanced at."""
    found: dict[str, Results] = defaultdict(dict)
    if _may_lack_results(data):
        from bot.workbooks import missing_results

        for (sheet, row, column), value in missing_results.computed(data).items():
            found[sheet][row - 1, column - 1] = value
    return found


def fill_in(values: Values, looks: Appearance, results: Results) -> None:
    """Put the results in their cells. Of the zero that was displayed there, only its unit is kept."""
    for (index, column), result in results.items():
        values.extend([] for _row in range(len(values), index + 1))
        row = values[index]
        row.extend([""] * (column + 1 - len(row)))
        if isinstance(row[column], date | time) and isinstance(result, float) and 0 < result < 1e5:
            row[column] = _DAY_ZERO + timedelta(days=result)
        else:
            row[column] = "" if result is None else result
        if unit := UNIT.search(looks.shown.pop((index, column), "")):
            looks.units[index, column] = unit[0]


def _may_lack_results(data: bytes) -> bool:
    if not data.startswith(b"PK"):
        return False
    has_formulas = has_results = False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for xml in (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/")):
            if b"</f>" in xml:
                if _UNSAVED.search(_EMPTY_TEXT.sub(b"", xml)):
                    return True
                has_formulas, has_results = True, has_results or bool(_SAVED.search(xml))
    return has_formulas and not has_results
