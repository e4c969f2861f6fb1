"""The terminal as a door: puts a command to the chat's own handler, and takes its run to the end in this process."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.errors import UserError
from bot.core.posts import TERMINAL, Place
from bot.files import Upload
from bot.routing.event import Event, Services
from bot.routing.flags import Parsed
from bot.routing.incoming import Attachment, Incoming, Person
from bot.runs.runner import Runner
from bot.runs.terminals import attending
from bot.store import attachments, runs
from bot.store.runs import Run
from bot.terminal.feed import Feed

OPERATOR = Person(id=TERMINAL, name="terminal")


@dataclass(frozen=True)
class TerminalDoor:
    """Hands over the files that were read already."""

    uploads: Sequence[Upload]

    def link(self, code: str) -> str:
        raise UserError("Invitations are made in Telegram.")

    async def fetch(self, attachment: Attachment) -> bytes:
        return self.uploads[int(attachment.ref)].data


def command_event(services: Services, command: str, parsed: Parsed, uploads: Sequence[Upload]) -> Event:
    incoming = Incoming(
        place=Place(chat=TERMINAL, thread=secrets.randbelow(2**31) + 1),  # other terminals have their own
        person=OPERATOR,
        command=command,
        text=parsed.question,
        attachments=[Attachment(name=each.name, size=len(each.data), ref=str(n)) for n, each in enumerate(uploads)],
    )
    return Event(services, incoming, TerminalDoor(uploads), owner=True, parsed=parsed)


async def see_through(feed: Feed) -> Run | None:
    """Call the command's handler, drive its run to the end, and return the run. None if the command started none."""
    event, services = feed.event, feed.event.services
    async with attending(services) as worker:
        await services.routes.commands[str(event.incoming.command)].handler(event)
        while True:
            await feed.catch_up()
            run = await services.db.look(runs.latest_in, event.place)
            if not run:
                return None
            if run.status not in runs.OPEN:
                await services.db.transact(attachments.send, run)  # a terminal has no buttons for them to wait behind
                await feed.catch_up()
                return run
            if run.status == "waiting":
                await feed.answer(run)
            else:
                await _one_pass(feed, Runner(services, worker), run)


async def _one_pass(feed: Feed, runner: Runner, run: Run) -> None:
    work = asyncio.create_task(runner.run(run.id, run.ticket))
    try:
        await feed.follow(work)
    finally:
        work.cancel()
        await asyncio.wait([work])
    work.result()
