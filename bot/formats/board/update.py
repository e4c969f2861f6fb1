"""The investor update: one cofounder turn on a meeting, with the meeting's own numbers."""

import re
from collections.abc import Sequence

from bot import documents
from bot.config.personas import Seat
from bot.core.days import written
from bot.core.language import _
from bot.core.posts import AttachedFile, literal, paragraphs
from bot.figures.wording import doubts
from bot.formats.board import sections
from bot.formats.board.agenda import Agenda
from bot.formats.chamber import Aborted, Ask, Chamber, Format, Request
from bot.formats.display import CUT_OFF, close
from bot.formats.prompting import prompt

CHARTS = 2


class UpdateRequest(Request):
    """A meeting that is over, and who is to write of it."""

    agenda: Agenda
    minutes: str
    seat: Seat

    def cast(self) -> Sequence[Seat]:
        return [self.seat]


async def investor_update(chamber: Chamber, request: UpdateRequest) -> str:
    agenda, charts = request.agenda, sections.charts(request.agenda, CHARTS)
    task = prompt("board/update", minutes=request.minutes)
    draft = await chamber.ask(Ask("update", request.seat, task), _("Drafting the investor update"))
    opening, *rest = re.split(r"(?m)^(?=## )", re.sub(r"(?m)^# .*", "", draft.text))
    numbers = sections.section(_("The numbers"), sections.latest_numbers(agenda), sections.placed(charts))
    markdown = paragraphs(f"# {_('Investor update')}", written(agenda.day), opening.strip(), numbers, "".join(rest))
    try:
        file = await documents.make(f"investor-update-{agenda.day}.docx", markdown, charts)
    except documents.DocumentError as error:
        raise Aborted(literal(str(error)), [draft]) from None
    await chamber.attach("file", AttachedFile(file=file))
    done = _("📨 The investor update is drafted. Read it before you send it.")
    await close(chamber, paragraphs(done, doubts(draft.figures), _(CUT_OFF) if draft.cut_off else None))
    return draft.text


INVESTOR_UPDATE = Format("investor_update", UpdateRequest, investor_update, multi_seat=False)
