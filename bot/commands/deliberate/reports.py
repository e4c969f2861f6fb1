"""/reports, and a report's way from draft to archived."""

from bot.core.errors import Declined
from bot.core.language import N_, _
from bot.core.posts import Post, button, literal, page_turns, paragraphs, rows
from bot.core.text import shorten
from bot.formats.review.filing import DRAFT, NEXT, Report, staleness, status_in_words
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import reports
from bot.store.database import Row, Tx
from bot.store.runs import Run

routes = Routes()

PAGE = 8


@routes.keeper(Report)
async def keep(tx: Tx, run: Run, report: Report) -> str:
    return await reports.put(tx, run, status=DRAFT, **report.model_dump())


@routes.command("reports", N_("List this chat's review reports, or fetch one"), N_("[name]"))
async def show_reports(event: Event) -> None:
    if event.text:
        return await fetch(event, event.text.upper().removesuffix(".MD"))
    async with event.commit() as tx:
        return await event.say(tx, await _page(tx, event.chat_id, skip=0))


@routes.button("reports")
async def turn_page(event: Event, skip: str) -> None:
    async with event.commit() as tx:
        await event.edit(tx, await _page(tx, event.chat_id, max(int(skip), 0)))


@routes.button("report")
async def fetch(event: Event, name: str) -> None:
    async with event.commit() as tx:
        await event.say(tx, _post(tx, await _own(tx, event, name)))


@routes.button("advance")
async def advance(event: Event, name: str, seen: str) -> None:
    """Move a report on to its next status.

    The button carries the status that it was shown with, so a second tap, or an old copy, moves nothing.
    """
    async with event.commit() as tx:
        await event.run(tx, (await _own(tx, event, name)).run_id, steer=True)
        row = await _own(tx, event, name)  # again, now that the run's lock keeps other presses out
        if row.status == seen and seen in NEXT:
            row = await reports.set_status(tx, row.id, NEXT[seen])
        event.toast = f"{name}: {status_in_words(row.status)}"
        await event.edit(tx, _post(tx, row))


async def _own(tx: Tx, event: Event, name: str) -> Row:
    if row := await reports.get(tx, event.chat_id, name):
        return row
    raise Declined(_("This chat has no report {name}. /reports lists those it has.", name=shorten(name, 40)))


def _post(tx: Tx, row: Row) -> Post:
    report = Report(title=row.title, verdict=row.verdict, markdown=row.markdown)
    return report.post(row.name, row.status, (tx.now - row.created_at).days)


async def _page(tx: Tx, chat_id: int, skip: int) -> Post:
    found = await reports.latest(tx, chat_id, PAGE + 1, skip)
    if not found:
        return Post(text=_("This chat has no reports yet. Send a file with /review as its caption."))
    lines = (
        f"**{row.name}** · {status_in_words(row.status)}{staleness((tx.now - row.created_at).days)}\n"
        f"{literal(row.title)}: {row.verdict}"
        for row in found[:PAGE]
    )
    keys = [button(row.name, "report", row.name) for row in found[:PAGE]]
    keys += page_turns("reports", skip, PAGE, more=len(found) > PAGE)
    return Post(text=paragraphs(*lines), buttons=rows(keys, 2))
