"""The `remind` tool. It is a write, so the reminder is set only after an owner has approved it."""

from typing import Any

from bot.core.errors import UserError
from bot.core.language import _
from bot.schedule.readings import When
from bot.schedule.times import time_in
from bot.schedule.wording import written_in_full
from bot.store import runs, schedule
from bot.store.database import Tx
from bot.store.runs import Run
from bot.store.schedule import REMINDER
from bot.tools.tool import Scope, Tool, ToolError, strings


async def _vet(scope: Scope, arguments: dict[str, Any]) -> None:
    async with scope.db.read() as tx:
        await _read(tx, scope, arguments)


async def _set(scope: Scope, arguments: dict[str, Any]) -> str:
    """Set the reminder. It is always a plain one: a seat's words are never run as a command."""
    async with scope.db.write() as tx:
        run, when = await _read(tx, scope, arguments)
        if when.repeat:
            when = When(first=when.repeat.next_after(tx.now), repeat=when.repeat)
        if when.first <= tx.now:
            raise ToolError(_("That time has passed. Send /remind again."))
        text = arguments["text"].strip()
        try:
            entry = await schedule.add_reminder(tx, run.place, run.user_id, run.user_name, REMINDER, when, text)
        except UserError as error:
            raise ToolError(str(error)) from None
    scope.read([entry.item])
    return _("Set for {when}. /reminders lists it.", when=written_in_full(when.first, when.repeat))


async def _read(tx: Tx, scope: Scope, arguments: dict[str, Any]) -> tuple[Run, When]:
    """Check the arguments, and return the run and the reminder's time.

    “Tomorrow” counts from when the founder asked, however late the approval comes.
    """
    if not (run := await runs.get(tx, scope.run_id)):
        raise ToolError("Nothing was set, because its run is gone.")
    if not arguments["text"].strip():
        raise ToolError("Nothing was set, because the reminder had no text.")
    try:
        return run, time_in(arguments["when"], run.created_at.astimezone(tx.now.tzinfo))
    except UserError as error:
        raise ToolError(str(error)) from None


REMIND = Tool(
    "remind",
    "Propose a reminder in this chat, when the founder asks for one or a document has a deadline that they must not "
    "miss. An owner must approve it.",
    strings(
        when="In the founder's time zone, like: 2027-01-13 09:00; in 2 hours; every Monday 09:00; "
        "every month on the 3rd.",
        text="What the founder will read then, so that it makes sense by itself.",
    ),
    _set,
    writes=True,
    vet=_vet,
    alone=True,
)
