"""The functions that a script can call."""

from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from bot.core.isolation import Asker
from bot.sandbox import rows as row_files
from bot.sandbox.requests import DrawChart, HostRequest, OpenWorkbook, RunQuery, ScriptError, SendCsv, SendFile

if TYPE_CHECKING:
    from bot.sandbox.what_ifs import WhatIfs


class Host:
    """The functions offered to one script, which may pass them arguments of any type."""

    def __init__(self, ask: Asker, now: datetime) -> None:
        self._ask_parent, self._now = ask, now
        self._opened: dict[str, WhatIfs] = {}  # by each name that the script has called it
        self._unnamed_copies = 0
        self.receipts: list[str] = []  # of its charts and files

    def functions(self) -> dict[str, Callable[..., Any]]:
        offered = (self.sql, self.inspect, self.outline, self.send_workbook, self.send_rows)
        return {function.__name__: function for function in offered} | {"_recalc": self.recalc, "_chart": self.chart}

    def notes(self) -> Iterator[str]:
        for workbook in dict.fromkeys(self._opened.values()):
            yield from workbook.notes()

    def sql(self, query: object) -> list[dict[str, Any]]:
        columns, rows = self._ask(RunQuery(str(query)))
        if len(set(columns)) < len(columns):
            raise ScriptError("Two columns have the same name. Rename one with AS.")
        return [dict(zip(columns, map(_plain, row), strict=True)) for row in rows]

    def recalc(self, file: object, changes: object, read: list[str]) -> dict[str, Any]:
        return self._workbook(file).recalc(changes, read)

    def inspect(self, file: object, cell: object) -> dict[str, Any]:
        return self._workbook(file).inspect(cell)

    def outline(self, file: object, sheet: object = None) -> str:
        return self._workbook(file).outline(sheet)

    def chart(self, *arguments: object) -> None:
        self.receipts.append(self._ask(DrawChart(arguments)))

    def send_workbook(self, file: object, changes: object, name: object = None) -> None:
        workbook = self._workbook(file)
        own = PurePosixPath(workbook.name)
        if name:
            stem = str(name).removesuffix(own.suffix).removesuffix(".xlsx")
        else:  # a file replaces an earlier one of its name
            self._unnamed_copies += 1
            number = f" {self._unnamed_copies}" if self._unnamed_copies > 1 else ""
            stem = f"{own.stem[:45]} (what-if{number})"  # a longer name would lose its end
        self.receipts.append(self._ask(SendFile(stem + own.suffix, *workbook.changed_copy(changes))))

    def send_rows(self, name: object, rows: object) -> None:
        name, table = str(name), row_files.table_of(rows)
        if not name.lower().endswith((".xlsx", ".csv")):
            raise ScriptError("The name must end in .xlsx or .csv.")
        is_csv = name.lower().endswith(".csv")
        self.receipts.append(self._ask(SendCsv(name, table) if is_csv else SendFile(name, row_files.xlsx(table))))

    def _workbook(self, file: object) -> "WhatIfs":
        from bot.sandbox.what_ifs import WhatIfs

        if str(file) not in self._opened:
            name, data = self._ask(OpenWorkbook(str(file)))
            same = (each for each in self._opened.values() if each.data == data)
            self._opened[str(file)] = next(same, None) or WhatIfs(name, data, self._now)
        return self._opened[str(file)]

    def _ask(self, request: HostRequest) -> Any:
        answer = self._ask_parent(request)
        if isinstance(answer, ScriptError):
            raise answer
        return answer


def _plain(value: Any) -> Any:
    """Convert a query's value to a type that a script can use. A Decimal would not mix with its floats."""
    match value:
        case None | bool() | int() | float() | str() | timedelta():
            return value
        case Decimal():
            return float(value)
        case datetime():
            return value.replace(tzinfo=None)
        case date():
            return value
        case list() | tuple():
            return [_plain(each) for each in value]
        case dict():
            return {name: _plain(each) for name, each in value.items()}
    return str(value)
