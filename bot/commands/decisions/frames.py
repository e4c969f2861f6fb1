"""/plan, /analyze and /okr: one cofounder turn in a fixed frame, built on the chat's last council."""

import re

from bot.core.errors import UserError
from bot.core.text import shorten
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.routing.event import Event
from bot.routing.intake import COMMON_FLAGS, ask_for_question, gather
from bot.routing.routes import Routes
from bot.store import runs

routes = Routes()

COUNCILS = ("council", "roundtable")


@routes.command("plan", "Goal, options, steps and risks", "[goal]", COMMON_FLAGS)
async def plan(event: Event) -> None:
    await _in_frame(event, "plan", "What do you want a plan for?")


@routes.command("analyze", "From a symptom to its cause", "[symptom]", COMMON_FLAGS)
async def analyze(event: Event) -> None:
    await _in_frame(event, "analyze", "What is going wrong? Describe the symptom.")


@routes.command("okr", "Objectives, key results and status", "[period or theme]", COMMON_FLAGS)
async def okr(event: Event) -> None:
    await _in_frame(event, "okr", "For which period or theme do you want objectives?")


async def _in_frame(event: Event, frame: str, what_about: str) -> None:
    intake = await gather(event, event.parse(COMMON_FLAGS))
    if other := re.match(r"/(council|roundtable|debate)\b", intake.question, re.IGNORECASE):
        raise UserError(f"/{frame} does not combine with {other[0]}. Ask {other[0]} first: /{frame} then builds on it.")
    async with event.services.db.read() as tx:
        recent = await runs.recent(tx, event.chat_id, 100, concluded=True)
    council = next((run for run in recent if run.format in COUNCILS), None)
    if council:
        intake.note(f"With the last council in mind: “{shorten(council.question, 80)}”")
        intake.question = intake.question or council.question
    if not intake.question:
        return await ask_for_question(event, what_about)
    seat = intake.seating.cofounder()
    task = prompt(f"record/{frame}", question=intake.question, council=council)
    return await intake.submit(SOLO, SoloRequest(**intake.basics, seat=seat, task=task))
