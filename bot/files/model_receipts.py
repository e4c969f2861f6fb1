"""What a workbook's receipt says of what-ifs and of its last version, and the outline that is kept for seats."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.core.isolation import Stopped, isolated
from bot.core.language import _, ngettext
from bot.files.upload import Part, SentTable, Upload
from bot.workbooks.contents import WorkbookError
from bot.workbooks.package import SUFFIXES

if TYPE_CHECKING:
    from bot.workbooks.overview import Overview

SECONDS = 20  # which a script must spend again, and still have time
MOST_INPUTS, MOST_RESULTS = 6, 4


async def with_outline(file: Upload, parts: list[Part]) -> list[Part]:
    """Add a financial model's outline to its tables, and a note on whether what-ifs work.

    It is a job of its own, so that the tables are kept whatever the engine does.
    """
    looks_like_one = any(isinstance(part, SentTable) and part.name.endswith("_figures") for part in parts)
    if file.suffix not in SUFFIXES:
        remedy = _("For what-ifs through its formulas, send {name} as XLSX.", name=file.name)
        return [*parts, remedy] if looks_like_one else parts
    try:
        found = await isolated(_overview, file.data, seconds=SECONDS)
    except (WorkbookError, Stopped):
        refusal = _("What-ifs will not work on {name}: its formulas cannot be computed here.", name=file.name)
        return [*parts, refusal] if looks_like_one else parts
    if not found:
        return parts
    outlined = [replace(part, outline=found.outline) if isinstance(part, SentTable) else part for part in parts]
    return [*outlined, _verdict(file.name, found)]


async def changes_between(old: bytes, new: bytes) -> str:
    """Describe in plain text what changed between two workbooks. Empty if nothing did, or they cannot be compared."""
    try:
        inputs, results = await isolated(_differences, old, new, seconds=SECONDS)
    except (WorkbookError, Stopped):
        return ""
    lines = [_("Inputs that changed:"), *(f"• {line}" for line in inputs[:MOST_INPUTS])] if inputs else []
    if more := len(inputs[MOST_INPUTS:]):
        lines.append(ngettext("…and {n} more change.", "…and {n} more changes.", more))
    if results:
        lines += [_("The last figures of its rows:"), *(f"• {line}" for line in results[:MOST_RESULTS])]
    return "\n".join(lines)


def _overview(data: bytes) -> "Overview | None":
    from bot.workbooks.overview import overview

    with _engine_errors():
        return overview(data)


def _differences(old: bytes, new: bytes) -> tuple[list[str], list[str]]:
    from bot.workbooks.overview import changes

    with _engine_errors():
        return changes(old, new)


@contextmanager
def _engine_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # it meets odd files with errors of every kind
        raise WorkbookError(str(error)) from None


def _verdict(name: str, found: "Overview") -> str:
    if found.doubtful:
        return _(
            "What-ifs on {name} work, except through {n:,} of its {all:,} formulas, such as {cell}.",
            name=name,
            n=len(found.doubtful),
            all=found.formulas,
            cell=found.doubtful[0],
        )
    if not found.compared:
        return _("What-ifs on {name} work, but it has no saved results to check mine against.", name=name)
    return ngettext(
        "What-ifs on {name} work: I recomputed its {n:,} formula and got your result.",
        "What-ifs on {name} work: I recomputed its {n:,} formulas and got your results.",
        found.formulas,
        name=name,
    )
