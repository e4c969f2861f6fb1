"""The `track_metric` tool. It is a write, so a metric is tracked only after an owner has approved its queries."""

from typing import Any, NamedTuple

from bot.core.errors import UserError
from bot.core.items import Item
from bot.core.language import _
from bot.core.metrics import ByMonth, month_name
from bot.library.metric_rows import by_month
from bot.store import items, metrics, runs
from bot.store.database import Tx
from bot.store.standing import Unchecked
from bot.tables.query import QueryError, query
from bot.tools.tool import Scope, Tool, ToolError

_ARGUMENTS = {
    "name": "Short, as the founders call it: Cash, MRR, Churn. The name of a tracked metric replaces its queries.",
    "sql": "A SELECT that returns period and value, one row for each month that has happened. It runs again on each "
    "new version of its tables, and months that a version lacks keep their values.",
    "plan_sql": "The same for the plan or budget, if a table has one.",
    "unit": "A currency such as $ or EUR, or % (return 4% as 0.04). Leave it out for a count.",
}
_LONGEST_UNIT = 12


class _Measured(NamedTuple):
    """What one query gave."""

    planned: bool
    values: ByMonth
    sources: frozenset[Item]


async def _vet(scope: Scope, arguments: dict[str, Any]) -> None:
    name = _name(arguments)
    async with scope.db.read() as tx:
        if not await metrics.named(tx, scope.chat_id, name):
            await _check_room(tx, scope, name)
    await _measure(scope, arguments)


async def _track(scope: Scope, arguments: dict[str, Any]) -> str:
    name, measured = _name(arguments), await _measure(scope, arguments)
    queries = {"sql": arguments["sql"], "plan_sql": arguments.get("plan_sql", "").strip() or None}
    unit = " ".join(arguments.get("unit", "").split())[:_LONGEST_UNIT]
    async with scope.db.write() as tx:
        await items.lock(tx, scope.chat_id)
        run = await runs.get(tx, scope.run_id)
        if not run or not await items.all_kept(tx, scope.chat_id, [item for each in measured for item in each.sources]):
            raise ToolError(_("Nothing is tracked, because its table or its run has been forgotten."))
        if metric := await metrics.named(tx, scope.chat_id, name):
            await metrics.update(tx, metric.id, unit=unit or metric.unit, broken_since=None, **queries)
        else:
            await _check_room(tx, scope, name)
            metric = await metrics.add(tx, run.place, scope.user_id, name, unit=unit, **queries)
        for planned, values, sources in measured:
            await metrics.record_read(tx, scope.chat_id, metric.id, values, sources, planned=planned, gaps_only=False)
        await metrics.update(tx, metric.id, unchecked_since=tx.now, versions_read=[])  # for the earlier versions
        tx.signal(Unchecked())
    latest = month_name(max(measured[0].values))
    return _("{name} is tracked, up to {month}. /numbers shows it.", name=name, month=latest)


async def _measure(scope: Scope, arguments: dict[str, Any]) -> list[_Measured]:
    measured, today = [], scope.db.clock().astimezone(scope.db.zone).date()
    for argument in ("sql", "plan_sql") if arguments.get("plan_sql", "").strip() else ("sql",):
        try:
            result = await query(scope.db, scope.chat_id, arguments[argument])
            if not result.sources:
                raise QueryError("It reads no table. The founder can type a figure: /numbers cash 789k")
            measured.append(_Measured(argument == "plan_sql", by_month(result, today), result.sources))
        except QueryError as error:
            scope.read(error.sources)
            raise ToolError(f"{argument}: {error}") from None
    return measured


def _name(arguments: dict[str, Any]) -> str:
    if not (name := " ".join(arguments["name"].split())):
        raise ToolError("A metric needs a name.")
    return name


async def _check_room(tx: Tx, scope: Scope, name: str) -> None:
    try:
        await metrics.check_room(tx, scope.chat_id, name)
    except UserError as error:
        raise ToolError(str(error)) from None


TRACK_METRIC = Tool(
    "track_metric",
    "Propose to keep one of the company's numbers by month, from the founders' tables, when they ask to track or watch "
    "it. Every adviser is then told its latest values. An owner must approve it.",
    {
        "type": "object",
        "properties": {name: {"type": "string", "description": text} for name, text in _ARGUMENTS.items()},
        "required": ["name", "sql"],
    },
    _track,
    writes=True,
    vet=_vet,
)
