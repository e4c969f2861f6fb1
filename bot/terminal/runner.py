"""Takes a terminal's run to its end in this process, asking at the keyboard where a chat has buttons."""

import asyncio
import sys
import threading
from concurrent.futures import Future

from bot.commands.dispatch import press
from bot.routing.event import Event, Services
from bot.runs.heartbeat import attending
from bot.runs.runner import Runner
from bot.store import runs
from bot.store.runs import Run
from bot.terminal.screen import Screen
from bot.terminal.startup import tell


class TerminalRunner:
    def __init__(self, services: Services, screen: Screen) -> None:
        self._services, self._screen = services, screen

    async def see_through(self, event: Event) -> Run | None:
        """None if the command started no run."""
        async with attending(self._services) as worker:
            await self._services.routes.commands[str(event.incoming.command)].handler(event)
            await self._screen.catch_up()
            while (run := await self._services.db.look(runs.latest_in, event.place)) and run.status in runs.OPEN:
                await (self._answer(event, run) if run.status == "waiting" else self._pass(run, worker))
            return run

    async def _pass(self, run: Run, worker: str) -> None:
        work = asyncio.create_task(Runner(self._services, worker).run(run.id, run.ticket))
        try:
            await self._screen.follow(work)
        finally:
            work.cancel()
            await asyncio.wait([work])
        work.result()

    async def _answer(self, event: Event, run: Run) -> None:
        assert run.pause and self._screen.last
        keys = [key for row in self._screen.last.buttons for key in row]
        tell("  ".join(f"[{number}] {key.label}" for number, key in enumerate(keys, 1)) or "Your answer:")
        line = await read_line()
        chosen = [key for number, key in enumerate(keys, 1) if line and _means(line, number, key.label)]
        if line is None:
            tell("No answer came, so the run is cancelled.")
            await press(event, f"cancel:{run.id}")
        elif chosen:
            await press(event, chosen[0].action)
        elif line and run.pause.typed:
            async with event.commit() as tx:
                await self._services.admissions.answer(tx, await event.run(tx, run.id, steer=True), line)
        await self._screen.catch_up()


def _means(line: str, number: int, label: str) -> bool:
    return line.lower() in (str(number), label.lower()) or (label in ("Yes", "No") and line.lower() == label[0].lower())


async def read_line() -> str | None:
    """In a daemon thread: the heartbeat goes on meanwhile, and Ctrl-C need not wait for Enter."""
    read: Future[str] = Future()
    threading.Thread(target=lambda: read.set_result(sys.stdin.readline()), daemon=True).start()
    line = await asyncio.shield(asyncio.wrap_future(read))
    return line.strip() if line else None
