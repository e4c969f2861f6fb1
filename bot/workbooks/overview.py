"""A first look at a workbook, when it is sent."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from bot.workbooks import reader
from bot.workbooks.contents import Contents
from bot.workbooks.differences import differences
from bot.workbooks.model import FinancialModel
from bot.workbooks.outline import outline

_ADDS_UP = re.compile(r"(?:SUM|SUBTOTAL)\([^()]*\)|[\d.-]+|PIVOT\(.*")


class Overview(NamedTuple):
    """A financial model's outline, and how far what-ifs will work on it."""

    outline: str
    formulas: int
    compared: bool  # with results that were saved in it
    doubtful: list[str]  # the cells that are refused, or that some change would have refused


def overview(data: bytes) -> Overview | None:
    """Outline a workbook and check its formulas. None for a report or a list, whose formulas only add it up."""
    contents = reader.read(data)
    if not _is_model(contents):
        return None
    model = FinancialModel(contents, datetime.now(UTC))
    frozen = [cell for cell, each in model.translations.items() if each.obstacle]
    doubtful = dict.fromkeys([*frozen, *model.refused({}), *model.dependencies.affected(frozen)])
    compared = not contents.formulas.keys().isdisjoint(contents.values)
    return Overview(outline(model), len(contents.formulas), compared, [str(cell) for cell in doubtful])


def changes(old: bytes, new: bytes) -> tuple[list[str], list[str]]:
    now = datetime.now(UTC)
    return differences(FinancialModel(reader.read(old), now), FinancialModel(reader.read(new), now))


def _is_model(contents: Contents) -> bool:
    working = {cell: each.text for cell, each in contents.formulas.items() if not _ADDS_UP.fullmatch(each.text)}
    if any(re.search(r"[*/^!]|[A-Z]\(", text) for text in working.values()):
        return True
    return len(working.keys() & contents.values.keys()) >= 5  # an accounting program saves no results
