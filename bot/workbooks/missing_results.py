"""Results for a workbook that was saved without any, as QuickBooks and other programs do."""

from datetime import UTC, datetime

from bot.workbooks import reader
from bot.workbooks.addresses import Cell
from bot.workbooks.contents import ErrorValue, Value, WorkbookError
from bot.workbooks.model import FinancialModel


def computed(data: bytes) -> dict[Cell, Value]:
    """The result of each formula that has none, or of all if all were saved as 0. One that fails has None."""
    try:
        contents = reader.read(data)
        missing = [cell for cell in contents.formulas if cell not in contents.values]
        results = FinancialModel(contents, datetime.now(UTC)).results({}) if missing else {}
    except WorkbookError:
        return {}
    return {cell: None if isinstance(results.get(cell), ErrorValue) else results.get(cell) for cell in missing}
