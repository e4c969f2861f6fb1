"""The `record_decision` tool. It is a write, so it runs only after an owner has approved its arguments."""

from datetime import date
from typing import Any

from bot.core.items import Item
from bot.core.language import _
from bot.decisions import cards, succession
from bot.store import decisions, members, runs
from bot.tools.tool import Scope, Tool, ToolError

_REQUIRED = {
    "topic": "What it is about, in two to five words.",
    "decision": "What was decided, in one sentence.",
    "rationale": "Why, in a sentence or two.",
}
_OPTIONAL = {
    "alternatives": "What was turned down.",
    "dissent": "Who disagreed, and why.",
    "next_steps": "One a line, each with its date.",
    "review_on": "When to look at it again, as YYYY-MM-DD.",
    "forecast": "One claim that will be plainly true or false on that day, such as: ten paying teams by 1 June.",
    "tripwire": "What would show early that it was wrong, such as: churn above 4%.",
    "tripwire_sql": "A SELECT on the founders' tables that returns rows only when the tripwire is tripped.",
    "replaces": "If it reverses or changes a decision already made, that one's topic, exactly as you were told it.",
}


async def _record(scope: Scope, arguments: dict[str, Any]) -> str:
    values: dict[str, Any] = {name: arguments.get(name, "").strip() or None for name in _REQUIRED | _OPTIONAL}
    if blank := [name for name in _REQUIRED if not values[name]]:
        raise ToolError(f"Nothing was recorded, because {' and '.join(blank)} had no text.")
    async with scope.db.write() as tx:
        if not (run := await runs.get(tx, scope.run_id)):
            raise ToolError("Nothing was recorded, because its run is gone.")
        values["review_on"] = day_ahead(values["review_on"], tx.today)
        replaces = values.pop("replaces") or ""
        member = await members.get(tx, scope.user_id)
        name = member.name if member else ""
        decision = await decisions.add(tx, run.place, scope.user_id, run_id=run.id, user_name=name, **values)
        scope.read([Item("decision", decision.id)])
        await cards.show(tx, decision)
        if earlier := await succession.on_topic(tx, decision, replaces):  # an owner has approved that too
            await succession.replace(tx, earlier, decision)
        await succession.suggest(tx, decision)
    return _("The decision is recorded. /decisions lists it.")


def day_ahead(written: str | None, today: date) -> date | None:
    """Parse a model's review date. None unless it is a day ahead, since a slip is no reason to lose the decision."""
    try:
        day = date.fromisoformat((written or "")[:10])
    except ValueError:
        return None
    return day if day > today else None


RECORD_DECISION = Tool(
    "record_decision",
    "Propose to record a decision that the founders have made or asked you to record. An owner must approve it.",
    {
        "type": "object",
        "properties": {name: {"type": "string", "description": text} for name, text in (_REQUIRED | _OPTIONAL).items()},
        "required": list(_REQUIRED),
    },
    _record,
    writes=True,
)
