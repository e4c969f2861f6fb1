"""/plan, /analyze and /okr: one cofounder turn in a fixed frame, built on the chat's last council."""

import re

from bot.core.errors import UserError
from bot.core.items import Item
from bot.core.language import N_, _
from bot.core.text import shorten
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.intake.submission import COMMON_FLAGS, ask_for_question, gather
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import chats, documents, runs
from bot.store.runs import Run

routes = Routes()

COUNCILS = ("council", "decide", "roundtable", "debate")


@routes.command("plan", N_("Goal, options, steps and risks"), N_("[goal]"), COMMON_FLAGS)
async def plan(event: Event) -> None:
    await _in_frame(event, "plan", _("What do you want a plan for?"))


@routes.command("analyze", N_("From a symptom to its cause"), N_("[symptom]"), COMMON_FLAGS)
async def analyze(event: Event) -> None:
    await _in_frame(event, "analyze", _("What is going wrong? Describe the symptom."))


@routes.command("okr", N_("Objectives, key results and status"), N_("[period or theme]"), COMMON_FLAGS)
async def okr(event: Event) -> None:
    await _in_frame(event, "okr", _("For which period or theme do you want objectives?"))


async def _in_frame(event: Event, frame: str, what_about: str) -> None:
    parsed = event.parse(COMMON_FLAGS)
    if other := re.match(r"/(council|decide|roundtable|debate)\b", parsed.question, re.IGNORECASE):
        refusal = _(
            "/{frame} does not combine with {other}. Ask {other} first: /{frame} then builds on it.",
            frame=frame,
            other=other[0],
        )
        raise UserError(refusal)
    council = None if event.incoming.quoted else await _last_council(event)
    files_wait = await event.services.db.look(documents.waiting, event.place, event.person.id)
    intake = await gather(event, parsed, after=council, files=bool(files_wait))  # else the council's could be large
    if council:
        intake.note(_("With the last council in mind: “{question}”", question=shorten(council.question, 80)))
        if not intake.question:
            intake.question, intake.origins = council.question, [Item("run", council.id)]
    if not intake.question:
        return await ask_for_question(event, what_about)
    task = prompt(f"record/{frame}", question=intake.question, council=council)
    request = SoloRequest(**intake.basics, seat=intake.seating.cofounder(), task=task, concludes=True)
    return await intake.submit(SOLO, request)


async def _last_council(event: Event) -> Run | None:
    async with event.services.db.read() as tx:
        fresh = await chats.fresh_since(tx, event.place)
        recent = await runs.recent(tx, event.chat_id, 100, concluded=True)
    council = next((run for run in recent if run.format in COUNCILS), None)
    return None if council and fresh and council.created_at < fresh else council
