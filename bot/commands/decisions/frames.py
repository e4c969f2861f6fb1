"""/plan, /analyze and /okr: one cofounder turn in a fixed frame, built on the chat's last council."""

import re

from bot.commands.asking import COMMON_FLAGS, ask_for_question, gather
from bot.commands.council import COFOUNDER
from bot.commands.event import Event
from bot.commands.routes import Routes
from bot.commands.seating import CHAIR
from bot.errors import UserError
from bot.formats.prompting import prompt
from bot.formats.solo import SOLO, SoloRequest
from bot.store import runs
from bot.text import shorten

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
    asked = await gather(event, event.parse(COMMON_FLAGS))
    if other := re.match(r"/(council|roundtable|debate)\b", asked.question, re.IGNORECASE):
        raise UserError(f"/{frame} does not combine with {other[0]}. Ask {other[0]} first: /{frame} then builds on it.")
    async with event.services.db.read() as tx:
        recent = await runs.recent(tx, event.chat_id, 100, concluded=True)
    council = next((run for run in recent if run.format in COUNCILS), None)
    if council:
        asked.note(f"With the last council in mind: “{shorten(council.question, 80)}”")
        asked.question = asked.question or council.question
    if not asked.question:
        return await ask_for_question(event, what_about)
    seat = asked.seating.seat(event.services.personas["council"][COFOUNDER], CHAIR)
    task = prompt(f"record/{frame}", question=asked.question, council=council)
    return await asked.submit(SOLO, SoloRequest(**asked.basics, seat=seat, task=task))
