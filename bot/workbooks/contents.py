"""What a workbook holds, as it was saved."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Literal, NamedTuple

from bot.workbooks.addresses import Area, Cell


class WorkbookError(ValueError):
    """Why a workbook gives no answer, in words that help a seat."""


class ErrorValue(str):
    """A cell's error, such as #DIV/0!"""


Value = float | str | bool | None  # a date is a number of days


class Formula(NamedTuple):
    """A cell's formula. One that was copied along a row is stored once, and each copy says how far it has moved."""

    text: str
    down: int = 0
    across: int = 0
    array: Area | None = None  # the cells that it fills
    spills: bool = False  # then their number depends on its result


class NamedTable(NamedTuple):
    """A range that formulas refer to as Sales[Amount]."""

    area: Area
    columns: list[str]
    header_rows: int
    total_rows: int


@dataclass
class Contents:
    """A workbook's cells, names and settings. `values` has the constants, and each formula's saved result."""

    sheets: list[str]
    values: dict[Cell, Value] = field(default_factory=dict)
    formulas: dict[Cell, Formula] = field(default_factory=dict)
    formats: dict[Cell, Literal["date", "percent"]] = field(default_factory=dict)
    comments: dict[Cell, str] = field(default_factory=dict)
    names: dict[tuple[str, str], str] = field(default_factory=dict)  # by its sheet, or "", and its lower-case name
    tables: dict[str, NamedTable] = field(default_factory=dict)  # by lower-case name
    hidden_sheets: set[str] = field(default_factory=set)
    hidden_rows: dict[str, list[int]] = field(default_factory=dict)
    epoch: datetime = datetime(1899, 12, 30)  # noqa: DTZ001 (a workbook knows no time zone)
    iterates: bool = False  # circular references are meant
    has_macros: bool = False

    @cached_property
    def spellings(self) -> dict[str, set[str]]:
        """How each text outside ASCII is written, in cells and in formulas, by its lower case."""
        formulas = {each.text for each in self.formulas.values() if not each.text.isascii()}
        found: dict[str, set[str]] = {}
        for text in (*self.values.values(), *(text for each in formulas for text in re.findall('"([^"]*)"', each))):
            if isinstance(text, str) and not text.isascii():
                found.setdefault(text.lower(), set()).add(text)
        return found

    @cached_property
    def mixes_case(self) -> bool:
        return any(len(each) > 1 for each in self.spellings.values())

    def sheet_named(self, name: str) -> str | None:
        if name in self.sheets:
            return name
        return next((sheet for sheet in self.sheets if sheet.casefold() == name.casefold()), None)

    def definition(self, name: str, sheet: str) -> str | None:
        return self.names.get((sheet, name.lower())) or self.names.get(("", name.lower()))

    def days(self, day: date) -> float:
        moment = day.replace(tzinfo=None) if isinstance(day, datetime) else datetime.combine(day, time())
        return (moment - self.epoch) / timedelta(days=1)

    def typed(self, cell: Cell, value: Value) -> Value | date | int:
        """A value as Python would have it: a date if the cell shows one, and a whole number as an int."""
        if not isinstance(value, float):
            return str(value) if isinstance(value, ErrorValue) else value
        if self.formats.get(cell) == "date" and 366 < value < 200_000:
            moment = self.epoch + timedelta(seconds=round(value * 86_400))
            return moment.date() if moment.time() == time() else moment
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
