"""Approving or rejecting a proposed write at the keyboard: after its run, or later with `council approvals`."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import suppress

from bot import app
from bot.commands.dispatch import press
from bot.commands.manage.approvals import choices, exactly
from bot.config.file import Config
from bot.config.settings import Settings
from bot.core.errors import Declined
from bot.core.posts import TERMINAL, Button, Place, Post, code_block, literal, paragraphs
from bot.routing.event import Event, Services
from bot.routing.incoming import Incoming
from bot.store import approvals
from bot.store.database import Row
from bot.terminal import keyboard
from bot.terminal.options import Files
from bot.terminal.runner import OPERATOR
from bot.terminal.screen import Screen
from bot.terminal.startup import load, tell

PIPED = 1  # seconds for an answer from a script, which must not hang on a question that it did not expect
LATER = "Nothing was done. `council approvals` asks again."


def go_through(files: Files) -> None:
    asyncio.run(_go_through(*load(files)))


async def _go_through(settings: Settings, config: Config) -> None:
    async with app.open_services(settings, config) as services:
        waiting = await services.db.look(approvals.undecided, TERMINAL)
        if not waiting:
            tell("No write from a terminal or an agent is waiting. Those proposed in a chat are approved there.")
        await decide(services, waiting, quiet=False)


async def decide(services: Services, waiting: Sequence[Row], *, quiet: bool) -> None:
    for approval in waiting:
        place = Place(chat=TERMINAL, thread=approval.thread_id)
        screen = Screen(Event(services, Incoming(place=place, person=OPERATOR), owner=True), quiet=quiet)
        question = f"**{literal(approval.tool)}**, proposed in run {approval.run_id}, would get exactly this:"
        await screen.show(Post(text=paragraphs(question, code_block(exactly(approval.arguments), "json"))))
        keys = choices(approval.id)
        keyboard.offer(keys)
        line = await _answer()
        if line is None:
            tell(LATER)
            return
        await _act(screen, approval, keyboard.chosen(line, keys))


async def _answer() -> str | None:
    with suppress(TimeoutError):
        return await asyncio.wait_for(keyboard.read_line(), None if sys.stdin.isatty() else PIPED)
    return None


async def _act(screen: Screen, approval: Row, key: Button | None) -> None:
    if not key:
        tell(LATER)
        return
    await screen.event.services.tools.allowed([approval.tool])  # gives its server the time to start
    try:
        await press(screen.event, key.action)
        tell(f"→ {key.label}\n")
    except Declined as refusal:
        tell(str(refusal))
    await screen.catch_up()
