"""One persona, one turn."""

from collections.abc import Sequence

from bot.config.personas import Seat
from bot.formats.chamber import Ask, Chamber, Format, Request, step_of
from bot.formats.display import heading


class SoloRequest(Request):
    seat: Seat
    task: str
    history: Sequence[tuple[str, str]] = ()  # who said what before a follow-up, kept for the next one

    def cast(self) -> Sequence[Seat]:
        return [self.seat]


async def solo(chamber: Chamber, request: SoloRequest) -> str:
    seat = request.seat
    return (await chamber.ask(Ask(step_of(seat), seat, request.task, heading(seat), ring=True))).text


SOLO = Format("solo", SoloRequest, solo, multi_seat=False)
